#include "workflow/verdict.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

std::string describeComparison(const Plan& plan, const Expectation& expectation,
                               const Comparison& comparison) {
    const Buffer& buffer = plan.buffers[expectation.buffer];
    const auto compared = std::ranges::find_if(
        expectation.tolerances, [](const auto& tolerance) { return tolerance.has_value(); });
    const std::string within = describe(compared->value_or(Tolerance()));
    if (!comparison.first)
        return fmt::format("all {} match{} {}", counted(buffer.elements(), "element"),
                           buffer.elements() == 1 ? "es" : "", within);
    const Mismatch& first = *comparison.first;
    if (expectation.sum) {
        const std::string got = fmt::format("the sum of {} is {:.9g}", buffer.name,
                                            toDouble(loadNumber(Scalar::Double, first.actual)));
        return comparison.wrongElements == 0
                   ? fmt::format("{}, as expected {}", got, within)
                   : fmt::format("{} but should be {:.9g}", got,
                                 toDouble(loadNumber(Scalar::Double, first.expected)));
    }
    const Component component = buffer.type.components().at(first.component);
    const Bytes poison = poisonOf(DataType::of({component.scalar}));
    const std::string wanted = formatScalar(component.scalar, first.expected);
    std::string text = fmt::format(
        "{}{}{} {} but should be {}; {} of {} {} wrong", buffer.nameOfElement(first.element),
        component.name.empty() ? "" : ".", component.name,
        first.actual == poison ? "was never written"
                               : "is " + formatScalar(component.scalar, first.actual),
        wanted, formatCount(comparison.wrongElements), counted(buffer.elements(), "element"),
        comparison.wrongElements == 1 ? "is" : "are");
    if (comparison.wrongElements > 1 && comparison.unwrittenElements > 0)
        text += fmt::format(", {} never written",
                            comparison.unwrittenElements == comparison.wrongElements
                                ? "all"
                                : formatCount(comparison.unwrittenElements));
    return text;
}

/// An index of local ids has every group write the same elements.
std::string hintAtLocalIds(const Plan& plan, BufferId buffer, const Comparison& comparison) {
    const std::vector<const Launch*> steps = plan.steps();
    const bool oneGroupsWorth = comparison.unwrittenElements > 0 && steps.size() == 1 &&
                                !steps.front()->shape.local.empty() &&
                                steps.front()->shape.local != steps.front()->shape.global &&
                                volumeOf(steps.front()->shape.local) > 1 &&
                                volumeOf(steps.front()->shape.local) ==
                                    plan.buffers[buffer].elements() - comparison.unwrittenElements;
    return oneGroupsWorth ? " As many were written as one group has work-items: should the index "
                            "come from `get_global_id`?"
                          : "";
}

std::string describeOverrun(const Buffer& buffer, const Overrun& overrun) {
    const std::string range =
        overrun.first == overrun.last
            ? fmt::format("{}[{}]", buffer.name, overrun.first)
            : fmt::format("{0}[{1}] to {0}[{2}]", buffer.name, overrun.first, overrun.last);
    return fmt::format("a kernel wrote {}, but `{}` has {}. {}", range, buffer.name,
                       counted(buffer.elements(), "element"),
                       overrun.first < 0
                           ? "Look for an index that goes below 0."
                           : "Guard the store with `if (i < n)`, or make the buffer larger.");
}

void noteUnwritten(const Setup& setup, const Pass& pass, Diagnostics& findings) {
    if (std::ranges::none_of(pass.buffers, &BufferResult::changed)) {
        findings.push_back({Severity::Warning,
                            Code::NothingWritten,
                            "the run changed no buffer. Check the kernel's guards against the "
                            "sizes that it is given.",
                            {},
                            onlyKernel(setup)});
        return;
    }
    for (BufferId id = 0; id < pass.buffers.size(); ++id) {
        const Buffer& buffer = setup.plan.buffers[id];
        const std::uint64_t unwritten =
            pass.buffers[id].summaries.front().unwritten / buffer.type.fields.front().type.lanes;
        const auto verdict = verdictOn(setup.plan, pass, id);
        if (unwritten > 0 && !buffer.type.isStruct() && (!verdict || verdict->right)) {
            findings.push_back(
                {Severity::Note,
                 Code::Unwritten,
                 fmt::format("{} of the {} of `{}` {} never written.", formatCount(unwritten),
                             counted(buffer.elements(), "element"), buffer.name,
                             unwritten == 1 ? "was" : "were"),
                 {},
                 onlyKernel(setup)});
        }
    }
}

