#pragma once

#include "buffers/bufferview.h"
#include "workflow/background.h"

#include <QAbstractScrollArea>

namespace kiln {

/// A buffer's numbers. Scalars with rows are a grid; anything else is a list with a column per
/// component, or for scalars per aspect. `QTableView` keeps memory for every row, which a buffer of
/// a quarter of a billion cannot afford, so this paints the rows itself.
class BufferTable : public QAbstractScrollArea, public BufferView {
public:
    /// `onOpen` is called when an element is double-clicked, or Enter is pressed on it.
    BufferTable(Readout readout, std::function<void()> onOpen);

    void view(const Viewing& viewing) override;
    void goTo(std::uint64_t element) override;
    [[nodiscard]] std::optional<std::uint64_t> chosenElement() const override {
        return currentElement();
    }

    [[nodiscard]] std::uint64_t currentElement() const { return elementAt(m_current); }

    struct Cell {
        std::uint64_t row = 0;
        std::uint64_t column = 0;
        bool operator==(const Cell&) const = default;
    };
    struct Content {
        QString text;
        bool wrong = false;
        bool unwritten = false;
    };
    /// Empty until the worker has sent that part.
    [[nodiscard]] Content contentOf(Cell cell) const;
    [[nodiscard]] QString headerOf(std::uint64_t column) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { m_onOpen(); }
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] std::uint64_t elementAt(Cell cell) const {
        return m_grid ? cell.row * m_size.column + cell.column : cell.row;
    }
    [[nodiscard]] Content contentOf(std::uint64_t element, std::uint32_t component,
                                    Aspect aspect) const;
    [[nodiscard]] Cell visibleSize() const;
    void arrange();
    void moveTo(Cell cell);
    void fetch();
    void describeCurrent();

    Readout m_readout;
    std::function<void()> m_onOpen;
    Viewing m_viewing;
    std::vector<Component> m_components;
    Bytes m_poison;
    bool m_grid = false;
    /// The scroll bars are following the corner, which is finer than they are.
    bool m_arranging = false;
    /// The columns of a list of scalars.
    std::vector<Aspect> m_aspects;
    Cell m_size;
    Cell m_corner;
    Cell m_current;
    /// Rows and columns per step of the scroll bars, which count in 32 bits.
    Cell m_step{1, 1};
    QSize m_cell;
    int m_gutter = 0;

    PageQuery m_asked;
    PageQuery m_held;
    Page m_page;
    QueryLine m_line;
};

} // namespace kiln
