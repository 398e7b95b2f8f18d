#include "language/porting.h"

#include "data/text.h"
#include "language/cudaterms.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// As much of CUDA as it takes to parse kernels as C++, so that no toolkit is needed.
std::string cudaPrelude() {
    std::string text = R"(#define __CUDACC__ 1
#define __CUDA_ARCH__ 700
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define NULL 0
#define INFINITY __builtin_inff()
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define UINT_MAX 0xffffffffu
#define M_PI 3.14159265358979323846
typedef unsigned char uchar, uint8_t; typedef unsigned short ushort, uint16_t; typedef unsigned uint, uint32_t;
typedef unsigned long ulong, size_t, uint64_t; typedef signed char int8_t; typedef short int16_t; typedef int int32_t; typedef long int64_t;
struct dim3 { uint x, y, z; };
extern const dim3 threadIdx, blockIdx, blockDim, gridDim;
extern const int warpSize;
int printf(const char*, ...);
template <class T> T __ldg(const T*);
)";
    for (const char* mark : {"global", "device", "host", "shared", "constant"})
        text += fmt::format("#define __{0}__ __attribute__((annotate(\"{0}\")))\n", mark);
    for (const std::string& scalar :
         split("char uchar short ushort int uint long ulong float double", " "))
        text += fmt::format("struct {0}2 {{ {0} x, y; }}; struct {0}3 {{ {0} x, y, z; }}; struct "
                            "{0}4 {{ {0} x, y, z, w; }};\n",
                            scalar);
    for (const cuda::Function& function : cuda::functions()) {
        for (const std::string& type : function.types) {
            const std::string declaration =
                fmt::format("{} {}{};\n", type.substr(0, type.find('(')), function.name,
                            type.substr(type.find('(')));
            text += declaration;
            if (function.name.starts_with("atomic"))
                text += boost::replace_all_copy(declaration, "ulong", "unsigned long long");
        }
    }
    return text;
}

/// The toolkit's and the host's headers are not needed, and would not parse.
std::string withoutSystemHeaders(std::string text) {
    for (std::size_t at = 0; (at = text.find("#include", at)) != std::string::npos; ++at) {
        const std::string_view line = std::string_view(text).substr(at, text.find('\n', at) - at);
        if (line.find('<') != std::string_view::npos ||
            line.find("\"cuda") != std::string_view::npos ||
            line.find("\"device_") != std::string_view::npos)
            text.replace(at, 2, "//");
    }
    return text;
}

Unit parseCuda(const std::string& file, const std::string& text) {
    const std::vector<std::string> arguments{
        "-x",           "c++", "-std=c++17",      "-target",  "x86_64-linux-gnu", "-nostdinc",
        "-fno-builtin", "-w",  "-ferror-limit=0", "-include", cudaPreludeFile};
    return {
        file, arguments, {{file, withoutSystemHeaders(text)}, {cudaPreludeFile, cudaPrelude()}}};
}

} // namespace

Porting::Porting(std::string file, std::string_view text)
    : m_file(std::move(file)),
      m_text(text),
      m_unit(parseCuda(m_file, m_text)),
      m_tokens(m_unit.tokensOf(m_file)) {
    for (const Token& token : m_tokens) {
        if (token.kind == CXToken_Comment && m_text[token.offset] == '#')
            remove(token.offset,
                   std::min(m_text.find_first_of(">\r\n", token.offset) + 1, token.end()),
                   "OpenCL C has all its functions built in, and takes no header of the host's.");
    }
    std::erase_if(m_tokens, [](const Token& token) { return token.kind == CXToken_Comment; });
}

std::size_t Porting::tokenAt(std::size_t offset) const {
    return std::ranges::lower_bound(m_tokens, offset, {}, &Token::offset) - m_tokens.begin();
}

std::size_t Porting::partnerOf(std::size_t token) const {
    const std::string_view opening = word(token);
    const std::string_view closing = opening == "(" ? ")" : opening == "{" ? "}" : ">";
    for (int depth = 0; token + 1 < m_tokens.size(); ++token) {
        depth += word(token) == opening ? 1 : word(token) == closing ? -1 : 0;
        if (depth == 0)
            break;
    }
    return std::min(token, m_tokens.size() - 1);
}

bool Porting::isWritten(const Cursor& node) const {
    const Span whole = node.span();
    const Span start = spanOf(clang_getCursorExtent(node.handle()), clang_getSpellingLocation);
    return whole.file == m_file && whole.begin < whole.end && start.file == m_file &&
           start.begin == whole.begin;
}

bool Porting::isFree(std::size_t begin, std::size_t end) const {
    const auto after = m_taken.upper_bound(begin);
    return (after == m_taken.end() || after->first >= end) &&
           (after == m_taken.begin() || std::prev(after)->second <= begin);
}

void Porting::replace(std::size_t begin, std::size_t end, std::string text,
                      const std::string& reason) {
    if (!isFree(begin, end))
        return;
    freeze(begin, end);
    if (m_text.compare(begin, end - begin, text) == 0)
        return;
    m_edits.push_back({m_file, begin, m_text.substr(begin, end - begin), std::move(text)});
    remark(Severity::Note, begin, reason);
}

