#include "language/service.h"

#include "data/text.h"
#include "data/units.h"
#include "language/narrowing.h"
#include "language/reference.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

std::string wordAt(std::string_view text, std::size_t& offset) {
    offset = std::min(offset, text.size());
    std::size_t end = offset;
    while (offset > 0 && isIdentifierLetter(text[offset - 1]))
        --offset;
    while (end < text.size() && isIdentifierLetter(text[end]))
        ++end;
    return std::string(text.substr(offset, end - offset));
}

/// The declaration or macro that the word at a position names.
std::optional<Cursor> symbolAt(const Parsed& parsed, Position position) {
    const Unit& unit = parsed.unit();
    const std::string word = wordAt(unit.textOf(position.file), position.offset);
    if (!isIdentifier(word))
        return std::nullopt;
    const Cursor symbol = unit.cursorAt(position.file, position.offset).referenced();
    if (clang_Cursor_isNull(symbol.handle()) == 0 && symbol.name() == word)
        return symbol;
    // In a macro's body, clang knows no names.
    const auto global = std::ranges::find_if(parsed.own(), [&](const Cursor& each) {
        return each.kind() != CXCursor_MacroExpansion && each.name() == word;
    });
    return global != parsed.own().end() &&
                   unit.cursorAt(position.file, position.offset).kind() == CXCursor_MacroDefinition
               ? std::optional(*global)
               : std::nullopt;
}

std::vector<Span> placesOf(const Parsed& parsed, const Cursor& symbol) {
    const Unit& unit = parsed.unit();
    const std::string name = symbol.name();
    std::set<std::pair<std::string, std::size_t>> places;
    const auto note = [&, target = clang_getCanonicalCursor(symbol.handle())](const Cursor& node) {
        if (clang_equalCursors(clang_getCanonicalCursor(node.referenced().handle()), target) == 0)
            return;
        if (const Span place = node.spelling(); unit.textOf(place) == name)
            places.emplace(place.file, place.begin);
    };
    for (const Cursor& node :
         symbol.kind() == CXCursor_MacroDefinition ? std::vector<Cursor>() : parsed.own()) {
        note(node);
        node.forEachBelow(note);
    }
    for (const std::string& file :
         symbol.kind() == CXCursor_MacroDefinition ? unit.files() : std::vector<std::string>()) {
        for (const Token& token : unit.tokensOf(file)) {
            if (token.text == name)
                places.emplace(file, token.offset);
        }
    }
    std::vector<Span> spans;
    spans.reserve(places.size());
    for (const auto& [file, offset] : places)
        spans.push_back({file, offset, offset + name.size()});
    return spans;
}

/// Clang declares a built-in where it is first used.
bool isUsersOwn(const Cursor& symbol) {
    return symbol.isInUsersFile() &&
           (symbol.kind() != CXCursor_FunctionDecl || reference::find(symbol.name()) == nullptr ||
            clang_Cursor_isNull(clang_getCursorDefinition(symbol.handle())) == 0);
}

std::string sizeInWords(CXType type) {
    const long long bytes = clang_Type_getSizeOf(type);
    return bytes < 0 ? "no known size" : counted(bytes, "byte");
}

std::string explainObject(const Cursor& symbol) {
    const CXType type = symbol.type();
    // A parameter that is written as an array is a pointer.
    const bool points =
        type.kind == CXType_Pointer || (symbol.kind() == CXCursor_ParmDecl && isArray(type));
    if (points) {
        const CXType element =
            isArray(type) ? clang_getElementType(type) : clang_getPointeeType(type);
        return fmt::format("Points into {} memory, at elements of {}.",
                           nameOf(spaceOf(isArray(type) ? type : element)), sizeInWords(element));
    }
    if (symbol.kind() == CXCursor_FieldDecl)
        return fmt::format("{}, from byte {} of its struct.", sizeInWords(type),
                           clang_Cursor_getOffsetOfField(symbol.handle()) / 8);
    if (clang_isDeclaration(symbol.kind()) != 0 && symbol.kind() != CXCursor_VarDecl &&
        symbol.kind() != CXCursor_ParmDecl)
        return fmt::format("{}, aligned to {}.", sizeInWords(type), clang_Type_getAlignOf(type));
    if (imageKindOf(take(clang_getTypeSpelling(type))))
        return "An image, in global memory.";
    return fmt::format("{} of {} memory.", sizeInWords(type), nameOf(spaceOf(type)));
}

} // namespace

LanguageService::LanguageService() = default;
LanguageService::~LanguageService() = default;

void LanguageService::setTexts(ProgramTexts texts) {
    if (texts.sources != m_texts.sources || texts.dialect != m_texts.dialect)
        m_parsed.reset();
    m_texts = std::move(texts);
}

const Parsed& LanguageService::parsed(bool fresh) {
    if (!m_parsed || (fresh && m_parsedTexts != m_texts.unsaved)) {
        m_parsed = std::make_unique<Parsed>(m_texts.sources, m_texts.unsaved, m_texts.dialect);
        m_parsedTexts = m_texts.unsaved;
        m_found.reset();
    }
    return *m_parsed;
}

