#pragma once

#include "common/lazypanel.h"
#include "workflow/workbench.h"

#include <QScrollArea>
#include <QTreeWidget>

namespace kiln {

/// The chosen device, as a summary or in full, alone or beside another.
class DevicePanel : public LazyPanel {
public:
    explicit DevicePanel(Workbench& bench);

protected:
    void refresh() override;

private:
    void showSummary(std::span<const Device* const> devices);
    void showProperties(std::span<const Device* const> devices);
    void filterProperties();

    Workbench& m_bench;
    Segments* m_page;
    QComboBox* m_other = comboBox(tr("A device to compare with"));
    QLineEdit* m_search = new QLineEdit;
    QWidget* m_searchRow = new QWidget;
    QScrollArea* m_summary = new QScrollArea;
    QTreeWidget* m_properties = new QTreeWidget;
};

} // namespace kiln
