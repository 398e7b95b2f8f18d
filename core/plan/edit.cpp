#include "plan/edit.h"

#include <algorithm>

namespace kiln {

bool fits(std::span<const TextEdit> edits, const std::string& file, std::string_view text) {
    return std::ranges::all_of(edits, [&](const TextEdit& edit) {
        return edit.file != file ||
               (edit.offset <= text.size() && text.substr(edit.offset).starts_with(edit.old));
    });
}

Result<std::string> applyEdits(const std::string& file, std::string_view text,
                               std::vector<TextEdit> edits) {
    std::erase_if(edits, [&](const TextEdit& edit) { return edit.file != file; });
    // An insertion goes before a replacement at the same place.
    std::ranges::stable_sort(
        edits, {}, [](const TextEdit& edit) { return std::pair(edit.offset, !edit.old.empty()); });
    edits.erase(std::ranges::unique(edits).begin(), edits.end());
    std::string result;
    std::size_t done = 0;
    for (const TextEdit& edit : edits) {
        if (edit.offset > text.size() || !text.substr(edit.offset).starts_with(edit.old))
            return failure("the text has changed since.");
        if (edit.offset < done)
            continue;
        result.append(text.substr(done, edit.offset - done)).append(edit.text);
        done = edit.offset + edit.old.size();
    }
    return result.append(text.substr(done));
}

} // namespace kiln
