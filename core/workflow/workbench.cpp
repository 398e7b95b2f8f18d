#include "workflow/workbench.h"

#include "data/text.h"
#include "project/machines.h"
#include "workflow/verdict.h"

#include <algorithm>

namespace kiln {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// Pauses in typing after which the forms follow, and the driver builds.
constexpr auto analysisPause = 120ms;
constexpr auto buildPause = 250ms;

} // namespace

Workbench::Workbench() {
    for (QTimer* timer : {&m_analysisPause, &m_buildPause})
        timer->setSingleShot(true);
    connect(&m_analysisPause, &QTimer::timeout, this, &Workbench::analyze);
    connect(&m_buildPause, &QTimer::timeout, this, &Workbench::buildAhead);
    connect(&m_workspace, &Workspace::textChanged, this, [this](const fs::path& path) {
        // Scenes are no part of what runs.
        if (path.extension() == ".json")
            return;
        edited(!isProjectFile(path));
        if (!isProjectFile(path))
            lint();
    });
    connect(&m_workspace, &Workspace::moved, this,
            [this](const fs::path& from, const fs::path& to) {
                m_entries.erase(from);
                m_chosenKernels[to] = m_chosenKernels[from];
                for (auto& [file, entry] : m_entries)
                    entry = entry == from ? to : entry;
                if (m_entry == from)
                    m_entry = to;
                edited(false);
            });
}

Workbench::~Workbench() {
    m_shutdown.request_stop();
    m_brakes.supersede.request_stop();
}

const Device* Workbench::device() const {
    return m_device ? &m_inventory->devices[*m_device] : nullptr;
}

void Workbench::rescan(const std::string& preferred) {
    stop();
    const std::string wanted =
        preferred.empty() && device() != nullptr ? device()->name : preferred;
    m_deviceThread.start(
        [this, stop = m_shutdown.get_token()] {
            return std::make_shared<const Inventory>(m_pool.discover(stop));
        },
        [this, wanted](const std::shared_ptr<const Inventory>& inventory) {
            m_machineProblems.clear();
            adoptInventory(inventory, wanted);
            if (m_waitingJob)
                startJob(Job(m_waitingJob));
            scanOtherMachines(wanted);
        });
}

void Workbench::adoptInventory(const std::shared_ptr<const Inventory>& inventory,
                               const std::string& wanted) {
    const bool same = m_inventory && device() != nullptr && device()->name == wanted &&
                      inventory->devices.size() > m_inventory->devices.size();
    m_inventory = inventory;
    m_device.reset();
    if (const Device* named = findNamed(inventory->devices, wanted))
        m_device = named - inventory->devices.data();
    else if (const auto usual = chooseDevice(inventory->devices, ""))
        m_device = *usual;
    // Further devices leave results as they are.
    if (!same)
        edited(false);
    Q_EMIT devicesChanged();
    Q_EMIT problemsChanged();
}

/// A launcher may wait long for its machine, and nothing here waits for that.
void Workbench::scanOtherMachines(const std::string& wanted) {
    m_remoteThread.start(
        [local = m_inventory, stop = m_shutdown.get_token()] {
            Inventory all = *local;
            all.add(discoverRemote(readMachines(all.problems), stop));
            return std::make_shared<const Inventory>(std::move(all));
        },
        [this, wanted, local = m_inventory,
         chosen = m_device](const std::shared_ptr<const Inventory>& all) {
            if (local != m_inventory ||
                (all->devices.size() == local->devices.size() && all->problems == local->problems))
                return;
            m_machineProblems.assign(all->problems.begin() + std::ssize(local->problems),
                                     all->problems.end());
            const bool untouched = !m_stage && !m_report && m_device == chosen;
            adoptInventory(all, untouched || device() == nullptr ? wanted : device()->name);
        });
}

void Workbench::selectDevice(std::size_t index) {
    if (!m_inventory || index >= m_inventory->devices.size() || m_device == index)
        return;
    m_device = index;
    edited(false);
    Q_EMIT devicesChanged();
}

fs::path Workbench::projectFile() const {
    return m_entry.empty() ? fs::path() : projectFileFor(m_entry);
}

