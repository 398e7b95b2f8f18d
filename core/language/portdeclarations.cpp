#include "language/porting.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

// What stands at file scope, and shared memory.
namespace kiln {
namespace {

/// With its semicolon, and the qualifiers that clang's extent leaves out.
Span wholeOf(const Porting& porting, const Cursor& node) {
    Span span = node.span();
    std::size_t first = porting.tokenAt(span.begin);
    while (first > 0 && porting.word(first - 1).starts_with("__") &&
           porting.word(first - 1).ends_with("__"))
        --first;
    span.begin = std::min(
        span.begin, first < porting.tokens().size() ? porting.tokens()[first].offset : span.begin);
    std::size_t last = porting.tokenAt(span.end);
    const bool hasBody = porting.word(last - 1) == "}" && node.kind() != CXCursor_VarDecl &&
                         node.kind() != CXCursor_StructDecl;
    // Further names may follow, and what clang has given up on.
    while (!hasBody && last + 1 < porting.tokens().size() && porting.word(last) != ";" &&
           porting.word(last) != "{" && porting.word(last) != "#")
        ++last;
    if (porting.word(last) == ";" || (!hasBody && porting.word(last) == "{"))
        span.end =
            porting.tokens()[porting.word(last) == "{" ? porting.partnerOf(last) : last].end();
    return span;
}

void switchOff(Porting& porting, const Cursor& node, Severity severity, std::string_view what,
               const std::string& reason) {
    const Span span = wholeOf(porting, node);
    if (!porting.isFree(span.begin, span.end))
        return;
    const bool startsLine = span.begin == 0 || porting.text()[span.begin - 1] == '\n';
    const bool endsLine = span.end == porting.text().size() || porting.text()[span.end] == '\n' ||
                          porting.text()[span.end] == '\r';
    porting.insert(span.begin, fmt::format("{}#if 0 // {}\n", startsLine ? "" : "\n", what), "");
    porting.insert(span.end, endsLine ? "\n#endif" : "\n#endif\n", "");
    porting.freeze(span.begin, span.end);
    porting.remark(severity, span.begin, reason);
    const std::string_view rest = porting.text().substr(span.end);
    for (std::size_t at = porting.tokenAt(span.begin); at < porting.tokenAt(span.end); ++at) {
        if (porting.word(at) == "#" &&
            (porting.word(at + 1) == "define" || porting.word(at + 1) == "undef") &&
            containsWord(rest, porting.word(at + 2)) && looksLikeCuda(rest))
            porting.remark(
                Severity::Error, porting.tokens()[at].offset,
                fmt::format(
                    "this change to `{}` is switched off with the code around it. Move it out.",
                    porting.word(at + 2)));
    }
}

/// Whether `cudaMemcpyToSymbol` or one of its kin is given the variable.
bool isSetByHost(const Porting& porting, const std::string& name) {
    for (std::size_t at = 0; at < porting.tokens().size(); ++at) {
        if (porting.word(at).find("Symbol") != std::string_view::npos &&
            porting.word(at + 1) == "(" &&
            std::ranges::any_of(
                std::views::iota(at, porting.partnerOf(at + 1)),
                [&](std::size_t each) { return containsWord(porting.word(each), name); }))
            return true;
    }
    return false;
}

/// `extern __shared__ float s[];` becomes a last argument.
void portDynamicMemory(Porting& porting, const Cursor& function) {
    std::vector<Cursor> arrays;
    function.forEachBelow([&](const Cursor& node) {
        if (node.kind() == CXCursor_VarDecl &&
            clang_Cursor_getStorageClass(node.handle()) == CX_SC_Extern && isMarked(node, "shared"))
            arrays.push_back(node);
    });
    for (const Cursor& array : arrays) {
        const Span span = wholeOf(porting, array);
        if (arrays.size() > 1 || !isMarked(function, "global") || !porting.isWritten(array)) {
            porting.freeze(span.begin, span.end);
            porting.remark(Severity::Error, span.begin,
                           "dynamic shared memory becomes one `__local` pointer argument of the "
                           "kernel. Add it, and derive this from it.");
            continue;
        }
        const std::size_t opening = porting.tokenAt(function.spelling().end);
        const std::size_t closing = porting.partnerOf(opening);
        std::string element =
            take(clang_getTypeSpelling(clang_getElementType(clang_getCursorType(array.handle()))));
        if (const std::size_t wide = element.find("long long"); wide != std::string::npos)
            element.erase(wide, std::string_view("long ").size());
        const std::string reason = fmt::format("dynamic shared memory is a `__local` argument. "
                                               "Give `{}` its number of elements in the launch.",
                                               array.name());
        if (function.arguments().empty() && closing > opening + 1)
            porting.replace(porting.tokens()[opening + 1], "", "");
        porting.insert(porting.tokens()[closing].offset,
                       fmt::format("{}__local {}* {}", function.arguments().empty() ? "" : ", ",
                                   element, array.name()),
                       "");
        porting.remove(span.begin, span.end, reason);
    }
}

void portFunction(Porting& porting, const Cursor& function) {
    const bool kernel = isMarked(function, "global");
    if (!kernel && !isMarked(function, "device"))
        return switchOff(
            porting, function, Severity::Warning, "Host code",
            fmt::format("`{}` is host code, and is switched off. The launch takes its place.",
                        function.name()));
    porting.declarations.push_back(function);
    bool isStatic = false;
    for (std::size_t token = porting.tokenAt(wholeOf(porting, function).begin);
         token < porting.tokenAt(function.spelling().begin); ++token) {
        const Token& word = porting.tokens()[token];
        if (word.text != "static" && word.text != "inline" && word.text != "__inline__" &&
            word.text != "__forceinline__")
            continue;
        if (kernel || (isStatic && word.text == "static"))
            porting.remove(word.offset, word.end(),
                           kernel ? "a kernel is neither static nor inline." : "");
        else
            porting.replace(word,
                            word.text == "static" ? "static"
                            : isStatic            ? "inline"
                                                  : "static inline",
                            "plain `inline` may not link in OpenCL C.");
        isStatic = true;
    }
    portDynamicMemory(porting, function);
}

void portVariable(Porting& porting, const Cursor& variable) {
    const Span span = wholeOf(porting, variable);
    const bool initialised =
        clang_Cursor_isNull(clang_Cursor_getVarDeclInitializer(variable.handle())) == 0;
    const bool onDevice = isMarked(variable, "constant") || isMarked(variable, "device") ||
                          isMarked(variable, "shared");
    CXType type = variable.type();
    const bool fixed = clang_isConstQualifiedType(type) != 0 ||
                       (isMarked(variable, "constant") && !isSetByHost(porting, variable.name()));
    while (isArray(type))
        type = clang_getCanonicalType(clang_getElementType(type));
    if (fixed && initialised && (onDevice || type.kind < CXType_NullPtr)) {
        porting.declarations.push_back(variable);
        if (!isMarked(variable, "constant"))
            porting.insert(span.begin, "__constant ",
                           "a variable outside a function must be `__constant`.");
    } else if (onDevice) {
        switchOff(porting, variable, Severity::Error, "To become an argument",
                  fmt::format("OpenCL C 1.2 has no variable that the host or a kernel sets. Pass "
                              "`{}` as a `{}` pointer argument.",
                              variable.name(),
                              isMarked(variable, "constant") ? "__constant"
                              : isMarked(variable, "shared") ? "__local"
                                                             : "__global"));
    } else {
        switchOff(porting, variable, Severity::Warning, "Host code",
                  fmt::format("`{}` is the host's, and is switched off.", variable.name()));
    }
}

/// Whether it parsed, and has nothing but fields.
bool isPlainType(const Cursor& type) {
    bool plain =
        clang_isInvalidDeclaration(type.handle()) == 0 && type.kind() != CXCursor_ClassDecl;
    type.forEachBelow([&](const Cursor& part) {
        plain = plain && clang_isInvalidDeclaration(part.handle()) == 0 &&
                (part.kind() < CXCursor_CXXMethod || part.kind() > CXCursor_ConversionFunction);
    });
    return plain;
}

void portType(Porting& porting, const Cursor& type, std::span<const Cursor> neighbours) {
    if (std::ranges::any_of(type.children(), [](const Cursor& member) {
            return member.kind() >= CXCursor_CXXMethod &&
                   member.kind() <= CXCursor_ConversionFunction;
        }))
        return switchOff(
            porting, type, Severity::Error, "C++",
            "OpenCL C has no member functions. Write plain functions that take a pointer.");
    porting.declarations.push_back(type);
    const std::size_t keyword = porting.tokenAt(type.span().begin);
    const Span span = wholeOf(porting, type);
    const bool hasTypedef = std::ranges::any_of(neighbours, [&](const Cursor& other) {
        return other.kind() == CXCursor_TypedefDecl && other.name() == type.name();
    });
    if (hasTypedef || porting.word(porting.tokenAt(type.spelling().begin)) != type.name() ||
        clang_isCursorDefinition(type.handle()) == 0)
        return;
    const std::string alias =
        fmt::format("typedef {0} {1} {1};", porting.word(keyword), type.name());
    const std::string reason = "in C, a struct's or an enum's name needs a typedef.";
    if (porting.text()[span.end - 1] == ';')
        porting.insert(span.end, "\n" + alias, reason);
}

void portScope(Porting& porting, const Cursor& scope, std::span<const Cursor> needed) {
    std::vector<Cursor> nodes = scope.children();
    std::erase_if(nodes, [&](const Cursor& node) {
        return clang_isDeclaration(node.kind()) == 0 || node.span().file != porting.file();
    });
    // A typedef comes after the struct that stands inside it.
    for (const Cursor& node : std::views::reverse(nodes)) {
        const bool isType = node.kind() == CXCursor_TypedefDecl ||
                            node.kind() == CXCursor_StructDecl || node.kind() == CXCursor_ClassDecl;
        if (isType && !isPlainType(node) &&
            std::ranges::count(needed, node.identity(), &Cursor::identity) == 0)
            switchOff(porting, node, Severity::Warning, "Host code",
                      "only the host uses this type, so it is switched off.");
    }
    for (const Cursor& node : nodes) {
        if (const Span span = node.span(); !porting.isFree(span.begin, span.end))
            continue;
        const std::string_view text = porting.unit().textOf(wholeOf(porting, node));
        const bool forDevice = containsWord(text, "__global__") || containsWord(text, "__device__");
        switch (node.kind()) {
        case CXCursor_FunctionDecl:
            portFunction(porting, node);
            break;
        case CXCursor_VarDecl:
            portVariable(porting, node);
            break;
        case CXCursor_StructDecl:
        case CXCursor_UnionDecl:
        case CXCursor_EnumDecl:
            portType(porting, node, nodes);
            break;
        case CXCursor_TypedefDecl:
            porting.declarations.push_back(node);
            break;
        case CXCursor_LinkageSpec:
            portScope(porting, node, needed);
            break;
        default:
            if (forDevice &&
                (node.kind() == CXCursor_FunctionTemplate || node.kind() == CXCursor_ClassTemplate))
                switchOff(porting, node, Severity::Error, "A template",
                          fmt::format("OpenCL C has no templates. Write `{}` for one type, with "
                                      "macros for its parameters, and port it again.",
                                      node.name()));
            else if (forDevice)
                switchOff(porting, node, Severity::Error, "C++",
                          "this is C++, which OpenCL C is not.");
            else if (node.span().end > node.span().begin + 1)
                switchOff(porting, node, Severity::Warning, "Host code",
                          "this is C++ for the host, and is switched off.");
        }
    }
}

} // namespace

void portDeclarations(Porting& porting) {
    portScope(porting, porting.unit().root(), neededByKernels(porting));
    // Clang drops what it cannot make sense of, and nothing that it has dropped can be ported.
    for (const Diagnostic& problem : porting.unit().diagnostics()) {
        const std::size_t offset = porting.unit().offsetAt(problem.location);
        if (problem.location.file == porting.file() &&
            std::ranges::any_of(porting.declarations,
                                [&](const Cursor& node) {
                                    return node.span().begin <= offset && offset < node.span().end;
                                }) &&
            problem.message.find("undeclared identifier") == std::string::npos)
            porting.remark(Severity::Warning, offset,
                           fmt::format("check this line, which could not be read as CUDA: {}.",
                                       problem.message));
    }
}

} // namespace kiln
