#include "workflow/correction.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

/// An index far beyond a guess is a fault of the kernel, or of its made-up data.
constexpr std::uint64_t mostGrowth = 1024;
constexpr std::uint64_t mostBytes = std::uint64_t{256} << 20;

class Corrector {
public:
    explicit Corrector(Setup& setup) : m_setup(setup) {}

    bool correct(const check::Shortfall& shortfall) {
        const KernelArgument& parameter =
            findNamed(m_setup.analysis.kernels, shortfall.kernel)->arguments[shortfall.argument];
        const std::vector<const Launch*> steps = m_setup.plan.steps();
        const Launch& launch = **std::ranges::find(steps, shortfall.kernel, &Launch::kernel);
        const Argument& argument = launch.arguments[shortfall.argument];
        if (const auto* given = std::get_if<BufferArgument>(&argument)) {
            const Buffer& buffer = m_setup.plan.buffers[given->buffer];
            const auto elements = raise(buffer.origin / "shape", buffer.name, buffer.bytes(),
                                        buffer.type.size, shortfall);
            if (elements)
                m_setup.project.buffers[given->buffer].shape = {*elements};
            return elements.has_value();
        }
        const auto* local = std::get_if<LocalArgument>(&argument);
        const auto elements =
            local == nullptr
                ? std::nullopt
                : raise(launch.origin / "args" / parameter.name, parameter.name, local->bytes,
                        parameter.type ? parameter.type->size : 1, shortfall);
        forEachLaunch(m_setup.project.steps, [&](LaunchStep& step, const FieldPath& path) {
            if (elements && path == launch.origin)
                findNamed(step.arguments, parameter.name)->value = LocalCount{*elements};
        });
        return elements.has_value();
    }

private:
    /// The new length, if the field is a guess that can be raised.
    std::optional<Expression> raise(const FieldPath& field, const std::string& name,
                                    std::uint64_t bytes, std::uint64_t elementBytes,
                                    const check::Shortfall& shortfall) {
        const auto guess = std::ranges::find(m_setup.guesses, field, &Remarks::value_type::first);
        if (guess == m_setup.guesses.end() || shortfall.bytesNeeded <= bytes ||
            shortfall.bytesNeeded >
                std::min(mostBytes, std::max<std::uint64_t>(bytes, 1024) * mostGrowth))
            return std::nullopt;
        const std::uint64_t elements = roundUp(shortfall.bytesNeeded, elementBytes) / elementBytes;
        guess->second = "reaches the largest index that the check saw";
        std::erase_if(m_setup.problems,
                      [&](const Diagnostic& earlier) { return earlier.field == field; });
        m_setup.problems.push_back({Severity::Note, Code::Guess,
                                    fmt::format("the guess for `{0}` was {1}, but the kernel goes "
                                                "up to {0}[{2}] here, so it now has {3}. "
                                                "If the kernel should not, this index is wrong.",
                                                name, counted(bytes / elementBytes, "element"),
                                                elements - 1, formatCount(elements)),
                                    field, shortfall.location});
        return Expression{std::to_string(elements)};
    }

    Setup& m_setup;
};

} // namespace

std::shared_ptr<const Setup> correctGuesses(const Setup& setup,
                                            std::span<const check::Shortfall> shortfalls,
                                            const Device& device) {
    if (shortfalls.empty() || setup.guesses.empty())
        return nullptr;
    auto better = std::make_shared<Setup>(setup);
    bool changed = false;
    for (const check::Shortfall& shortfall : shortfalls)
        changed = Corrector(*better).correct(shortfall) || changed;
    Planned planned = makePlan(better->project, better->analysis, better->projectFile.parent_path(),
                               {{&device, 1}, &device});
    better->plan = std::move(planned.plan);
    return changed && !hasErrors(planned.problems) ? better : nullptr;
}

} // namespace kiln