void Workbench::activate(const fs::path& file) {
    const OpenFile* project =
        file.empty() ? nullptr : m_workspace.open(projectFileFor(file)).value_or(nullptr);
    const auto known = m_entries.find(file);
    const bool ownProject = project != nullptr && !project->text.empty();
    // A source with a project of its own is that project's, unless the user opened another for it.
    const bool adopted = known != m_entries.end() && (!ownProject || isProjectFile(known->second));
    const fs::path entry = adopted ? known->second : file;
    m_front = file;
    m_variantProblems.clear();
    if (entry.empty() ? m_entry.empty() : projectFileFor(entry) == projectFile())
        return m_setup && !m_setup->reads(file) ? lint() : void();
    stop();
    m_entry = entry;
    m_setup.reset();
    m_compilerProblems.clear();
    m_overruled.clear();
    m_check.reset();
    m_checkIsLatest = false;
    m_deviceThread.start([report = std::move(m_report), results = std::move(m_results)] {});
    revise(false);
    Q_EMIT setupChanged();
    Q_EMIT reportChanged();
    Q_EMIT problemsChanged();
}

void Workbench::selectKernel(const std::string& name) {
    m_chosenKernels[m_entry] = name;
    edited(false);
}

std::vector<fs::path> Workbench::filesNotNeededBy(const std::vector<fs::path>& kept) const {
    std::vector<fs::path> needed = kept;
    for (const fs::path& file : kept) {
        needed.insert(needed.end(), {projectFileFor(file), projectFileFor(entryOf(file))});
    }
    std::vector<fs::path> others;
    for (const OpenFile* file : m_workspace.files()) {
        // A draft exists nowhere else, so it stays while any of its folder does.
        if (file->isDraft()
                ? std::ranges::count(needed, file->path.parent_path(), &fs::path::parent_path) == 0
                : std::ranges::count(needed, file->path) == 0)
            others.push_back(file->path);
    }
    return others;
}

void Workbench::closeAllBut(const std::vector<fs::path>& kept) {
    for (const fs::path& file : filesNotNeededBy(kept)) {
        if (m_workspace.find(file)->isModified())
            edited(false);
        m_entries.erase(file);
        m_workspace.close(file);
    }
}

void Workbench::edited(bool typed) {
    m_lastEdit = m_revision + 1;
    revise(typed);
}

void Workbench::revise(bool typed) {
    const bool wasCurrent = !isReportStale() || currentCheck() != nullptr;
    ++m_revision;
    m_buildPause.stop();
    m_analysisPause.start(typed ? analysisPause : 0ms);
    m_buildPause.setInterval(typed || m_setup ? buildPause - analysisPause : 0ms);
    Q_EMIT revised();
    if (wasCurrent) {
        Q_EMIT stateChanged();
        Q_EMIT problemsChanged();
    }
}

std::function<std::shared_ptr<const Setup>()> Workbench::setupJob(bool forForms,
                                                                  const Device* target) const {
    SetupRequest request{.file = m_entry, .unsaved = m_workspace.texts(), .adapt = true};
    if (const auto chosen = m_chosenKernels.find(m_entry); chosen != m_chosenKernels.end())
        request.overrides.kernel = chosen->second;
    return [request = std::move(request), previous = forForms ? m_setup : nullptr,
            inventory = m_inventory, chosen = target] {
        SetupRequest full = request;
        if (previous)
            full.lastGoodKernels = previous->analysis.kernels;
        return std::make_shared<const Setup>(
            loadSetup(full, chosen != nullptr ? Target{inventory->devices, chosen} : Target()));
    };
}

std::optional<ProgramTexts> Workbench::programOf(const fs::path& file) const {
    if (!m_setup || m_setup->sources.sources.empty() || isProjectFile(file))
        return std::nullopt;
    ProgramTexts texts{m_setup->sourcesWith(file), m_workspace.texts(), m_setup->dialect};
    if (const OpenFile* open = m_workspace.find(file))
        texts.unsaved.try_emplace(file, open->text);
    return texts;
}

/// Unlike the analysis, this waits for no pause in typing.
void Workbench::lint() {
    auto texts = m_stage != Stage::Timing ? programOf(m_front) : std::nullopt;
    if (!texts)
        return;
    const bool own = texts->sources == m_setup->sources;
    m_linter.ask(
        std::move(*texts), [](LanguageService& service) { return service.diagnostics(); },
        [this, own, revision = m_revision.load()](const Diagnostics& found) {
            if (revision != m_revision)
                return;
            m_lintedRevision = revision;
            own ? adoptClangsView(found) : void(m_variantProblems = found);
            Q_EMIT problemsChanged();
            Q_EMIT linted();
        });
}

void Workbench::adoptClangsView(Diagnostics found) {
    std::erase_if(
        found, [this](const Diagnostic& problem) { return m_overruled.contains(problem.message); });
    if (m_builtRevision != m_revision)
        m_compilerProblems = std::move(found);
}

