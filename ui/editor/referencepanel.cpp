#include "editor/referencepanel.h"

#include "language/cudaterms.h"
#include "language/reference.h"

#include <QEvent>

#include <fmt/format.h>

namespace kiln {
namespace {

QString codeHtml(const std::string& text, const QColor& color) {
    return QString("<span style=\"font-family:'%1'; color:%2\">%3</span>")
        .arg(QFontInfo(codeFont()).family(), color.name(), qs(text).toHtmlEscaped());
}

QString headingHtml(const QString& title, const QString& introduction) {
    return QString("<p style='margin:12px 0 2px'><b>%1</b></p><p style='margin:0; color:%2'>%3</p>")
        .arg(title.toHtmlEscaped(), colors().dim.name(), introduction.toHtmlEscaped());
}

/// Empty if nothing in it is wanted.
QString familyHtml(const reference::Family& family, const QString& wanted) {
    constexpr std::size_t mostSpelledOut = 8;
    const reference::Entry* exact = reference::find(wanted.toStdString());
    QString entries;
    for (const reference::Entry& entry : family.entries) {
        const auto has = [&](const std::string& text) {
            return qs(text).contains(wanted, Qt::CaseInsensitive);
        };
        if (exact != nullptr ? exact != &entry
                             : !has(entry.explanation) && std::ranges::none_of(entry.names, has))
            continue;
        entries += QString("<p style='margin:9px 0 1px'>%1</p><p style='margin:0 0 0 12px'>%2</p>")
                       .arg(codeHtml(entry.isFunction() || entry.names.size() > mostSpelledOut
                                         ? entry.pattern
                                         : fmt::format("{}", fmt::join(entry.names, ", ")),
                                     colors().function),
                            qs(entry.explanation).toHtmlEscaped());
    }
    return entries.isEmpty() ? entries
                             : headingHtml(qs(family.title), qs(family.introduction)) + entries;
}

QString cudaHtml(const QString& wanted) {
    QString rows;
    for (const auto& [theirs, ours] : cuda::sideBySide()) {
        if ((qs(theirs) + ' ' + qs(ours)).contains(wanted, Qt::CaseInsensitive))
            rows += QString("<tr bgcolor='%1'><td width='50%'>%2</td><td>%3</td></tr>")
                        .arg((rows.count("<tr") % 2 == 0 ? colors().window : colors().panel).name(),
                             qs(theirs).toHtmlEscaped(), qs(ours).toHtmlEscaped());
    }
    return rows.isEmpty()
               ? rows
               : "<table width='100%' cellspacing='0' cellpadding='4' "
                 "style='margin-top:10px'><tr><td><b>CUDA</b></td><td><b>OpenCL</b></td></tr>" +
                     rows + "</table>";
}

} // namespace

ReferencePanel::ReferencePanel() {
    m_wanted->setPlaceholderText(tr("Search"));
    m_wanted->setAccessibleName(tr("Search the reference"));
    m_wanted->setClearButtonEnabled(true);
    for (const reference::Family& family : reference::families())
        m_family->addItem(qs(family.title));
    m_family->addItem(tr("CUDA and OpenCL"));
    m_family->setMaxVisibleItems(m_family->count());
    m_family->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_family->setMinimumContentsLength(14);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setAccessibleName(tr("Reference"));
    m_text->document()->setDocumentMargin(10);
    stack(content(), {row({m_family}, {8, 4, 8, 0}), row({m_wanted}), m_text});
    connect(m_wanted, &QLineEdit::textChanged, this, &LazyPanel::invalidate);
    connect(m_family, &QComboBox::activated, this, [this] { search({}); });
}

void ReferencePanel::search(const QString& word) {
    if (const reference::Entry* entry = reference::find(word.toStdString()))
        m_family->setCurrentIndex(static_cast<int>(entry->family));
    m_wanted->setText(word);
    invalidate();
}

void ReferencePanel::refresh() {
    const QString wanted = m_wanted->text().trimmed();
    const auto& families = reference::families();
    QString html;
    for (int index = 0; index < m_family->count(); ++index) {
        if (!wanted.isEmpty() || index == m_family->currentIndex())
            html += index < std::ssize(families) ? familyHtml(families[index], wanted)
                                                 : cudaHtml(wanted);
    }
    m_text->setHtml(html.isEmpty()
                        ? headingHtml(tr("Nothing on “%1”").arg(wanted),
                                      tr("Try part of a name, or a word for what it does."))
                        : html);
    showContent();
}

void ReferencePanel::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange)
        invalidate();
    LazyPanel::changeEvent(event);
}

} // namespace kiln
