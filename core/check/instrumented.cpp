#include "check/instrumented.h"

#include "check/preprocess.h"
#include "check/rewriter.h"
#include "data/text.h"
#include "language/analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace kiln::check {
namespace {

std::uint32_t originalLine(const Instrumented& program, std::uint32_t offset) {
    return std::prev(std::ranges::upper_bound(program.lines, std::pair(offset, UINT32_MAX)))
        ->second;
}

/// The bits that the largest launch needs for a work-item; a local id takes up to one too many.
std::uint32_t itemBitsFor(const Plan& plan) {
    std::uint32_t bits = Instrumented().itemBits;
    for (const Launch* launch : plan.steps())
        bits = std::max<std::uint32_t>(bits, std::bit_width(volumeOf(launch->shape.global)) + 1);
    return bits;
}

} // namespace

const syntax::Type& Region::type() const {
    return isArgument && variable->type->inner != nullptr ? *variable->type->inner
                                                          : *variable->type;
}

std::int64_t Region::elementBytes() const {
    return static_cast<std::int64_t>(type().bytes /
                                     std::max<std::uint64_t>(1, volumeOf(type().extents())));
}

std::string Region::nameAt(std::int64_t offset) const {
    Extent lengths = type().extents();
    if (isArgument)
        lengths.insert(lengths.begin(), 0);
    if (lengths.empty())
        return variable->name;
    std::int64_t index = floorDivide(offset, elementBytes());
    std::string indices;
    for (const std::uint64_t length : lengths | std::views::drop(1) | std::views::reverse) {
        const std::int64_t outer = floorDivide(index, static_cast<std::int64_t>(length));
        indices.insert(0, fmt::format("[{}]", index - outer * static_cast<std::int64_t>(length)));
        index = outer;
    }
    return fmt::format("{}[{}]{}", variable->name, index, indices);
}

std::string Region::partAt(std::int64_t offset) const {
    std::string part;
    for (const Component& component :
         type().layout ? type().layout->components() : std::vector<Component>()) {
        if (!component.name.empty() &&
            static_cast<std::int64_t>(component.offset) == offset % elementBytes())
            part = "." + component.name;
    }
    return nameAt(offset) + part;
}

void Counts::add(const Counts& other, std::uint64_t times) {
    loads += other.loads * times;
    globalLoads += other.globalLoads * times;
    stores += other.stores * times;
    globalBytes += other.globalBytes * times;
    localBytes += other.localBytes * times;
    floatOperations += other.floatOperations * times;
    integerOperations += other.integerOperations * times;
}

Location Instrumented::lineAt(std::uint32_t offset) const {
    Diagnostic placed;
    original.locate(originalLine(*this, offset), 1, placed);
    return placed.location;
}

Location Instrumented::locate(const syntax::Node& node) const {
    auto rest = std::views::split(std::string_view(original.text), '\n') |
                std::views::drop(originalLine(*this, node.begin) - 1);
    const std::string_view line(rest.front().begin(), rest.front().end());
    const std::size_t found = line.find(tree->textOf(node));
    Location location = lineAt(node.begin);
    location.column = 1 + (found != std::string_view::npos ? found : line.find_first_not_of(" \t"));
    return location;
}

std::string Instrumented::quote(const syntax::Node& node) const {
    constexpr std::size_t longest = 60;
    const std::string code = fmt::format("{}", fmt::join(split(tree->textOf(node), " \t\n"), " "));
    return code.size() <= longest ? code : code.substr(0, code.rfind(' ', longest)) + " …";
}

const syntax::Function* Instrumented::kernelNamed(std::string_view name) const {
    return findNamed(tree->functions, name);
}

std::uint32_t Instrumented::siteShift() const {
    return itemShift() - std::bit_width(sites.size());
}

bool hasCompanion(const syntax::Type& type) {
    using enum syntax::Type::Kind;
    return type.kind == Pointer || type.kind == Image || type.kind == Sampler;
}

tl::expected<std::shared_ptr<const Instrumented>, Diagnostic>
instrument(const Plan& plan, const Device& device, Probes probes) {
    auto program = std::make_shared<Instrumented>(Instrumented{probes, plan.programs.front()});
    const auto refuse = [](std::string_view reason, Location location = {}) {
        return tl::unexpected(notChecked("the program", reason, std::move(location)));
    };
    if (!program->original.binary.empty())
        return refuse("the device runs a binary in place of the source");
    program->itemBits = itemBitsFor(plan);
    if (program->itemBits > 32)
        return refuse("a launch has 2^31 work-items or more");
    const std::vector<std::string> arguments =
        clangArguments(device.dialect, split(program->original.options, " "));
    auto expanded = preprocess(program->original, arguments);
    if (!expanded)
        return refuse(expanded.error());
    for (std::uint32_t offset = 0; const std::uint32_t origin : expanded->origins) {
        program->lines.emplace_back(offset, origin);
        offset = expanded->text.find('\n', offset) + 1;
    }
    auto tree = syntax::parse(std::move(expanded->text), arguments);
    if (!tree) {
        const std::size_t line = tree.error().line;
        return refuse(tree.error().reason, line == 0 || line > program->lines.size()
                                               ? Location()
                                               : program->lineAt(program->lines[line - 1].first));
    }
    program->tree = std::move(*tree);
    for (const Launch* launch : plan.steps()) {
        if (program->kernelNamed(launch->kernel) == nullptr)
            return refuse(fmt::format("clang does not see the kernel `{}`", launch->kernel));
    }
    if (const auto obstacle = Rewriter(*program, plan, device).rewrite())
        return refuse(obstacle->reason, program->locate(*obstacle->node));
    return program;
}

Diagnostic notChecked(std::string_view what, std::string_view reason, Location location) {
    return {Severity::Warning,
            Code::Unchecked,
            fmt::format("{} is not checked: {}{}", what, reason, reason.ends_with('.') ? "" : "."),
            {},
            std::move(location)};
}

} // namespace kiln::check