void Porting::insert(std::size_t offset, std::string text, const std::string& reason) {
    const auto after = m_taken.lower_bound(offset);
    if (after != m_taken.begin() && std::prev(after)->second > offset)
        return;
    // The names of one declaration share its start.
    if (const TextEdit edit{m_file, offset, "", std::move(text)};
        m_edits.empty() || m_edits.back() != edit || !edit.text.starts_with("__"))
        m_edits.push_back(edit);
    remark(Severity::Note, offset, reason);
}

void Porting::remove(std::size_t begin, std::size_t end, const std::string& reason) {
    end = std::min(m_text.find_first_not_of(" \t", end), m_text.size());
    const std::size_t lineStart = begin == 0 ? 0 : m_text.find_last_not_of(" \t", begin - 1) + 1;
    if ((lineStart == 0 || m_text[lineStart - 1] == '\n') && end < m_text.size() &&
        (m_text[end] == '\n' || m_text[end] == '\r'))
        std::tie(begin, end) =
            std::pair(lineStart, std::min(m_text.find('\n', end), m_text.size() - 1) + 1);
    replace(begin, end, "", reason);
}

void Porting::needs(std::size_t offset, const std::string& definition, const std::string& reason) {
    if (m_definitions.insert(definition).second)
        m_edits.insert(
            m_edits.begin(),
            {m_file, m_text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0, "", definition});
    remark(Severity::Note, offset, reason);
}

void Porting::remark(Severity severity, std::size_t offset, const std::string& message) {
    const std::uint32_t line = m_unit.locationAt(m_file, offset).line;
    if (!message.empty() && m_remarked.emplace(line, message).second)
        m_remarks.push_back({severity, Code::Port, message, {}, {m_file, line, 1}});
}

void Porting::traceBack(Diagnostic& remark) const {
    const std::size_t line = std::clamp<std::size_t>(remark.location.line, 1, m_lineOrigins.size());
    remark.location = {m_file, m_unit.locationAt(m_file, m_lineOrigins[line - 1]).line, 1};
}

void Porting::noteLineOrigins(std::string_view finished) {
    std::ranges::stable_sort(
        m_edits, {}, [](const TextEdit& edit) { return std::pair(edit.offset, edit.old.size()); });
    auto edit = m_edits.begin();
    std::ptrdiff_t growth = 0;
    std::size_t start = 0;
    do {
        const auto unshifted = [&] { return static_cast<std::size_t>(start - growth); };
        for (; edit != m_edits.end() && unshifted() >= edit->offset + edit->text.size(); ++edit)
            growth += std::ssize(edit->text) - std::ssize(edit->old);
        // A line that starts within an edit's text comes from that edit's place.
        m_lineOrigins.push_back(
            std::min(unshifted(), edit != m_edits.end() ? edit->offset : m_text.size()));
        start = finished.find('\n', start) + 1;
    } while (start != 0);
}

Ported Porting::finish() {
    if (m_text.find("\r\n") != std::string::npos) {
        for (TextEdit& edit : m_edits)
            boost::replace_all(edit.text, "\n", "\r\n");
    }
    Ported ported{applyEdits(m_file, m_text, m_edits).value(), m_remarks};
    noteLineOrigins(ported.text);
    return ported;
}

bool isMarked(const Cursor& declaration, std::string_view mark) {
    return std::ranges::any_of(declaration.children(), [&](const Cursor& child) {
        return child.kind() == CXCursor_AnnotateAttr && child.name() == mark;
    });
}

bool looksLikeCuda(std::string_view text) {
    return std::ranges::any_of(std::array{"__global__", "__device__"}, [&](std::string_view mark) {
        for (std::size_t at = 0; (at = text.find(mark, at)) != std::string_view::npos; ++at) {
            const std::string_view before =
                text.substr(0, at).substr(text.substr(0, at).rfind('\n') + 1);
            if (before.find_first_of("/*#") == std::string_view::npos)
                return true;
        }
        return false;
    });
}

Ported portCuda(const std::string& file, std::string_view text) {
    Porting original(file, text);
    portHeaders(original);
    const Ported gathered = original.finish();

    Porting porting(file, gathered.text);
    portDeclarations(porting);
    const PointerSpaces spaces(porting);
    portPointers(porting, spaces);
    portExpressions(porting, spaces);
    portWords(porting);
    Ported ported = porting.finish();

    // Whatever is still not OpenCL C is pointed out, unless its line has been already.
    const std::string result = std::filesystem::path(file).replace_extension(".ported.cl");
    std::set<std::uint32_t> pointedOut;
    for (const Diagnostic& remark : ported.remarks) {
        if (remark.severity == Severity::Error)
            pointedOut.insert(remark.location.line);
    }
    for (Diagnostic problem : analyze({{result}}, {{result, ported.text}}, {}).diagnostics) {
        if (problem.severity != Severity::Error || problem.location.file != result)
            continue;
        porting.traceBack(problem);
        if (pointedOut.insert(problem.location.line).second)
            ported.remarks.push_back({Severity::Error,
                                      Code::Port,
                                      "this is not OpenCL C yet: " + problem.message,
                                      {},
                                      problem.location});
    }
    for (Diagnostic& remark : ported.remarks)
        original.traceBack(remark);
    append(ported.remarks, gathered.remarks);
    std::ranges::stable_sort(ported.remarks, {}, [](const Diagnostic& each) {
        return std::pair(each.location.line, each.severity);
    });
    return ported;
}

} // namespace kiln
