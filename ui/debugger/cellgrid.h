#pragma once

#include "check/debugger.h"

#include <QTableView>

namespace kiln {

/// Values in rows: one for each work-item of a group, or each element of an array.
class CellGrid : public QTableView {
public:
    explicit CellGrid(const QString& name);

    /// With `columns` of 0, the cells are a plain list that wraps, and rows are numbered by their
    /// first cell. `current` is framed.
    void present(std::vector<check::Debugger::Cell> cells, int columns,
                 std::optional<std::size_t> current = {});
    /// Called with the number of a cell that the user clicks, or goes to with the keys.
    void onChosen(std::function<void(std::size_t)> chosen) { m_chosen = std::move(chosen); }

protected:
    void resizeEvent(QResizeEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Model;
    void arrange();

    Model* m_model;
    int m_wantedColumns = 0;
    std::optional<std::size_t> m_current;
    bool m_arranging = false;
    std::function<void(std::size_t)> m_chosen;
};

} // namespace kiln
