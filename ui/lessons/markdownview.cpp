#include "lessons/markdownview.h"

#include "common/widgets.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QTextBlock>
#include <QTextTable>
#include <QTimer>

namespace kiln {
namespace {

/// It may be null.
void clearLines(QTextTable* table) {
    if (table == nullptr)
        return;
    QTextTableFormat lines = table->format();
    lines.setBorder(0);
    lines.setCellPadding(2);
    table->setFormat(lines);
}

} // namespace

MarkdownView::MarkdownView(QString markdown, const LessonFiles& files,
                           const std::function<void(const QString&)>& showPanel)
    : m_markdown(std::move(markdown)) {
    for (const auto& [name, bytes] : files) {
        if (m_markdown.contains(qs("](" + name)))
            m_pictures[qs(name)] = QImage::fromData(QByteArrayView(bytes));
    }
    setFrameShape(QFrame::NoFrame);
    setOpenLinks(false);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(0);
    document()->setIndentWidth(18);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            [this](const QSizeF& size) { setFixedHeight(qRound(size.height()) + 2); });
    connect(this, &QTextBrowser::anchorClicked, this, [showPanel](const QUrl& link) {
        if (link.scheme() == "panel")
            showPanel(link.path());
        else if (link.scheme() == "https")
            QDesktopServices::openUrl(link);
    });
    typeset();
}

QVariant MarkdownView::loadResource(int /*type*/, const QUrl& name) {
    // With nothing at all, Qt would look on the disk.
    QImage none(1, 1, QImage::Format_ARGB32);
    none.fill(Qt::transparent);
    const auto picture = m_pictures.find(name.toString());
    return picture != m_pictures.end() && !picture->second.isNull() ? picture->second : none;
}

void MarkdownView::changeEvent(QEvent* event) {
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        typeset();
}

void MarkdownView::resizeEvent(QResizeEvent* event) {
    QTextBrowser::resizeEvent(event);
    if (!m_pictures.empty() && event->size().width() != event->oldSize().width())
        QTimer::singleShot(0, this, &MarkdownView::typeset);
}

void MarkdownView::fitPicture(QTextCharFormat& letters) const {
    const auto picture = m_pictures.find(letters.toImageFormat().name());
    if (picture == m_pictures.end() || picture->second.isNull())
        return;
    const double width = std::min(picture->second.width(), viewport()->width() - 2);
    letters.setProperty(QTextFormat::ImageWidth, width);
    letters.setProperty(QTextFormat::ImageHeight,
                        width * picture->second.height() / picture->second.width());
}

void MarkdownView::typeset() {
    document()->setMarkdown(m_markdown,
                            {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
    QTextCharFormat code;
    code.setFontFamilies(codeFont().families());
    code.setFontPointSize(0.92 * font().pointSizeF());
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const bool isCode =
            format.hasProperty(QTextFormat::BlockCodeLanguage) || format.nonBreakableLines();
        const bool inTable = cursor.currentTable() != nullptr;
        format.setNonBreakableLines(false);
        format.setTopMargin(isCode || inTable             ? 0
                            : format.headingLevel() > 0   ? 12
                            : block.textList() != nullptr ? 3
                                                          : 7);
        format.setBottomMargin(isCode || inTable || block.textList() != nullptr ? 0 : 7);
        if (isCode)
            format.setBackground(colors().window);
        cursor.setBlockFormat(format);
        for (const QTextLayout::FormatRange& part : block.textFormats()) {
            QTextCharFormat letters = part.format;
            if (isCode || letters.fontFixedPitch() || letters.fontFamilies().isValid())
                letters.merge(code);
            fitPicture(letters);
            if (letters.isAnchor())
                letters.setForeground(colors().accent);
            letters.clearProperty(QTextFormat::FontSizeAdjustment);
            if (format.headingLevel() > 0)
                letters.setFontPointSize(1.1 * font().pointSizeF());
            cursor.setPosition(block.position() + part.start);
            cursor.setPosition(block.position() + part.start + part.length,
                               QTextCursor::KeepAnchor);
            cursor.setCharFormat(letters);
        }
        clearLines(cursor.currentTable());
    }
}

} // namespace kiln
