#pragma once

#include "theme/icons.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

#include <functional>

// Small parts that several panels are made of.
namespace kiln {

[[nodiscard]] inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// A message as a sentence by itself: with a capital, unless it starts with a name from the code.
[[nodiscard]] QString sentence(std::string_view message);
/// A tool tip that shows `text` as it is, wrapped.
[[nodiscard]] QString plainTip(const QString& text);

/// A label for plain text in one of the theme's colours. Unless it wraps, it ends in "…" when short
/// of room.
class Label : public QLabel {
public:
    explicit Label(const QString& text = {}, QColor Colors::* color = &Colors::text);
    void setColor(QColor Colors::* color);
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;
    /// Offers to copy the text, which may hold a command to type.
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    QColor Colors::* m_color;
};

/// A widget with the background of a panel.
class Panel : public QWidget {
public:
    Panel();
};

/// Buttons side by side, of which one is on.
class Segments : public QWidget {
public:
    Segments(const QStringList& texts, const std::function<void()>& onChange);
    [[nodiscard]] int current() const { return m_group.checkedId(); }
    [[nodiscard]] QAbstractButton* button(int index) const { return m_group.button(index); }

private:
    QButtonGroup m_group;
};

[[nodiscard]] QToolButton* iconButton(const char* iconName, const QString& tip,
                                      const std::function<void()>& onClick);
[[nodiscard]] QToolButton* toggleButton(const QString& text, const QString& tip,
                                        const std::function<void()>& onChange);
[[nodiscard]] QPushButton* pushButton(const QString& text, const std::function<void()>& onClick);
[[nodiscard]] QComboBox* comboBox(const QString& name);
/// Replaces the items only if they differ, so that an open list stays open.
void setItems(QComboBox* box, const QStringList& items);

/// A null widget stands for stretch.
QHBoxLayout* row(std::initializer_list<QWidget*> widgets, QMargins margins = {8, 4, 8, 4});
/// Lays `parts` out from top to bottom in `owner`, without gaps; the last widget takes the spare
/// room.
QVBoxLayout* stack(QWidget* owner, std::initializer_list<std::variant<QWidget*, QLayout*>> parts);

/// What a panel shows while it has nothing: why, and the next thing to do.
class EmptyState : public Panel {
public:
    EmptyState();
    void present(const QString& title, const QString& reason, const QString& buttonText = {},
                 std::function<void()> onClick = {});

private:
    Label* m_title = new Label;
    Label* m_reason = new Label({}, &Colors::dim);
    QPushButton* m_button;
    std::function<void()> m_onClick;
};

} // namespace kiln
