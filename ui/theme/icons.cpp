#include "theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace kiln {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, QColor Colors::* color) : m_name(std::move(name)), m_color(color) {}

    [[nodiscard]] QIconEngine* clone() const override { return new TintedIcon(m_name, m_color); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
               QIcon::State state) override {
        painter->drawPixmap(
            rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QColor color = mode == QIcon::Disabled ? blend(colors().dim, colors().window, 0.55F)
                                                     : colors().*m_color;
        const QString key = QString("%1 %2 %3").arg(m_name, color.name()).arg(size.width());
        QPixmap drawn;
        if (QPixmapCache::find(key, &drawn))
            return drawn;
        drawn = QPixmap(size);
        drawn.fill(Qt::transparent);
        QPainter painter(&drawn);
        QSvgRenderer(":/icons/" + m_name + ".svg").render(&painter);
        painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
        painter.fillRect(drawn.rect(), color);
        painter.end();
        QPixmapCache::insert(key, drawn);
        return drawn;
    }

private:
    QString m_name;
    QColor Colors::* m_color;
};

} // namespace

QIcon icon(const char* name, QColor Colors::* color) {
    return QIcon(new TintedIcon(name, color));
}

QIcon iconOf(Severity severity) {
    static const std::array icons{icon("error", &Colors::bad), icon("warning", &Colors::warning),
                                  icon("note", &Colors::note)};
    return icons.at(static_cast<std::size_t>(severity));
}

} // namespace kiln
