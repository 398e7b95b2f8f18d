#include "language/porting.h"

#include <fmt/core.h>

#include <algorithm>

// A CUDA file's headers are mostly the host's. The port takes from them only what its kernels use.
namespace kiln {
namespace {

bool isDeviceCode(const Cursor& node) {
    return isMarked(node, "global") || isMarked(node, "device") || isMarked(node, "constant");
}

/// What stands at file scope in the user's files, with the contents of `extern "C"`.
void addDefinitions(const Cursor& scope, std::vector<Cursor>& found) {
    for (const Cursor& node : scope.children()) {
        if (node.kind() == CXCursor_LinkageSpec)
            addDefinitions(node, found);
        else if ((node.kind() == CXCursor_MacroDefinition ||
                  clang_isDeclaration(node.kind()) != 0) &&
                 !node.span().file.empty() && node.span().file != cudaPreludeFile)
            found.push_back(node);
    }
}

/// For each header, the offset in the main file of the directive that leads to it.
std::map<std::string, std::size_t> entrancesOf(const Unit& unit) {
    using Entrances = std::map<std::string, std::size_t>;
    Entrances entrances;
    clang_getInclusions(
        unit.get(),
        [](CXFile file, CXSourceLocation* stack, unsigned depth, CXClientData found) {
            unsigned offset = 0;
            if (depth > 0)
                clang_getFileLocation(stack[depth - 1], nullptr, nullptr, nullptr, &offset);
            static_cast<Entrances*>(found)->emplace(pathOf(file), offset);
        },
        &entrances);
    return entrances;
}

class Needs {
public:
    explicit Needs(const Porting& porting) : m_unit(porting.unit()) {
        addDefinitions(m_unit.root(), m_all);
        for (const Cursor& node : m_all) {
            m_atFileScope.insert(node.identity());
            if (node.kind() != CXCursor_FunctionDecl || isMarked(node, "device"))
                m_byName.emplace(node.name(), node);
            for (const Cursor& member :
                 node.kind() == CXCursor_EnumDecl ? node.children() : std::vector<Cursor>())
                m_byName.emplace(member.name(), node);
        }
        for (const Cursor& node : m_all) {
            if (node.span().file == porting.file() && isDeviceCode(node))
                take(node);
        }
        for (std::size_t token = 1; token < porting.tokens().size(); ++token) {
            const std::size_t start = porting.tokens()[token].offset;
            if (porting.word(token - 1) == "#" &&
                (porting.word(token).starts_with("if") || porting.word(token) == "elif"))
                follow({porting.file(), start, porting.text().find('\n', start)}, true);
        }
    }

    /// Macros first, and each kind in order.
    [[nodiscard]] std::vector<Cursor> taken() const {
        std::vector<Cursor> found = m_all;
        std::erase_if(found,
                      [this](const Cursor& node) { return !m_taken.contains(node.identity()); });
        std::ranges::stable_partition(
            found, [](const Cursor& node) { return node.kind() == CXCursor_MacroDefinition; });
        return found;
    }

private:
    void take(const Cursor& node) {
        if (!m_taken.insert(node.identity()).second)
            return;
        follow(node.span(), false);
        // A variable of the host's may share its name with a kernel's own.
        node.forEachBelow([this](const Cursor& use) {
            if (const Cursor used = use.referenced(); use.kind() == CXCursor_DeclRefExpr &&
                                                      used.kind() == CXCursor_VarDecl &&
                                                      m_atFileScope.contains(used.identity()))
                take(used);
        });
    }

    void follow(const Span& span, bool onlyMacros) {
        auto [known, fresh] = m_tokens.try_emplace(span.file);
        if (fresh)
            known->second = m_unit.tokensOf(span.file);
        const std::vector<Token>& tokens = known->second;
        for (auto token = std::ranges::lower_bound(tokens, span.begin, {}, &Token::offset);
             token != tokens.end() && token->offset < span.end; ++token) {
            for (auto [each, end] = m_byName.equal_range(token->text); each != end; ++each) {
                if (const CXCursorKind kind = each->second.kind();
                    kind == CXCursor_MacroDefinition || (!onlyMacros && kind != CXCursor_VarDecl))
                    take(each->second);
            }
        }
    }

    const Unit& m_unit;
    std::vector<Cursor> m_all;
    std::set<const void*> m_atFileScope;
    std::multimap<std::string, Cursor, std::less<>> m_byName;
    std::map<std::string, std::vector<Token>> m_tokens;
    std::set<const void*> m_taken;
};

std::string copyOf(const Unit& unit, const Cursor& node, std::span<const Cursor> others) {
    const Span span = node.span();
    std::string text(unit.textOf(span));
    std::erase(text, '\r');
    if (node.kind() == CXCursor_MacroDefinition)
        return fmt::format("#define {}\n", text);
    // A struct may stand inside its typedef.
    if (std::ranges::any_of(others, [&](const Cursor& other) {
            const Span outer = other.span();
            return outer.file == span.file && outer.begin <= span.begin && span.end < outer.end;
        }))
        return "";
    return text + (node.kind() == CXCursor_FunctionDecl && text.ends_with('}') ? "\n" : ";\n");
}

} // namespace

std::vector<Cursor> neededByKernels(const Porting& porting) {
    return Needs(porting).taken();
}

void portHeaders(Porting& porting) {
    const std::vector<Cursor> needed = neededByKernels(porting);
    const auto entrances = entrancesOf(porting.unit());
    for (const Cursor& directive : porting.unit().root().children()) {
        const Span span = directive.span();
        if (directive.kind() != CXCursor_InclusionDirective || span.file != porting.file())
            continue;
        std::string copies;
        for (const Cursor& node : needed) {
            if (const auto entrance = entrances.find(node.span().file);
                entrance != entrances.end() && entrance->first != porting.file() &&
                span.begin <= entrance->second && entrance->second <= span.end)
                copies += copyOf(porting.unit(), node, needed);
        }
        if (clang_getIncludedFile(directive.handle()) == nullptr)
            porting.remark(Severity::Warning, span.begin,
                           fmt::format("{} was not found, and is left out.", directive.name()));
        if (copies.empty())
            porting.remove(span.begin, span.end,
                           clang_getIncludedFile(directive.handle()) == nullptr
                               ? ""
                               : "the kernels use nothing of this header.");
        else
            porting.replace(
                span.begin, span.end,
                fmt::format("// From {}\n{}", directive.name(),
                            copies.substr(0, copies.size() - 1)),
                "what the kernels use of this header is copied here, without the host's part.");
    }
}

} // namespace kiln
