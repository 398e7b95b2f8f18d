#pragma once

#include "common/lazypanel.h"
#include "common/selection.h"
#include "launch/rowwidget.h"
#include "launch/setupeditor.h"

#include <QScrollArea>

namespace kiln {

/// The set-up as a form: parameters, steps, buffers, expectations, queues and the program.
class LaunchPanel : public LazyPanel {
    Q_OBJECT
public:
    LaunchPanel(Workbench& bench, SetupEditor& editor, Selection& selection);

    /// Null if the form has no such row.
    [[nodiscard]] RowWidget* rowAt(const FieldPath& field) const;
    /// The buffer whose rows lie at a point of the screen; empty if none does.
    [[nodiscard]] std::string bufferAt(QPoint global) const;
    /// Scrolls to the row that stands for a field, and gives it the focus.
    void reveal(const FieldPath& field);
    void commitTyping();
    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_presented == m_rows.size();
    }

protected:
    void refresh() override;

private:
    void presentRows();
    void focusOn(const FieldPath& field);
    RowWidget* createRow(FormRow::Kind kind);
    void browse(RowWidget* widget);
    void restoreTabOrder();
    [[nodiscard]] bool isBeingTyped(const RowWidget& widget, const FormRow& row) const;
    /// The row behind a widget, for the project as it is now; the widget's own may lag.
    [[nodiscard]] std::optional<FormRow> currentRowOf(const RowWidget& widget) const;

    Workbench& m_bench;
    SetupEditor& m_editor;
    Selection& m_selection;
    QScrollArea* m_scroll = new QScrollArea;
    QVBoxLayout* m_list;
    std::vector<FormRow> m_rows;
    /// The project that `m_rows` were made from, and so the only one that they can write to.
    Project m_shown;
    std::filesystem::path m_shownFile;
    std::vector<RowWidget*> m_widgets;
    std::size_t m_presented = 0;
    bool m_orderChanged = false;
    /// To be revealed once the rows are there.
    FieldPath m_wanted;
    std::set<QString> m_unfolded;
};

} // namespace kiln
