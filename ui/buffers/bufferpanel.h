#pragma once

#include "buffers/buffertable.h"
#include "buffers/playbar.h"
#include "common/lazypanel.h"
#include "exchange/scenes.h"
#include "workflow/debugsession.h"

#include <QListWidget>
#include <QStackedWidget>

namespace kiln {

/// The buffers of the last run, each with its verdict, and the ways to look at one.
class BufferPanel : public LazyPanel {
public:
    BufferPanel(Workbench& bench, DebugSession& debugging);

    [[nodiscard]] BuffersView view() const;
    void restore(const BuffersView& view);

protected:
    void refresh() override;

private:
    enum class Way : std::uint8_t { Table, Line, Histogram, HeatMap, Picture };

    void listBuffers();
    void updateControls();
    [[nodiscard]] Way way() const { return static_cast<Way>(m_ways->current()); }
    /// The view for the chosen way, made when it is first needed.
    BufferView& currentView();
    void goTo(std::uint64_t element);
    void goToTyped();
    void findMismatch(bool backward);
    void save();
    void findWriter();

    Workbench& m_bench;
    DebugSession& m_debugging;
    Viewing m_viewing;
    /// The buffer to turn to once there are results.
    std::string m_wanted;
    Way m_shownWay = Way::Table;
    std::uint64_t m_frame = 0;
    /// The element last gone to, which is where the search for a mismatch starts.
    std::uint64_t m_element = 0;
    std::shared_ptr<const RunReport> m_listed;

    QListWidget* m_list = new QListWidget;
    Segments* m_ways;
    QComboBox* m_aspect = comboBox(tr("Which contents to show"));
    QComboBox* m_component = comboBox(tr("Component"));
    QToolButton* m_hex;
    QLineEdit* m_index = new QLineEdit;
    QToolButton* m_previous;
    QToolButton* m_next;
    QToolButton* m_writer;
    Label* m_verdict = new Label;
    Label* m_summary = new Label({}, &Colors::dim);
    Label* m_readout = new Label;
    PlayBar* m_playBar;
    QStackedWidget* m_stack = new QStackedWidget;
    BufferTable* m_table;
    std::map<Way, std::pair<QWidget*, BufferView*>> m_views;
    QueryLine m_line;
    Background m_saving;
};

} // namespace kiln
