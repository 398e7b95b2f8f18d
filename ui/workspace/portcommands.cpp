#include "workspace/portcommands.h"

#include "data/text.h"
#include "editor/diffdialog.h"
#include "workflow/portreview.h"

namespace kiln {
namespace {

bool isCudaFile(const std::filesystem::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    return ending == ".cu" || ending == ".cuh";
}

} // namespace

PortCommands::PortCommands(Workbench& bench, EditorTabs& tabs, FileCommands& files)
    : m_bench(bench), m_tabs(tabs), m_files(files), m_offer(tabs.addBanner()) {
    connect(&bench, &Workbench::linted, this, &PortCommands::offer);
    connect(&tabs, &EditorTabs::currentChanged, this, [this] {
        m_offered = false;
        offer();
    });
    connect(&tabs, &EditorTabs::pasted, this, [this](std::string_view text) {
        if (looksLikeCuda(text)) {
            m_pasted = text;
            m_offered = false;
        }
    });
    connect(
        &files, &FileCommands::opened, this,
        [this](const std::filesystem::path& file) {
            if (isCudaFile(file) && m_offered)
                review();
        },
        Qt::QueuedConnection);
}

void PortCommands::offer() {
    const CodeEditor* editor = m_tabs.currentSource();
    const bool cuda = editor != nullptr && looksLikeCuda(editor->bytes());
    if (!cuda)
        m_offer->hide();
    else if (!m_offered)
        m_offer->present(Severity::Note,
                         tr("This is CUDA. Kiln can port it, and shows each change first."),
                         {{tr("Port to OpenCL…"), [this] { review(); }}});
    m_offered = cuda;
}

void PortCommands::review() {
    const CodeEditor* editor = m_tabs.currentSource();
    const std::string_view text = editor != nullptr ? editor->bytes() : "";
    if (!looksLikeCuda(text))
        return m_offer->present(Severity::Note,
                                tr("This file has no __global__ or __device__ function to port."));
    // The OpenCL around what was pasted must stay as it is.
    const bool partly =
        !m_pasted.empty() && text.find(m_pasted) != std::string_view::npos &&
        (containsWord(text, "__kernel") || text.find("kernel void") != std::string_view::npos);
    const std::string original = partly ? m_pasted : std::string(text);
    m_background.start(
        [file = m_tabs.currentFile(), original] {
            Ported ported = portCuda(file, original);
            return std::pair(reviewOf(original, ported), std::move(ported.text));
        },
        [this, file = m_tabs.currentFile(), original](const std::pair<Ported, std::string>& port) {
            const Diagnostics& remarks = port.first.remarks;
            const auto left = std::ranges::count(remarks, Severity::Error, &Diagnostic::severity);
            const QString outcome =
                left == 0
                    ? tr("All of the device code has been translated.")
                    : tr("Left to do by hand: %1, marked in red.").arg(qs(counted(left, "place")));
            reviewDiff(*m_tabs.window(),
                       {tr("Port %1 to OpenCL").arg(toQString(file.filename())),
                        outcome + tr(" Each reason stands where it first applies."),
                        port.first.text,
                        remarks,
                        {{isCudaFile(file) ? tr("Open as a New Kernel") : tr("Apply"),
                          [=, this] { adopt(file, original, port.second); }}}});
        });
}

void PortCommands::adopt(const std::filesystem::path& file, const std::string& original,
                         const std::string& ported) {
    Workspace& workspace = m_bench.workspace();
    if (isCudaFile(file)) {
        const std::filesystem::path name = file.filename().replace_extension(".cl");
        const std::filesystem::path draft = workspace.addDrafts({{name, ""}}) / name;
        workspace.setText(draft, ported);
        m_tabs.show(draft);
    } else if (CodeEditor* editor = m_tabs.editorOf(file)) {
        const std::size_t start = editor->bytes().find(original);
        start != std::string_view::npos
            ? editor->apply({{file, start, original, ported}})
            : m_files.report(tr("The text has changed since it was ported."));
    }
}

} // namespace kiln
