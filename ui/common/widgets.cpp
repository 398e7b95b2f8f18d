#include "common/widgets.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolTip>

namespace kiln {

QString sentence(std::string_view message) {
    static const QRegularExpression plainWord("^(?!printf)[a-z-]+[ ,]");
    static const QRegularExpression code("`([^`]+)`");
    QString text = qs(message);
    if (plainWord.match(text).hasMatch())
        text[0] = text[0].toUpper();
    return text.replace(code, "“\\1”");
}

QString plainTip(const QString& text) {
    return text.isEmpty() ? text
                          : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

Label::Label(const QString& text, QColor Colors::* color) : QLabel(text), m_color(color) {
    setTextFormat(Qt::PlainText);
}

void Label::setColor(QColor Colors::* color) {
    if (std::exchange(m_color, color) != color)
        update();
}

QSize Label::minimumSizeHint() const {
    return {0, QLabel::minimumSizeHint().height()};
}

void Label::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(isEnabled() ? colors().*m_color : colors().dim);
    const QRect room = contentsRect();
    if (wordWrap())
        painter.drawText(room, alignment().toInt() | Qt::TextWordWrap, text());
    else
        painter.drawText(room, alignment().toInt(),
                         fontMetrics().elidedText(text(), Qt::ElideRight, room.width() + 1));
}

bool Label::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() || wordWrap() ||
        sizeHint().width() <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTip(text()), this);
    return true;
}

void Label::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Copy"), this, [this] { QGuiApplication::clipboard()->setText(text()); });
    menu->popup(event->globalPos());
}

Panel::Panel() {
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

Segments::Segments(const QStringList& texts, const std::function<void()>& onChange) {
    QHBoxLayout* layout = row({}, {});
    layout->setSpacing(1);
    for (const QString& text : texts) {
        QToolButton* button = toggleButton(text, {}, [] {});
        m_group.addButton(button, layout->count());
        layout->addWidget(button);
    }
    setLayout(layout);
    m_group.button(0)->setChecked(true);
    connect(&m_group, &QButtonGroup::idToggled, this, [onChange](int, bool on) {
        if (on)
            onChange();
    });
}

QToolButton* iconButton(const char* iconName, const QString& tip,
                        const std::function<void()>& onClick) {
    auto* button = new QToolButton;
    button->setIcon(icon(iconName));
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::clicked, button, onClick);
    return button;
}

QToolButton* toggleButton(const QString& text, const QString& tip,
                          const std::function<void()>& onChange) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolButtonStyle(Qt::ToolButtonTextOnly);
    button->setToolTip(tip);
    button->setCheckable(true);
    button->setAutoRaise(true);
    QObject::connect(button, &QToolButton::toggled, button, onChange);
    return button;
}

QPushButton* pushButton(const QString& text, const std::function<void()>& onClick) {
    auto* button = new QPushButton(text);
    QObject::connect(button, &QPushButton::clicked, button, onClick);
    return button;
}

QComboBox* comboBox(const QString& name) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->setToolTip(name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    return box;
}

void setItems(QComboBox* box, const QStringList& items) {
    QStringList present;
    for (int index = 0; index < box->count(); ++index)
        present.append(box->itemText(index));
    if (present == items)
        return;
    const QString current = box->currentText();
    box->clear();
    box->addItems(items);
    box->setCurrentIndex(std::max<int>(0, static_cast<int>(items.indexOf(current))));
}

QHBoxLayout* row(std::initializer_list<QWidget*> widgets, QMargins margins) {
    auto* layout = new QHBoxLayout;
    layout->setContentsMargins(margins);
    layout->setSpacing(6);
    for (QWidget* widget : widgets)
        widget != nullptr ? layout->addWidget(widget) : layout->addStretch();
    return layout;
}

QVBoxLayout* stack(QWidget* owner, std::initializer_list<std::variant<QWidget*, QLayout*>> parts) {
    auto* layout = new QVBoxLayout(owner);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    QWidget* last = nullptr;
    for (const auto& part : parts)
        std::visit(Overloaded{[&](QWidget* widget) { layout->addWidget(last = widget); },
                              [&](QLayout* inner) { layout->addLayout(inner); }},
                   part);
    if (last != nullptr)
        layout->setStretchFactor(last, 1);
    return layout;
}

EmptyState::EmptyState() : m_button(new QPushButton) {
    m_title->setFont(strongFont());
    m_reason->setWordWrap(true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(24, 8, 24, 8);
    layout->addStretch();
    for (Label* label : {m_title, m_reason}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addSpacing(4);
    layout->addWidget(m_button, 0, Qt::AlignHCenter);
    layout->addStretch();
    connect(m_button, &QPushButton::clicked, this, [this] {
        const std::function<void()> action = m_onClick; // The action may present something else.
        action();
    });
}

void EmptyState::present(const QString& title, const QString& reason, const QString& buttonText,
                         std::function<void()> onClick) {
    m_title->setText(title);
    m_reason->setText(reason);
    m_button->setText(buttonText);
    m_button->setVisible(!buttonText.isEmpty());
    m_onClick = std::move(onClick);
}

} // namespace kiln
