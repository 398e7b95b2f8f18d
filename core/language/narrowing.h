#pragma once

#include "language/parsed.h"

// Most edits lie in one function, and then the bodies of the others need not be parsed again. For
// this layer's sources only.
namespace kiln {

/// How a file's text differs from that of an earlier parse.
class Narrowing {
public:
    /// `focus` counts as changed.
    Narrowing(const Parsed& earlier, std::string file, std::string_view text,
              std::optional<std::size_t> focus = {});

    /// With spaces for the bodies that have not changed, but for those that the changed one calls.
    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] bool isInOneBody() const { return m_body.has_value(); }
    /// Takes the changed body's from `fresh`, which are for `text`, and the others from `earlier`.
    /// Nothing if the change has upset what follows the body.
    [[nodiscard]] std::optional<Diagnostics> merge(const Diagnostics& earlier,
                                                   const Diagnostics& fresh) const;

private:
    struct Lines {
        std::uint32_t first = 0;
        std::uint32_t last = 0;
    };

    std::string m_file;
    std::string m_text;
    /// In the earlier text.
    std::optional<Lines> m_body;
    std::size_t m_changeAt = 0;
    std::ptrdiff_t m_moreBytes = 0;
    std::ptrdiff_t m_moreLines = 0;
};

} // namespace kiln
