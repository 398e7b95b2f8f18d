#include "language/service.h"

#include "data/text.h"
#include "language/narrowing.h"
#include "language/reference.h"
#include "language/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

using CompletionKind = Completion::Kind;

std::vector<Completion> snippets() {
    const auto snippet = [](const char* name, const char* detail, const char* body) {
        return Completion{name, CompletionKind::Snippet, detail, "", body};
    };
    return {snippet("kernel", "a kernel with a guard",
                    "__kernel void ${name}(__global const float* input, __global float* output, "
                    "const int n) {\n"
                    "    const int i = get_global_id(0);\n    if (i >= n)\n        return;\n    "
                    "output[i] = input[i];\n}"),
            snippet("guard", "this work-item's index, and a guard",
                    "const int i = get_global_id(0);\nif (i >= ${n})\n    return;"),
            snippet("guard2d", "a column and a row, and a guard",
                    "const int x = get_global_id(0);\nconst int y = get_global_id(1);\nif (x >= "
                    "${width} || y >= height)\n    return;"),
            snippet("forloop", "a counted loop", "for (int j = 0; j < ${n}; ++j) {\n}"),
            snippet("stride", "a loop that shares elements among all work-items",
                    "for (int i = get_global_id(0); i < ${n}; i += get_global_size(0)) {\n}"),
            snippet("sync", "a barrier for local memory", "barrier(CLK_LOCAL_MEM_FENCE);${}"),
            snippet("reduction", "a sum over a group, in local memory",
                    "for (int active = get_local_size(0) / 2; active > 0; active /= 2) {\n    "
                    "barrier(CLK_LOCAL_MEM_FENCE);\n"
                    "    if (get_local_id(0) < active)\n        scratch[get_local_id(0)] += "
                    "scratch[get_local_id(0) + active];\n}${}"),
            snippet("sampler", "a sampler that clamps to the edge",
                    "__constant sampler_t ${sampler} =\n    CLK_NORMALIZED_COORDS_FALSE | "
                    "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;")};
}

/// What may stand anywhere. Clang leaves out the built-ins, or lists each a hundred times.
const std::vector<Completion>& standardCompletions() {
    static const std::vector<Completion> all = [] {
        std::vector<Completion> made = snippets();
        for (const auto& [name, entry] : reference::entriesByName()) {
            if (entry->isFunction())
                made.push_back(
                    {name, CompletionKind::BuiltIn, entry->signatureOf(name), entry->explanation});
        }
        for (const std::string& word :
             split(vocabulary::keywords() + vocabulary::qualifiers() + " " + vocabulary::types() +
                       " " + vocabulary::constants(),
                   " ")) {
            const reference::Entry* entry = reference::find(word);
            made.push_back(
                {word, CompletionKind::Keyword, "", entry != nullptr ? entry->explanation : ""});
        }
        return made;
    }();
    return all;
}

std::optional<Completion> completionOf(const CXCompletionResult& result) {
    static const std::map<CXCursorKind, CompletionKind> kinds{
        {CXCursor_VarDecl, CompletionKind::Variable},
        {CXCursor_ParmDecl, CompletionKind::Variable},
        {CXCursor_EnumConstantDecl, CompletionKind::Macro},
        {CXCursor_FieldDecl, CompletionKind::Field},
        {CXCursor_FunctionDecl, CompletionKind::Function},
        {CXCursor_TypedefDecl, CompletionKind::Type},
        {CXCursor_StructDecl, CompletionKind::Type}};
    if (!kinds.contains(result.CursorKind))
        return std::nullopt;
    Completion made{.kind = kinds.at(result.CursorKind)};
    for (unsigned chunk = 0; chunk < clang_getNumCompletionChunks(result.CompletionString);
         ++chunk) {
        const CXCompletionChunkKind kind =
            clang_getCompletionChunkKind(result.CompletionString, chunk);
        const std::string text =
            withoutPrivate(take(clang_getCompletionChunkText(result.CompletionString, chunk)));
        made.name = kind == CXCompletionChunk_TypedText ? text : made.name;
        if (kind != CXCompletionChunk_TypedText || made.kind == CompletionKind::Function)
            made.detail += kind == CXCompletionChunk_ResultType ? text + " " : text;
    }
    return made;
}

