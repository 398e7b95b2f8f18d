#include "workflow/mending.h"

#include <algorithm>

namespace kiln {
namespace {

std::vector<TextEdit> mendsFor(const Setup& setup, const std::filesystem::path& file) {
    std::vector<TextEdit> edits;
    for (const Diagnostic& problem : setup.analysis.diagnostics) {
        if (problem.code == Code::Mistake && !problem.fixes.empty())
            std::ranges::copy(problem.fixes.front().edits, std::back_inserter(edits));
    }
    std::erase_if(edits, [&](const TextEdit& edit) {
        // Unwrapping a kernel would leave nothing of a host program.
        return edit.file != file || (file.extension() != ".cl" && edit.old == setup.texts.at(file));
    });
    return edits;
}

} // namespace

UnsavedFiles mendMistakes(SetupRequest request, const Target& target) {
    // One mistake hides others.
    constexpr int mostRounds = 20;
    UnsavedFiles mended;
    bool changed = true;
    for (int round = 0; round < mostRounds && std::exchange(changed, false); ++round) {
        const Setup setup = loadSetup(request, target);
        for (const std::filesystem::path& file : setup.analysis.files) {
            const std::string& before = setup.texts.at(file);
            if (const auto text = applyEdits(file, before, mendsFor(setup, file));
                text && *text != before) {
                mended[file] = request.unsaved[file] = *text;
                changed = true;
            }
        }
    }
    return mended;
}

} // namespace kiln
