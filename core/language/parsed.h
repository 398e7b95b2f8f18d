#pragma once

#include "language/unit.h"

// A program as clang sees it, for this layer's sources only.
namespace kiln {

class Parsed {
public:
    Parsed(SourceSet sources, const UnsavedFiles& unsaved, const Dialect& dialect);

    /// It is null inside if clang could not start on the files.
    [[nodiscard]] const Unit& unit() const { return m_unit; }
    /// With any macros that Kiln has supplied.
    [[nodiscard]] const SourceSet& sources() const { return m_sources; }
    /// What stands at file scope in the user's own files: declarations and directives.
    [[nodiscard]] const std::vector<Cursor>& own() const { return m_own; }
    /// A function's, from brace to brace.
    struct Body {
        std::string name;
        Span span;
    };
    [[nodiscard]] const std::vector<Body>& bodies() const;
    /// Clang's, with the usual mistakes named for what they are, and Kiln's own warnings.
    [[nodiscard]] Diagnostics diagnostics() const;

private:
    SourceSet m_sources;
    Unit m_unit;
    std::vector<Cursor> m_own;
    mutable std::optional<std::vector<Body>> m_bodies;
};

/// mistakes.cpp
void nameMistakes(const Parsed& parsed, Diagnostics& diagnostics);
/// warnings.cpp
[[nodiscard]] Diagnostics warningsFor(const Parsed& parsed);

} // namespace kiln
