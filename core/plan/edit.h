#pragma once

#include "data/basics.h"

#include <span>

namespace kiln {

/// A change to a file's text. It holds only while `old` still stands at that byte.
struct TextEdit {
    std::string file;
    std::size_t offset = 0;
    std::string old;
    std::string text;
    bool operator==(const TextEdit&) const = default;
};

/// A way to mend a problem.
struct Fix {
    std::string title;
    std::vector<TextEdit> edits;
    bool operator==(const Fix&) const = default;
};

/// Whether all the edits that are for this file still hold.
[[nodiscard]] bool fits(std::span<const TextEdit> edits, const std::string& file,
                        std::string_view text);

/// Makes the edits that are for this file. Of two that overlap, it makes the first.
[[nodiscard]] Result<std::string> applyEdits(const std::string& file, std::string_view text,
                                             std::vector<TextEdit> edits);

} // namespace kiln
