#include "check/preprocess.h"

#include "data/text.h"
#include "worker/client/process.h"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <ranges>

namespace kiln::check {
namespace {

constexpr std::size_t largestText = std::size_t{16} << 20;
constexpr std::chrono::seconds patience(20);

template <class Visit>
void forEachLine(std::string_view text, Visit visit) {
    for (const auto line : std::views::split(text, '\n'))
        visit(std::string_view(line.begin(), line.end()));
}

/// What follows the `#` of a directive; empty for other lines.
std::string_view directiveIn(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('#') ? trimmed(line.substr(1)) : std::string_view();
}

bool isLineMarker(std::string_view directive) {
    return !directive.empty() && std::isdigit(static_cast<unsigned char>(directive.front())) != 0;
}

std::string inputFor(const ProgramSource& program) {
    std::string input;
    for (const std::string& name : split(
             "LOCAL_MEM_FENCE GLOBAL_MEM_FENCE IMAGE_MEM_FENCE ADDRESS_NONE ADDRESS_CLAMP_TO_EDGE "
             "ADDRESS_CLAMP ADDRESS_REPEAT ADDRESS_MIRRORED_REPEAT NORMALIZED_COORDS_FALSE "
             "NORMALIZED_COORDS_TRUE FILTER_NEAREST FILTER_LINEAR",
             " "))
        input += fmt::format("#undef CLK_{0}\n#define CLK_{0} CLK_{0}\n", name);
    input += "#line 1 \"program\"\n";
    // The user's own `#line` would lead findings astray.
    forEachLine(program.text, [&](std::string_view line) {
        const std::string_view directive = directiveIn(line);
        input += directive.starts_with("line ") || isLineMarker(directive) ? "" : line;
        input += '\n';
    });
    return input;
}

Result<std::string> runClang(std::string_view input, std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"-w", "-E", "-"});
    const auto clang =
        runToEnd(KILN_CLANG_PROGRAM, std::move(arguments), input, {patience, largestText});
    if (!clang)
        return failure("clang is to expand its macros, but " +
                       clang.error().diagnostics.front().message);
    if (!clang->errors.empty())
        return failure("clang says: " + split(clang->errors, "\n").front());
    return clang->output;
}

} // namespace

Result<Preprocessed> preprocess(const ProgramSource& program,
                                std::vector<std::string> clangArguments) {
    return runClang(inputFor(program), std::move(clangArguments))
        .map([](const std::string& output) {
            Preprocessed result;
            bool inProgram = false;
            std::uint32_t number = 0;
            forEachLine(output, [&](std::string_view line) {
                const std::string_view directive = directiveIn(line);
                if (isLineMarker(directive)) {
                    std::from_chars(directive.begin(), directive.end(), number);
                    inProgram = directive.find("\"program\"") != std::string_view::npos;
                    return;
                }
                // Other pragmas only give hints, and may name macros that are gone by now.
                if (inProgram && (directive.empty() || directive.starts_with("pragma OPENCL") ||
                                  directive.starts_with("pragma pack"))) {
                    result.text.append(line).push_back('\n');
                    result.origins.push_back(number);
                }
                ++number;
            });
            return result;
        });
}

} // namespace kiln::check
