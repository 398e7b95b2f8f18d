#include "workflow/mending.h"

#include <algorithm>

namespace kiln {
namespace {

bool mends(const Diagnostic& problem, const Setup& setup, const std::filesystem::path& file) {
    return problem.code == Code::Mistake && !problem.fixes.empty() &&
           std::ranges::any_of(problem.fixes.front().edits, [&](const TextEdit& edit) {
               // Unwrapping a kernel would leave nothing of a host program.
               return edit.file == file &&
                      (file.extension() == ".cl" || edit.old != setup.texts.at(file));
           });
}

} // namespace

Mended mendMistakes(SetupRequest request, const Target& target) {
    // One mistake hides others.
    constexpr int mostRounds = 20;
    Mended mended;
    bool changed = true;
    for (int round = 0; round < mostRounds && std::exchange(changed, false); ++round) {
        const Setup setup = loadSetup(request, target);
        for (const std::filesystem::path& file : setup.analysis.files) {
            std::vector<TextEdit> edits;
            Diagnostics notes;
            for (const Diagnostic& problem : setup.analysis.diagnostics) {
                if (!mends(problem, setup, file))
                    continue;
                const Fix& fix = problem.fixes.front();
                std::ranges::copy(fix.edits, std::back_inserter(edits));
                notes.push_back(
                    {Severity::Note, Code::Mistake, "mended: " + fix.title, {}, problem.location});
            }
            const std::string& before = setup.texts.at(file);
            if (const auto text = applyEdits(file, before, edits); text && *text != before) {
                mended.texts[file] = request.unsaved[file] = *text;
                append(mended.notes, notes);
                changed = true;
            }
        }
    }
    return mended;
}

} // namespace kiln
