#pragma once

#include <QSplitter>

namespace kiln {

/// Whether a panel is better laid out from top to bottom, as in a presentation.
[[nodiscard]] inline bool isTall(const QWidget& panel) {
    return 5 * panel.height() > 3 * panel.width();
}

/// Two views side by side or, where that would make both narrow, one above the other.
class Halves : public QSplitter {
public:
    Halves(QWidget* first, QWidget* second, int percentForFirst) : m_percent(percentForFirst) {
        addWidget(first);
        addWidget(second);
        share();
    }

protected:
    void resizeEvent(QResizeEvent* event) override {
        if (const auto wanted = isTall(*this) ? Qt::Vertical : Qt::Horizontal;
            wanted != orientation()) {
            setOrientation(wanted);
            share();
        }
        QSplitter::resizeEvent(event);
    }

private:
    void share() { setSizes({100 * m_percent, 100 * (100 - m_percent)}); }

    int m_percent;
};

} // namespace kiln