/// Those of the last statement, innermost first: the offset of each, and the commas after it.
std::vector<std::pair<std::size_t, std::size_t>> openParenthesesIn(std::string_view text) {
    std::vector<std::pair<std::size_t, std::size_t>> open;
    for (std::size_t at = text.find_last_of(";{}") + 1; at < text.size(); ++at) {
        if (text[at] == '(')
            open.emplace_back(at, 0);
        else if (text[at] == ')' && !open.empty())
            open.pop_back();
        else if (text[at] == ',' && !open.empty())
            ++open.back().second;
    }
    std::ranges::reverse(open);
    return open;
}

bool followsDot(std::string_view before) {
    return before.ends_with('.') || before.ends_with("->");
}

std::vector<Completion> swizzlesOf(CXType vector) {
    const auto lanes = static_cast<std::size_t>(clang_getNumElements(vector));
    const std::string scalar = typeNameOf(clang_getElementType(vector));
    std::vector<Completion> found;
    const auto add = [&](const std::string& name, std::size_t count, const char* explanation) {
        found.push_back({name, CompletionKind::Field,
                         count == 1 ? scalar : scalar + std::to_string(count), explanation});
    };
    for (std::size_t lane = 0; lanes <= 4 && lane < lanes; ++lane)
        add(std::string(1, "xyzw"[lane]), 1,
            "One lane. Letters can be joined in any order, as in .wzyx or .xx.");
    for (std::size_t count = 2; lanes <= 4 && count <= lanes; ++count)
        add(std::string("xyzw", count), count, "Several lanes, as a vector.");
    for (std::size_t lane = 0; lane < lanes; ++lane)
        add(fmt::format("s{:x}", lane), 1,
            "One lane, by its number. Digits can be joined, as in .s3210.");
    for (const auto& [name, explanation] : {std::pair("lo", "The lower half."),
                                            {"hi", "The upper half."},
                                            {"even", "Lanes 0, 2 and so on."},
                                            {"odd", "Lanes 1, 3 and so on."}})
        add(name, (lanes + 1) / 2, explanation);
    return found;
}

std::vector<Completion> fieldCompletionsOf(CXType record) {
    std::vector<Completion> found;
    for (const Cursor& field : fieldsOf(record)) {
        // Clang names a struct that has no name by its place.
        const std::string type = typeNameOf(clang_getCursorType(field.handle()));
        if (clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(field.type())) != 0)
            std::ranges::move(fieldCompletionsOf(field.type()), std::back_inserter(found));
        else
            found.push_back(
                {field.name(), CompletionKind::Field, type.substr(0, type.find(" (unnamed"))});
    }
    return found;
}

/// Clang completes no swizzle, so this parses the text with one in place, and asks for its operand.
/// That answers for a struct too, without a second parse.
std::vector<Completion> membersBefore(const Position& wordStart, const SourceSet& sources,
                                      UnsavedFiles texts, const Dialect& dialect) {
    std::string& text = texts.at(wordStart.file);
    std::size_t end = wordStart.offset;
    while (end < text.size() && isIdentifierLetter(text[end]))
        ++end;
    text.replace(wordStart.offset, end - wordStart.offset, "s0");
    if (const std::size_t next = text.find_first_not_of(" \t", wordStart.offset + 2);
        next == std::string::npos || text[next] == '\n' || text[next] == '\r')
        text.insert(wordStart.offset + 2, ";");
    const Parsed trial(sources, texts, dialect);
    const Cursor access = trial.unit().cursorAt(wordStart.file, wordStart.offset);
    const std::vector<Cursor> operands = access.operands();
    if (operands.empty() || access.span().end != wordStart.offset + 2)
        return {};
    Cursor operand = operands.front();
    while (operand.span().end > wordStart.offset && !operand.operands().empty())
        operand = operand.operands().front();
    const CXType owner = operand.type().kind == CXType_Pointer
                             ? clang_getPointeeType(operand.type())
                             : operand.type();
    return owner.kind == CXType_ExtVector ? swizzlesOf(owner) : fieldCompletionsOf(owner);
}

} // namespace