void Workbench::adoptDriversView(Diagnostics found, const Setup& setup) {
    m_builtRevision = m_revision;
    m_compilerProblems = std::move(found);
    if (hasErrors(m_compilerProblems))
        return;
    m_overruled.clear();
    for (const Diagnostic& problem : setup.analysis.diagnostics) {
        if (problem.severity == Severity::Error && problem.code == Code::Compiler)
            m_overruled.insert(problem.message);
    }
}

void Workbench::analyze() {
    if (m_entry.empty())
        return;
    // A parse would take a core from the kernel that is being timed.
    if (m_stage == Stage::Timing && device() != nullptr && device()->type == DeviceType::Cpu) {
        m_analysisPause.start(20ms);
        return;
    }
    const std::uint64_t revision = m_revision;
    m_analysisThread.start(
        [this, revision, job = setupJob(true, device())] {
            return revision == m_revision ? job() : nullptr;
        },
        [this, revision](const std::shared_ptr<const Setup>& setup) {
            if (revision == m_revision)
                m_buildPause.start();
            adoptSetup(setup, revision);
        });
}

void Workbench::adoptSetup(const std::shared_ptr<const Setup>& setup, std::uint64_t revision) {
    if (!setup || revision != m_revision || isSetupCurrent())
        return;
    const bool isFirst =
        !m_setup || m_setup->sources != setup->sources || m_setup->dialect != setup->dialect;
    m_setup = setup;
    m_setupRevision = revision;
    for (const fs::path& file : setup->analysis.files) {
        // Two kernels may share a header; it then belongs to the one that was active last.
        m_entries[file] = m_entry;
    }
    for (const Variant& variant : setup->project.variants) {
        for (const std::string& source : variant.sources)
            m_entries[(setup->projectFile.parent_path() / source).lexically_normal()] = m_entry;
    }
    adoptClangsView(setup->hasProgram() ? setup->analysis.diagnostics : Diagnostics());
    // So that the first keystroke finds a parse to build on.
    if (isFirst)
        lint();
    Q_EMIT setupChanged();
    Q_EMIT problemsChanged();
}

void Workbench::buildAhead() {
    if (device() == nullptr || !isSetupCurrent() || (m_stage && !isReportStale()))
        return;
    const std::uint64_t revision = m_revision;
    m_deviceThread.start(
        [this, revision, setup = m_setup, chosen = *device(), stop = m_shutdown.get_token()] {
            return revision == m_revision ? compileAhead(*setup, chosen, m_pool, {stop})
                                          : Diagnostics();
        },
        [this, revision, setup = m_setup](const Diagnostics& found) {
            if (revision != m_revision)
                return;
            adoptDriversView(found, *setup);
            keepWarm();
            Q_EMIT problemsChanged();
            if (m_checksBounds && !m_stage && !hasErrors(found))
                m_deviceThread.start([this, setup = m_setup, chosen = *device()] {
                    compileCheckAhead(*setup, chosen, m_pool, m_checkMemory);
                });
            Q_EMIT compiledAhead();
        });
}

void Workbench::keepWarm() {
    if (device() != nullptr && !m_stage)
        m_deviceThread.start([this, address = device()->address] { m_pool.keepWarm(address); });
}

Diagnostics Workbench::problems() const {
    Diagnostics all = m_compilerProblems;
    const auto add = [&](const Diagnostics& more) {
        std::ranges::copy_if(more, std::back_inserter(all), [&](const Diagnostic& diagnostic) {
            return std::ranges::count(all, diagnostic) == 0;
        });
    };
    add(m_variantProblems);
    if (m_setup && hasErrors(m_compilerProblems))
        add(describeOffers(m_setup->offers));
    // While the source has errors, the set-up is judged by signatures that may be out of date.
    if (m_setup && !(m_setup->hasProgram() && hasErrors(m_setup->analysis.diagnostics)))
        add(m_setup->problems);
    if (m_report && !isReportStale())
        add(m_report->diagnostics);
    if (currentCheck() != nullptr)
        add(m_check->diagnostics);
    if (m_keptRevision == m_revision && !hasErrors(all))
        add(m_keptProblems);
    if (m_inventory && m_inventory->devices.empty()) {
        add({noDeviceAdvice()});
        add(m_inventory->problems);
    }
    add(m_machineProblems);
    dropConfirmedSuspicions(all);
    std::ranges::stable_sort(all, {}, &Diagnostic::severity);
    return all;
}

} // namespace kiln