std::string_view wordFor(Status status, const Diagnostics& diagnostics) {
    constexpr std::array<std::string_view, 9> words{
        "no device", "invalid set-up", "build failed", "fault", "crashed",
        "timed out", "wrong result",   "stopped",      "ran"};
    constexpr std::array<std::string_view, check::faultCodes.size()> faults{
        "out of bounds", "race", "unwritten memory read", "divergent barrier", "division by zero"};
    for (const Diagnostic& diagnostic : diagnostics) {
        const auto* const code = std::ranges::find(check::faultCodes, diagnostic.code);
        if (status == Status::Fault && diagnostic.severity == Severity::Error &&
            code != check::faultCodes.end())
            return faults.at(code - check::faultCodes.begin());
    }
    return words.at(static_cast<std::size_t>(status));
}

} // namespace

Verdict judgeResults(const Plan& plan, const Pass& pass) {
    Verdict verdict{pass.reports.empty() ? Status::Ok : Status::Fault, pass.reports};
    for (const Overrun& overrun : pass.overruns) {
        verdict.status = Status::Fault;
        verdict.findings.push_back({Severity::Error, Code::OutOfBounds,
                                    describeOverrun(plan.buffers[overrun.buffer], overrun)});
    }
    for (std::size_t index = 0; index < pass.comparisons.size(); ++index) {
        if (pass.comparisons[index].wrongElements == 0)
            continue;
        verdict.status = std::min(verdict.status, Status::Mismatch);
        verdict.findings.push_back(
            {Severity::Error, Code::Mismatch,
             describeComparison(plan, plan.expectations[index], pass.comparisons[index]) + "." +
                 hintAtLocalIds(plan, plan.expectations[index].buffer, pass.comparisons[index]),
             plan.expectations[index].origin});
    }
    return verdict;
}

Verdict judgePass(const Setup& setup, const Pass& pass) {
    Verdict verdict = judgeResults(setup.plan, pass);
    placeAtKernel(setup, verdict.findings);
    for (const LoopResult& loop : pass.loops) {
        if (loop.reachedCap) {
            verdict.findings.push_back(
                {Severity::Warning, Code::RepeatCap,
                 fmt::format("the repeat reached its cap of {} before its buffer said stop.",
                             counted(loop.rounds, "round")),
                 loop.origin / "repeat"});
        }
    }
    if (verdict.status != Status::Fault)
        noteUnwritten(setup, pass, verdict.findings);
    if (!pass.timeline.isTrusted())
        verdict.findings.push_back({Severity::Warning, Code::Timestamps,
                                    "the driver gave impossible timestamps, so the host's clock "
                                    "stands in and times include overhead."});
    return verdict;
}

std::string_view verdictWord(const RunReport& report) {
    if (report.provisional && report.status == Status::Ok)
        return "provisional";
    return report.verified() ? "correct" : wordFor(report.status, report.diagnostics);
}

std::string_view verdictWord(const CheckReport& report) {
    if (report.status != Status::Ok)
        return wordFor(report.status, report.diagnostics);
    return report.isClean() ? "no faults found" : report.checked ? "partly checked" : "not checked";
}

std::string headline(const CheckReport& report) {
    std::string line(verdictWord(report));
    const auto faults =
        std::ranges::count(report.diagnostics, Severity::Error, &Diagnostic::severity);
    if (report.status == Status::Fault && faults > 1)
        line += fmt::format(" · {} findings", faults);
    return line;
}

