#pragma once

#include "common/banner.h"
#include "common/lazypanel.h"
#include "editor/codeeditor.h"
#include "exchange/tracetables.h"
#include "studies/texttable.h"
#include "timeline/timelinechart.h"
#include "workflow/tracesession.h"
#include "workspace/filecommands.h"

#include <QListWidget>

namespace kiln {

/// Another program's OpenCL work: captured here, or read from a file.
class TracePanel : public LazyPanel {
public:
    TracePanel(TraceSession& session, FileCommands& files, QSettings& settings);

    void askToCapture();
    void chooseAndOpen();
    /// Whether the window may close. It asks if that would lose work.
    bool settle();
    [[nodiscard]] bool isUpToDate() const override {
        return LazyPanel::isUpToDate() && m_session.job().empty() && m_layouts.isIdle() &&
               m_chart->isUpToDate();
    }

protected:
    void refresh() override;

private:
    enum class Page : std::uint8_t { Timeline, Summary, Findings, Comparison, Output };

    void turnTo(Page page);
    void report(const Diagnostics& remarks);
    void adopt(const std::shared_ptr<const OpenTrace>& open,
               const std::shared_ptr<const Lanes>& lanes);
    void showPage();
    void showSource();
    void askToExtract();
    /// Null unless a launch with a source is selected.
    [[nodiscard]] const Activity* selectedLaunch() const;
    [[nodiscard]] std::filesystem::path chooseTrace(const QString& title);

    TraceSession& m_session;
    FileCommands& m_files;
    QSettings& m_settings;
    Segments* m_page;
    Label* m_title = new Label({}, &Colors::dim);
    QPushButton* m_capture;
    QPushButton* m_extract;
    QToolButton* m_save;
    Banner* m_banner = new Banner;
    QStackedLayout* m_pages = new QStackedLayout;
    TimelineChart* m_chart = new TimelineChart;
    TextTable* m_summary = new TextTable(tr("Summary of the trace"));
    QListWidget* m_findings = new QListWidget;
    Label* m_otherName = new Label({}, &Colors::dim);
    TextTable* m_comparison = new TextTable(tr("Comparison of traces"));
    CodeEditor* m_output = new CodeEditor(Syntax::Plain);
    EmptyState* m_nothing = new EmptyState;
    /// The one on show, and the one whose lanes were last asked for.
    std::shared_ptr<const OpenTrace> m_shown;
    std::shared_ptr<const OpenTrace> m_awaited;
    std::vector<TraceRemark> m_remarks;
    NewestOnly m_layouts;
};

} // namespace kiln
