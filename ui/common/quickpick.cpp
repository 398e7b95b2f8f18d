#include "common/quickpick.h"

#include "data/text.h"

#include <QKeyEvent>

namespace kiln {

QuickPick::QuickPick(QWidget& window, const QString& prompt)
    : Overlay(window), m_earlierFocus(window.focusWidget()) {
    m_field->setAccessibleName(prompt);
    m_field->installEventFilter(this);
    QVBoxLayout* layout = stack(this, {new Label(prompt, &Colors::dim), m_field, m_list});
    layout->setContentsMargins(8, 6, 8, 8);
    layout->setSpacing(4);
    connect(m_field, &QLineEdit::textEdited, this, &QuickPick::narrow);
    connect(m_list, &QTreeWidget::itemClicked, this, [this] { finish(true); });
}

void QuickPick::choose(QWidget& window, const QString& prompt, std::vector<Choice> choices) {
    auto* pick = new QuickPick(window, prompt);
    pick->m_choices = std::move(choices);
    pick->m_field->setPlaceholderText(tr("Type to narrow the list"));
    pick->narrow();
}

void QuickPick::ask(QWidget& window, const QString& prompt, const QString& text,
                    std::function<void(const QString&)> done) {
    auto* pick = new QuickPick(window, prompt);
    pick->m_done = std::move(done);
    pick->m_field->setText(text);
    pick->m_field->selectAll();
    pick->narrow();
}

void QuickPick::narrow() {
    constexpr std::size_t mostListed = 200;
    constexpr int rowsInSight = 12;
    const std::string typed = m_field->text().trimmed().toStdString();
    std::multimap<int, const Choice*> ranked;
    for (const Choice& choice : m_choices) {
        if (const auto rank = rankOfMatch(choice.row.text.toStdString(), typed, false))
            ranked.emplace(*rank, &choice);
    }
    m_shown.clear();
    std::vector<ChoiceList::Row> rows;
    for (auto each = ranked.begin(); each != ranked.end() && rows.size() < mostListed; ++each)
        rows.push_back(m_shown.emplace_back(each->second)->row);
    m_list->setRows(rows);
    m_list->setFixedHeight(m_list->heightFor(rowsInSight));
    m_list->setVisible(!rows.empty());
    layout()->activate();
    const auto wide = static_cast<int>(600 * typeScale());
    showAt({(parentWidget()->width() - wide) / 2, 70, 1, 1}, {wide, sizeHint().height()});
    m_field->setFocus();
}

void QuickPick::finish(bool accepted) {
    if (std::exchange(m_finished, true))
        return;
    if (m_earlierFocus && m_field->hasFocus())
        m_earlierFocus->setFocus();
    hide();
    deleteLater();
    if (accepted && m_done)
        m_done(m_field->text().trimmed());
    else if (accepted && !m_shown.empty())
        m_shown.at(m_list->currentRow())->action();
}

bool QuickPick::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::FocusOut &&
        static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason)
        finish(false);
    const bool asksFirst = event->type() == QEvent::ShortcutOverride;
    if (event->type() != QEvent::KeyPress && !asksFirst)
        return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    const bool ends = key == Qt::Key_Escape || key == Qt::Key_Return || key == Qt::Key_Enter;
    if (asksFirst && ends)
        event->accept();
    else if (ends)
        finish(key != Qt::Key_Escape);
    return ends || (!asksFirst && m_list->steer(key));
}

} // namespace kiln