std::string describe(const check::Counts& counts) {
    std::vector<std::string> parts;
    const auto add = [&](std::uint64_t number, std::string text) {
        if (number > 0)
            parts.push_back(std::move(text));
    };
    add(counts.loads, counted(counts.loads, "load"));
    add(counts.stores, counted(counts.stores, "store"));
    add(counts.globalBytes, formatBytes(counts.globalBytes) + " of global memory");
    add(counts.localBytes, formatBytes(counts.localBytes) + " of local memory");
    add(counts.floatOperations, counted(counts.floatOperations, "floating-point operation"));
    add(counts.integerOperations, counted(counts.integerOperations, "integer operation"));
    return parts.empty() ? "never runs" : listed(parts, "and");
}

std::string headline(const RunReport& report) {
    std::string line(verdictWord(report));
    if (report.timing) {
        line += " · " + describe(*report.timing);
        if (const std::uint64_t bytes = report.pass()->timeline.bytes(EventKind::Kernel); bytes > 0)
            line += " · " + formatRate(bytes, report.timing->median);
    }
    return line;
}

std::optional<BufferVerdict> verdictOn(const Plan& plan, const Pass& pass, BufferId buffer) {
    std::optional<BufferVerdict> verdict;
    for (std::size_t index = 0; index < plan.expectations.size(); ++index) {
        const Comparison& comparison = pass.comparisons[index];
        if (plan.expectations[index].buffer == buffer &&
            (!verdict || (verdict->right && comparison.wrongElements > 0)))
            verdict = {comparison.wrongElements == 0,
                       describeComparison(plan, plan.expectations[index], comparison)};
    }
    return verdict;
}

std::vector<Cost> costsOf(const RunReport& report) {
    if (!report.firstPass)
        return {};
    const Built& build = report.firstPass->build;
    const Timeline& timeline = report.pass()->timeline;
    const std::uint64_t moved = timeline.bytes(EventKind::Write) + timeline.bytes(EventKind::Read) +
                                timeline.bytes(EventKind::Map);
    std::vector<Cost> costs{{"Build", formatDuration(build.duration),
                             build.reused ? "done before this run" : "by the driver's compiler"},
                            {"First launch",
                             formatDuration(report.firstPass->timeline.launchDelay()),
                             "the driver readies the kernel for its local size"},
                            {"Transfers", formatDuration(timeline.transferTime()),
                             formatBytes(moved) + " to and from the host"}};
    if (const Nanoseconds moves = timeline.total(EventKind::Copy) + timeline.total(EventKind::Fill);
        moves.count() > 0)
        costs.push_back({"Copies and fills", formatDuration(moves), "on the device"});
    if (report.timing)
        costs.push_back({"Kernel", describe(*report.timing), describeSampling(*report.timing)});
    else
        costs.push_back(
            {"Kernel", formatDuration(timeline.total(EventKind::Kernel)), "first pass only"});
    return costs;
}

Diagnostics describeOffers(std::span<const MacroOffer> offers) {
    Diagnostics notes;
    for (const MacroOffer& offer : offers) {
        notes.push_back(
            {Severity::Note,
             Code::UndefinedMacro,
             fmt::format(
                 "`{0}` looks like a macro that the host defines. Define it, as with `-D {0}={1}`.",
                 offer.name, offer.value),
             {},
             offer.location});
    }
    return notes;
}

Location onlyKernel(const Setup& setup) {
    const std::vector<const Launch*> launches = setup.plan.steps();
    if (launches.empty() || std::ranges::count(launches, launches.front()->kernel,
                                               &Launch::kernel) != std::ssize(launches))
        return {};
    const Kernel* kernel = findNamed(setup.analysis.kernels, launches.front()->kernel);
    return kernel != nullptr ? kernel->location : Location();
}

void placeAtKernel(const Setup& setup, std::span<Diagnostic> diagnostics) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.location.file.empty() && diagnostic.field.empty() &&
            diagnostic.code != Code::Usage && diagnostic.code != Code::File)
            diagnostic.location = onlyKernel(setup);
    }
    setup.locate(diagnostics);
}

} // namespace kiln
