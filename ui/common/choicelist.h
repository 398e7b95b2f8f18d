#pragma once

#include "common/widgets.h"

#include <QTreeWidget>

namespace kiln {

/// A box that lies over the window.
class Overlay : public QWidget {
    Q_OBJECT
public:
    explicit Overlay(QWidget& window);
    /// Shows it under `anchor`, which is in the window's coordinates, or over it where there is no
    /// room below. `above` turns that round.
    void showAt(const QRect& anchor, QSize size, bool above = false);

protected:
    void paintEvent(QPaintEvent* event) override;
};

/// Names with a detail each, to pick from while the keyboard stays elsewhere.
class ChoiceList : public QTreeWidget {
public:
    struct Row {
        QString text;
        QString detail;
    };

    explicit ChoiceList(const QString& name);

    /// The first is then the current one.
    void setRows(const std::vector<Row>& rows);
    [[nodiscard]] int currentRow() const { return currentIndex().row(); }
    /// Moves for an arrow or a page key, and returns whether it was one.
    bool steer(int key);
    [[nodiscard]] int heightFor(int mostRows) const;
};

} // namespace kiln