std::optional<Diagnostics> LanguageService::diagnosticsOfEdit() const {
    const auto [edited, before] = std::ranges::mismatch(m_texts.unsaved, m_parsedTexts);
    if (!m_parsed || !m_found || edited == m_texts.unsaved.end() || before == m_parsedTexts.end() ||
        edited->first != before->first ||
        !std::equal(std::next(edited), m_texts.unsaved.end(), std::next(before),
                    m_parsedTexts.end()))
        return std::nullopt;
    const Narrowing narrowing(*m_parsed, edited->first, edited->second);
    if (!narrowing.isInOneBody())
        return std::nullopt;
    UnsavedFiles texts = m_texts.unsaved;
    texts[edited->first] = narrowing.text();
    return narrowing.merge(*m_found,
                           Parsed(m_parsed->sources(), texts, m_texts.dialect).diagnostics());
}

Diagnostics LanguageService::diagnostics() {
    if (auto quick = diagnosticsOfEdit())
        return *quick;
    const Parsed& whole = parsed();
    return m_found.emplace(whole.diagnostics());
}

std::optional<Hover> LanguageService::hover(const Position& position) {
    const Unit& unit = parsed().unit();
    std::size_t start = position.offset;
    const std::string word = wordAt(unit.textOf(position.file), start);
    const auto symbol = symbolAt(parsed(), position);
    if (const reference::Entry* builtIn = reference::find(word);
        builtIn != nullptr && !(symbol && isUsersOwn(*symbol)))
        return Hover{builtIn->signatureOf(word), builtIn->explanation};
    if (!symbol)
        return std::nullopt;
    if (symbol->kind() == CXCursor_MacroDefinition) {
        const Macro* given = findNamed(parsed().sources().macros, word);
        return given != nullptr
                   ? Hover{fmt::format("#define {} {}", word, given->value),
                           "It comes from the set-up."}
                   : Hover{fmt::format("#define {:.400}", unit.textOf(symbol->span()))};
    }
    const std::string comment = take(clang_Cursor_getBriefCommentText(symbol->handle()));
    if (symbol->kind() == CXCursor_FunctionDecl)
        return Hover{symbol->declaration(), comment};
    if (symbol->kind() == CXCursor_EnumConstantDecl)
        return Hover{fmt::format("{} = {}", word, clang_getEnumConstantDeclValue(symbol->handle())),
                     comment};
    return Hover{symbol->declaration(),
                 std::string(trimmed(explainObject(*symbol) + " " + comment))};
}

std::optional<Location> LanguageService::definition(const Position& position) {
    if (const Cursor directive = parsed().unit().cursorAt(position.file, position.offset);
        directive.kind() == CXCursor_InclusionDirective &&
        clang_getIncludedFile(directive.handle()) != nullptr)
        return Location{pathOf(clang_getIncludedFile(directive.handle())), 1, 1};
    const auto symbol = symbolAt(parsed(), position);
    if (!symbol || !isUsersOwn(*symbol))
        return std::nullopt;
    const Cursor defined(clang_getCursorDefinition(symbol->handle()));
    return (clang_Cursor_isNull(defined.handle()) == 0 ? defined : *symbol).location();
}

std::vector<Occurrence> LanguageService::references(const Position& position) {
    std::vector<Occurrence> found;
    const auto symbol = symbolAt(parsed(), position);
    const Unit& unit = parsed().unit();
    for (const Span& place : symbol ? placesOf(parsed(), *symbol) : std::vector<Span>()) {
        const Location location = unit.locationAt(place.file, place.begin);
        const std::string_view rest =
            unit.textOf(place.file).substr(place.begin + 1 - location.column);
        found.push_back({location, place.begin,
                         std::string(trimmed(rest.substr(0, rest.find_first_of("\r\n"))))});
    }
    return found;
}

Result<std::vector<TextEdit>> LanguageService::rename(const Position& position,
                                                      const std::string& name) {
    const auto symbol = symbolAt(parsed(), position);
    if (!symbol ||
        std::ranges::none_of(parsed().own(),
                             [&](const Cursor& node) {
                                 const Span outer = node.span();
                                 const Span inner = symbol->span();
                                 return node.kind() != CXCursor_MacroExpansion &&
                                        outer.file == inner.file && outer.begin <= inner.begin &&
                                        inner.end <= outer.end;
                             }) ||
        !isUsersOwn(*symbol))
        return failure("only a name that the sources declare can be renamed.");
    if (!isIdentifier(name) || reference::find(name) != nullptr)
        return failure(fmt::format("`{}` {}.", name,
                                   isIdentifier(name) ? "is a word of OpenCL C" : "is not a name"));
    const Unit& unit = parsed().unit();
    std::vector<TextEdit> edits;
    for (const Span& place : placesOf(parsed(), *symbol))
        edits.push_back({place.file, place.begin, symbol->name(), name});
    if (edits.empty())
        return failure("a macro makes that name, so it cannot be renamed.");
    UnsavedFiles after = m_texts.unsaved;
    for (const std::string& file : unit.files())
        after[file] = applyEdits(file, unit.textOf(file), edits).value();
    const Parsed renamed(m_texts.sources, after, m_texts.dialect);
    const auto errorsIn = [](const Parsed& program) {
        return std::ranges::count(program.unit().diagnostics(), Severity::Error,
                                  &Diagnostic::severity);
    };
    Span declared = symbol->spelling();
    declared.begin += (name.size() - symbol->name().size()) *
                      std::ranges::count_if(edits, [&](const TextEdit& edit) {
                          return edit.file == declared.file && edit.offset < declared.begin;
                      });
    const auto same = symbolAt(renamed, {declared.file, declared.begin});
    if (errorsIn(renamed) > errorsIn(parsed()) || !same ||
        placesOf(renamed, *same).size() != edits.size())
        return failure(
            fmt::format("`{}` would clash with another name, or change what a macro means.", name));
    return edits;
}

} // namespace kiln
