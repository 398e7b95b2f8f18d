#pragma once

#include "language/analysis.h"

#include <memory>

namespace kiln {

class Parsed;

/// All that decides how a program is read.
struct ProgramTexts {
    SourceSet sources;
    UnsavedFiles unsaved;
    Dialect dialect;
    bool operator==(const ProgramTexts&) const = default;
};

/// A byte of a file.
struct Position {
    std::string file;
    std::size_t offset = 0;
};

struct Completion {
    enum class Kind : std::uint8_t {
        Variable,
        Field,
        Function,
        Macro,
        Type,
        Snippet,
        BuiltIn,
        Keyword
    };

    std::string name;
    Kind kind = Kind::Variable;
    /// A type or a signature.
    std::string detail;
    std::string explanation;
    /// For a snippet. Lines are indented from the first, and what stands in `${...}` is selected.
    std::string body;
};

/// The call that the caret is in.
struct CallHelp {
    /// Of the function's name.
    std::size_t offset = 0;
    std::string opening;
    std::vector<std::string> parameters;
    std::size_t current = 0;
    std::string explanation;
};

struct Hover {
    std::string declaration;
    std::string explanation;
};

struct Occurrence {
    Location location;
    std::size_t offset = 0;
    std::string line;
};

/// What an editor asks about a program. It keeps the last parse, and belongs to one thread.
class LanguageService {
public:
    LanguageService();
    LanguageService(const LanguageService&) = delete;
    LanguageService& operator=(const LanguageService&) = delete;
    ~LanguageService();

    /// The others answer for these texts, and parse them when they must.
    void setTexts(ProgramTexts texts);

    /// Parses now, so that the next question need not.
    void prepare() { std::ignore = parsed(); }

    /// After an edit inside one function, this parses only that function and those that it calls.
    /// A warning that rests on a longer chain of calls is then missed.
    [[nodiscard]] Diagnostics diagnostics();
    [[nodiscard]] std::optional<Hover> hover(const Position& position);
    [[nodiscard]] std::optional<Location> definition(const Position& position);
    /// The declarations too. Branches of `#if` that are not taken have none.
    [[nodiscard]] std::vector<Occurrence> references(const Position& position);
    /// It refuses a name that would change what any name stands for.
    [[nodiscard]] Result<std::vector<TextEdit>> rename(const Position& position,
                                                       const std::string& name);

    // completion.cpp. The position's file must be among the unsaved ones.
    /// All that may stand at the start of a word, the likeliest first.
    [[nodiscard]] std::vector<Completion> complete(const Position& wordStart);
    [[nodiscard]] std::optional<CallHelp> helpWithCall(const Position& position);

private:
    /// With `fresh` false, a parse of earlier texts will do.
    const Parsed& parsed(bool fresh = true);
    [[nodiscard]] std::optional<Diagnostics> diagnosticsOfEdit() const;

    ProgramTexts m_texts;
    std::unique_ptr<Parsed> m_parsed;
    /// The texts of that parse, and what it found if that has been asked.
    UnsavedFiles m_parsedTexts;
    std::optional<Diagnostics> m_found;
};

/// Those that `typed` could be the start of, or an abbreviation; the best first.
[[nodiscard]] std::vector<const Completion*> matching(std::span<const Completion> all,
                                                      std::string_view typed, std::size_t most);

} // namespace kiln