std::vector<Completion> LanguageService::complete(const Position& wordStart) {
    const std::string_view before =
        std::string_view(m_texts.unsaved.at(wordStart.file)).substr(0, wordStart.offset);
    const bool member = followsDot(before);
    const Parsed& earlier = parsed(false);
    UnsavedFiles texts = m_texts.unsaved;
    texts[wordStart.file] =
        Narrowing(earlier, wordStart.file, texts[wordStart.file], wordStart.offset).text();
    std::vector<Completion> found =
        member ? membersBefore(wordStart, earlier.sources(), texts, m_texts.dialect)
               : std::vector<Completion>();
    if (!found.empty())
        return found;
    for (const Cursor& node : member ? std::vector<Cursor>() : earlier.own()) {
        if (node.kind() == CXCursor_MacroDefinition)
            found.push_back({node.name(), CompletionKind::Macro, "macro"});
    }
    for (const Macro& macro : member ? std::vector<Macro>() : earlier.sources().macros)
        found.push_back({macro.name, CompletionKind::Macro, macro.value});
    const auto line = static_cast<unsigned>(1 + std::ranges::count(before, '\n'));
    earlier.unit().complete(
        {wordStart.file, line, static_cast<unsigned>(before.size() - before.rfind('\n'))}, texts,
        [&](const CXCompletionResult& result) {
            const auto made = completionOf(result);
            // The standard header has names of its own, which the user's files never spell.
            if (made && reference::find(made->name) == nullptr &&
                (made->kind <= CompletionKind::Function ||
                 std::ranges::any_of(
                     m_texts.unsaved,
                     [&](const auto& file) { return containsWord(file.second, made->name); }) ||
                 std::ranges::count(earlier.own(), made->name, &Cursor::name) > 0))
                found.push_back(*made);
        });
    if (member)
        return found;
    std::ranges::stable_sort(found, {}, &Completion::kind);
    std::ranges::copy(standardCompletions(), std::back_inserter(found));
    return found;
}

std::optional<CallHelp> LanguageService::helpWithCall(const Position& position) {
    const std::string_view text = m_texts.unsaved.at(position.file);
    for (const auto& [at, commas] : openParenthesesIn(text.substr(0, position.offset))) {
        const std::size_t end = text.substr(0, at).find_last_not_of(" \t") + 1;
        std::size_t start = end;
        while (start > 0 && isIdentifierLetter(text[start - 1]))
            --start;
        const std::string name(text.substr(start, end - start));
        const reference::Entry* builtIn = reference::find(name);
        std::string signature =
            builtIn != nullptr && builtIn->isFunction() ? builtIn->signatureOf(name) : "";
        for (const Cursor& node :
             signature.empty() && isIdentifier(name) ? parsed().own() : std::vector<Cursor>()) {
            if (node.kind() == CXCursor_FunctionDecl && node.name() == name &&
                node.spelling().begin != start)
                signature = node.declaration();
        }
        const std::size_t opening = signature.find('(');
        if (opening == std::string::npos)
            continue;
        CallHelp help{start,
                      signature.substr(0, opening + 1),
                      {},
                      commas,
                      builtIn != nullptr ? builtIn->explanation : ""};
        for (const std::string& parameter :
             split(signature.substr(opening + 1, signature.size() - opening - 2), ","))
            help.parameters.emplace_back(trimmed(parameter));
        return help;
    }
    return std::nullopt;
}

std::vector<const Completion*> matching(std::span<const Completion> all, std::string_view typed,
                                        std::size_t most) {
    std::vector<std::tuple<int, bool, std::size_t, const Completion*>> ranked;
    for (const Completion& each : all) {
        const std::string_view bare = std::string_view(each.name).substr(
            typed.starts_with('_') ? 0
                                   : std::min(each.name.find_first_not_of('_'), each.name.size()));
        const bool standard = each.kind >= CompletionKind::Snippet;
        if (const auto rank = rankOfMatch(bare, typed, true))
            ranked.emplace_back(each.name == typed ? -1 : *rank, standard,
                                standard ? each.name.size() : 0, &each);
    }
    std::ranges::sort(ranked);
    std::vector<const Completion*> best;
    for (std::size_t index = 0; index < std::min(most, ranked.size()); ++index)
        best.push_back(std::get<const Completion*>(ranked[index]));
    return best;
}

} // namespace kiln
