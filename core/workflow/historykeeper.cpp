#include "workflow/historykeeper.h"

#include "workflow/verdict.h"

#include <algorithm>

namespace kiln {

HistoryKeeper::HistoryKeeper(Workbench& bench) : m_bench(bench) {
    connect(&bench, &Workbench::reportChanged, this, &HistoryKeeper::noteRun);
}

void HistoryKeeper::change(const std::filesystem::path& project,
                           const std::function<Result<void>(const History&)>& write) {
    m_files.start([project, write] { return write(History(project)); },
                  [this](const Result<void>& written) {
                      if (!written)
                          Q_EMIT failed("cannot keep the history: " + written.error() + ".");
                      Q_EMIT changed();
                  });
}

void HistoryKeeper::noteRun() {
    const auto& report = m_bench.report();
    if (!report || m_bench.stage() || !report->setup || !report->setup->hasProgram() ||
        report->status == Status::Stopped)
        return;
    change(report->setup->projectFile,
           [setup = report->setup, device = report->device, timing = report->timing,
            verdict = std::string(verdictWord(*report))](const History& history) {
               return history.add(recordOf(*setup, device, verdict, timing));
           });
}

void HistoryKeeper::list(const std::function<void(const Listing&)>& done) {
    m_files.start(
        [project = m_bench.projectFile()] {
            const History history(project);
            Listing listing{project, history.runs()};
            if (const auto pinned = std::ranges::find(
                    listing.runs, history.baseline().value_or(History::Id()), &RunRecord::time);
                pinned != listing.runs.end())
                listing.baseline = pinned - listing.runs.begin();
            return listing;
        },
        done);
}

void HistoryKeeper::pin(std::optional<History::Id> run) {
    change(m_bench.projectFile(), [run](const History& history) { return history.pin(run); });
}

void HistoryKeeper::restore(const RunRecord& run) {
    const std::filesystem::path project = m_bench.projectFile();
    Workspace& workspace = m_bench.workspace();
    UnsavedFiles texts = textsOf(run, project);

    const auto setup = m_bench.setup() ? m_bench.setup() : std::make_shared<const Setup>();
    RunRecord present = recordOf(*setup, "", "before restoring", {});
    // The set-up may lag behind the typing.
    for (const auto& [file, text] : texts) {
        if (const OpenFile* open = workspace.open(file).value_or(nullptr))
            present.files[file.lexically_proximate(project.parent_path())] = open->text;
    }
    const OpenFile* open = workspace.find(project);
    present.projectText = open != nullptr ? open->text : "";
    change(project, [present](const History& history) {
        const std::vector<RunRecord> runs = history.runs();
        return !runs.empty() && runs.back().files == present.files &&
                       runs.back().projectText == present.projectText
                   ? Result<void>()
                   : history.add(present);
    });

    if (!run.projectText.empty() || !present.projectText.empty())
        texts[project] = run.projectText.empty() ? run.setup : run.projectText;
    for (const auto& [file, text] : texts)
        workspace.setText(file, text);
}

} // namespace kiln
