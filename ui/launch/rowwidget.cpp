#include "launch/rowwidget.h"

#include <QKeyEvent>
#include <QMenu>
#include <QPainter>

namespace kiln {
namespace {

using Kind = FormRow::Kind;

constexpr int margin = 12;
constexpr int indentWidth = 12;
constexpr int labelLetters = 11;

} // namespace

/// A line edit with a dim remark at its right end, for as long as the text leaves room.
class HintEdit : public QLineEdit {
public:
    void setHint(const QString& hint) {
        if (std::exchange(m_hint, hint) != hint)
            update();
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QLineEdit::paintEvent(event);
        QPainter painter(this);
        painter.setFont(smallFont());
        painter.setPen(colors().dim);
        if (fontMetrics().horizontalAdvance(text().isEmpty() ? placeholderText() : text()) +
                painter.fontMetrics().horizontalAdvance(m_hint) + 22 <
            width())
            painter.drawText(rect().adjusted(0, 0, -7, 0), Qt::AlignRight | Qt::AlignVCenter,
                             m_hint);
    }

private:
    QString m_hint;
};

RowWidget::RowWidget(Kind kind) : m_row{kind}, m_line(kiln::row({m_label}, {})) {
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(1);
    layout->addLayout(m_line);
    if (kind != Kind::Section && kind != Kind::Heading) {
        createEditor(m_line);
        return;
    }
    QFont font = strongFont();
    if (kind == Kind::Section) {
        font.setPointSizeF(smallFont().pointSizeF());
        font.setCapitalization(QFont::AllUppercase);
        font.setLetterSpacing(QFont::PercentageSpacing, 105);
        m_label->setColor(&Colors::accent);
    }
    m_label->setFont(font);
    m_hint = new Label({}, &Colors::dim);
    m_hint->setFont(smallFont());
    m_line->addWidget(m_hint, 1);
    m_line->addStrut(fontMetrics().height() + 10);
}

void RowWidget::createEditor(QHBoxLayout* line) {
    QWidget* editor = nullptr;
    if (m_row.kind == Kind::Choice) {
        editor = m_choice = new QComboBox;
        m_choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_choice->setMaxVisibleItems(16);
        connect(m_choice, &QComboBox::textActivated, this, &RowWidget::edited);
    } else if (m_row.kind == Kind::Check) {
        editor = m_check = new QCheckBox;
        connect(m_check, &QCheckBox::clicked, this,
                [this](bool on) { Q_EMIT edited(on ? "1" : ""); });
    } else {
        editor = m_edit = new HintEdit;
        m_edit->setMaxLength(std::numeric_limits<int>::max());
        m_edit->setTextMargins(3, 0, 3, 0);
        m_edit->setAcceptDrops(false);
        if (m_row.kind == Kind::Text)
            connect(m_edit, &QLineEdit::textEdited, this, &RowWidget::edited);
        else
            connect(m_edit, &QLineEdit::editingFinished, this, &RowWidget::commit);
    }
    editor->installEventFilter(this);
    setFocusProxy(editor);
    line->addWidget(editor, 1);
    if (m_row.kind == Kind::File)
        line->addWidget(
            iconButton("open", tr("Choose a file…"), [this] { Q_EMIT browseRequested(); }));
}

void RowWidget::present(const FormRow& row, bool unfolded, bool keepTyped) {
    const bool titled = m_hint != nullptr;
    const int left = margin + indentWidth * row.depth;
    const int labelWidth =
        std::max(margin + fontMetrics().averageCharWidth() * labelLetters + 8 - left, 48);
    layout()->setContentsMargins(left, row.kind == Kind::Section ? 8 : 2, margin - 4, 2);
    m_label->setText(m_check != nullptr ? QString() : row.label);
    m_label->setToolTip(plainTip(row.tip));
    if (titled) {
        m_hint->setText(row.hint);
    } else {
        m_label->setFixedWidth(labelWidth);
        focusProxy()->setAccessibleName(row.label);
        focusProxy()->setToolTip(m_label->toolTip());
    }
    if (m_edit != nullptr) {
        if (m_edit->text() != row.value && !keepTyped) {
            m_edit->setText(row.value);
            m_edit->setCursorPosition(m_edit->hasFocus() ? static_cast<int>(row.value.size()) : 0);
        }
        m_edit->setPlaceholderText(row.placeholder);
        m_edit->setHint(row.hint);
    } else if (m_choice != nullptr) {
        setItems(m_choice, row.choices);
        m_choice->setCurrentIndex(static_cast<int>(row.choices.indexOf(row.value)));
    } else if (m_check != nullptr) {
        m_check->setText(row.label);
        m_check->setChecked(!row.value.isEmpty());
    }

    presentMenuAndNote(row);
    if (m_row.depth != row.depth)
        update();
    m_row = row;
    m_unfolded = unfolded;
}

/// Most rows have neither, so they are made when first needed.
void RowWidget::presentMenuAndNote(const FormRow& row) {
    const bool hasMenu = !row.actions.empty() || !row.more.isEmpty();
    if (m_menu == nullptr && hasMenu)
        m_line->addWidget(m_menu = iconButton(row.kind == Kind::Section ? "add" : "more",
                                              row.kind == Kind::Section ? tr("Add") : tr("More"),
                                              [this] { showMenu(); }));
    if (m_menu != nullptr)
        m_menu->setVisible(hasMenu);
    if (m_note == nullptr && !row.note.isEmpty()) {
        m_note = new Label;
        m_note->setFont(smallFont());
        m_note->setWordWrap(true);
        layout()->addWidget(m_note);
    }
    if (m_note != nullptr) {
        constexpr std::array bySeverity{&Colors::bad, &Colors::warning, &Colors::note};
        m_note->setAlignment(row.problem ? Qt::AlignLeft : Qt::AlignRight);
        m_note->setText(row.note);
        m_note->setColor(row.problem   ? bySeverity.at(static_cast<std::size_t>(*row.problem))
                         : row.guessed ? &Colors::note
                                       : &Colors::dim);
        m_note->setVisible(!row.note.isEmpty());
    }
}

QString RowWidget::typed() const {
    return m_edit != nullptr ? m_edit->text() : QString();
}

bool RowWidget::isTyping() const {
    return m_edit != nullptr && m_edit->hasFocus() && m_edit->isModified();
}

void RowWidget::commit() {
    if (m_edit != nullptr && m_row.kind != Kind::Text && m_edit->isModified()) {
        m_edit->setModified(false);
        Q_EMIT edited(m_edit->text());
    }
}

void RowWidget::showMenu() {
    if (m_row.kind == Kind::Section && m_row.actions.size() == 1) {
        Q_EMIT actionChosen(QString(m_row.actions.front().text));
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (!m_row.more.isEmpty()) {
        menu->addAction(m_unfolded ? tr("Fewer Settings") : tr("All Settings"), this,
                        &RowWidget::foldToggled);
        menu->addSeparator();
    }
    for (const FormAction& action : m_row.actions)
        menu->addAction(action.text, this,
                        [this, text = action.text] { Q_EMIT actionChosen(text); });
    menu->popup(
        m_menu->mapToGlobal(QPoint(m_menu->width() - menu->sizeHint().width(), m_menu->height())));
}

bool RowWidget::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::FocusIn)
        Q_EMIT focused();
    // Undo belongs to the whole set-up, not to one field.
    const auto* key =
        event->type() == QEvent::ShortcutOverride ? static_cast<QKeyEvent*>(event) : nullptr;
    return key != nullptr && (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo));
}

void RowWidget::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_row.kind == Kind::Section && y() > 0)
        painter.fillRect(0, 5, width(), 1, colors().border);
    for (int level = 0; level < m_row.depth; ++level)
        painter.fillRect(margin + indentWidth * level + 2, 0, 1, height(), colors().border);
}

} // namespace kiln
