#include "check/rewriter.h"

#include "data/units.h"
#include "runtimetext.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace kiln::check {

using syntax::Function;
using syntax::Type;

namespace {

/// Past this many sites, checks are calls; a driver would take seconds to compile them inline.
constexpr std::size_t mostInlinedSites = 48;
/// NVIDIA gives a kernel as many registers as suit a group of this size, unless it is told another.
constexpr std::uint64_t usualGroupSize = 256;

struct TooManySites : std::exception {};

std::vector<const Function*> launchedKernels(const Instrumented& program, const Plan& plan) {
    std::set<const Function*> kernels;
    for (const Launch* launch : plan.steps())
        kernels.insert(program.kernelNamed(launch->kernel));
    return {kernels.begin(), kernels.end()};
}

/// Checks need registers, so a large group may no longer fit unless the compiler knows its size.
std::string groupSizeAttribute(const Plan& plan, const std::string& kernel) {
    std::set<Extent> sizes;
    for (const Launch* launch : plan.steps()) {
        if (launch->kernel == kernel)
            sizes.insert(launch->shape.local);
    }
    Extent size = *sizes.begin();
    if (sizes.size() > 1 || volumeOf(size) <= usualGroupSize)
        return "";
    size.resize(3, 1);
    return fmt::format("__attribute__((reqd_work_group_size({}))) ", fmt::join(size, ", "));
}

} // namespace

Rewriter::Rewriter(Instrumented& program, const Plan& plan, const Device& device)
    : m_program(program),
      m_tree(*program.tree),
      m_probes(program.probes),
      m_plan(plan),
      m_device(device),
      m_kernels(launchedKernels(program, plan)),
      m_flow(m_kernels) {}

std::optional<Obstacle> Rewriter::rewrite() try {
    if (m_flow.recursion() != nullptr)
        return Obstacle{m_flow.recursion(),
                        "a function calls itself here, which OpenCL C does not allow"};
    static const std::regex kernelWord(R"(\b(__)?kernel\b)");
    const std::string& source = m_tree.text;
    std::string text;
    std::uint32_t from = 0;
    for (const syntax::Heading& heading : m_tree.headings) {
        const Function& function = *heading.function;
        text += source.substr(from, std::max(from, heading.begin) - from);
        const std::string prototype = source.substr(heading.begin, heading.end - heading.begin);
        text += std::regex_search(prototype, kernelWord) ? "" : prototype + ";\n";
        if (m_flow.needsTwin(function)) {
            text += twinHeading(heading, false);
            text += heading.defines ? twinBody(function, false) : ";\n";
        }
        from = heading.defines ? function.body.end : source.find(';', heading.end) + 1;
    }
    text += source.substr(from);
    // Kernels come last, after all that the functions written out in them may name.
    for (const syntax::Heading& heading : m_tree.headings) {
        if (heading.defines && std::ranges::count(m_kernels, heading.function) > 0) {
            text += twinHeading(heading, true);
            text += twinBody(*heading.function, true);
        }
    }
    m_program.text = fmt::format("{}{}{}", switches(), checkRuntimeText, text);
    return std::nullopt;
} catch (const TooManySites&) {
    return Obstacle{&m_frame.function->body,
                    fmt::format("it has more than {} places to check", formatCount(mostSites))};
}

std::string Rewriter::switches() const {
    std::string text = flushMacro();
    const auto define = [&](std::string_view name, auto number) {
        text += fmt::format("#define KILN_{} {}\n", name, static_cast<std::uint64_t>(number));
    };
    if (m_probes.needsSlots())
        text += "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n";
    define("RACES", m_probes.races);
    define("COUNTS", m_probes.counts);
    define("RECORDING", m_probes.recording);
    define("SURVEY", m_probes.survey);
    define("SLOTS", m_probes.needsSlots());
    define("GENERIC", m_needs.generic);
    define("IMAGES", m_needs.images);
    define("LOOKS_UP", m_needs.looksUp);
    define("LENIENT", m_needs.lenient);
    define("COMPACT", m_probes.recording || m_program.sites.size() > mostInlinedSites);
    // PoCL runs a group's work-items one after another, so they need no atomics among themselves.
    define("SERIAL", m_device.isPocl() && m_device.type == DeviceType::Cpu);

    define("PRIVATE", AddressSpace::Private);
    define("CONSTANT", AddressSpace::Constant);
    define("LOCAL", AddressSpace::Local);
    define("ANY_SPACE", AddressSpace::Generic);
    define("READS", Reads);
    define("WRITES", Writes);
    define("ATOMIC", Atomic);
    define("BY_GROUP", ByGroup);
    define("PADDED", Padded);
    define("NORMALIZED", normalizedSampler);
    define("ADDRESSED", addressedSampler);

    define("FAULT_KINDS", faultKinds);
    define("MAIN_FAULT", FaultKind::Main);
    define("RACE", FaultKind::Race);
    define("UNWRITTEN", FaultKind::Unwritten);
    define("REPORTS", reportsKept);
    define("TALLIES", faultKinds * (m_program.sites.size() + 1));
    define("REGIONS", m_program.regions.size());
    define("COUNTERS", m_program.counters.size());
    define("SLOT_WORDS", m_program.slotWords());

    define("GLOBAL_SHIFT", m_program.global.shift);
    define("LOCAL_SHIFT", m_program.local.shift);
    define("LOCAL_WORDS", m_program.local.words());
    define("ITEM_SHIFT", m_program.itemShift());
    define("SITE_SHIFT", m_program.siteShift());
    define("HASH_BITS", hashBits);
    define("EPOCH_BITS", m_program.siteShift() - 1 - hashBits);
    define("MARK_LAUNCH_SHIFT", markLaunchShift);
    define("MARK_SITE_SHIFT", markSiteShift);

    define("TAPE_WORDS", tapeWords);
    define("ORDERED_GROUPS", mostOrderedGroups);
    define("CUT_SHORT", cutShort);
    define("FLAG_SHIFT", entryFlagShift);
    define("WORDS_SHIFT", entryWordsShift);
    define("LARGEST_VALUE", largestRecordedValue);
    return text;
}

std::string Rewriter::twinHeading(const syntax::Heading& heading, bool asKernel) {
    static const std::regex linkage(R"(\b(static|extern|(__)?inline(__)?|(__)?kernel)\b)");
    const Function& function = *heading.function;
    const auto between = [&](std::size_t begin, std::size_t end) {
        return m_tree.text.substr(begin, end - begin);
    };
    const std::string front = between(heading.begin, heading.name);
    const std::size_t opening = m_tree.text.find('(', heading.name) + 1;
    const std::string own =
        function.parameters.empty() ? "" : between(opening, heading.closing) + ", ";
    if (asKernel) {
        const bool sized = m_device.type != DeviceType::Gpu ||
                           front.find("reqd_work_group_size") != std::string::npos;
        return fmt::format("{}{}{}{}({}{}){}",
                           sized ? "" : groupSizeAttribute(m_plan, function.name), front,
                           checkedPrefix, function.name, own, kernelParameters(function),
                           between(heading.closing + 1, heading.end));
    }
    std::string companions;
    // PoCL does not resolve a local array's address that the compiler moves into a static function.
    bool takesLocal = false;
    for (const syntax::Variable* parameter : function.parameters) {
        if (hasCompanion(*parameter->type))
            companions += ", int " + companionOf(*parameter);
        if (const Type* pointee = parameter->type->inner)
            takesLocal = takesLocal || pointee->space == AddressSpace::Local ||
                         pointee->space == AddressSpace::Generic;
    }
    // A kernel that another calls has attributes that no other function may have.
    const bool bare = front.find("_work_group_size") != std::string::npos ||
                      front.find("vec_type_hint") != std::string::npos;
    return fmt::format("{}{} kiln_twin_{}({}__private KilnState* kiln_self{}){}",
                       takesLocal ? "" : "static ",
                       bare ? "void" : std::regex_replace(front, linkage, ""), function.name, own,
                       companions, between(heading.closing + 1, heading.end));
}

// `addArguments` in checkedplan.cpp follows the same order.
std::string Rewriter::kernelParameters(const Function& kernel) const {
    std::string text;
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (!hasCompanion(*kernel.parameters[index]->type))
            continue;
        text += fmt::format("ulong kiln_size{}, ", index);
        if (m_probes.needsMarks())
            text += fmt::format("__global ulong* kiln_shadow{0}, __global ulong* kiln_marks{0}, "
                                "uint kiln_layout{0}, ",
                                index);
    }
    if (m_probes.needsSlots())
        text += "__global ulong* kiln_slots, uint kiln_slot_count, __global ulong* kiln_shadows, "
                "uint kiln_shadow_words, ";
    if (m_probes.recording)
        text += "__global uint* kiln_tape, uint kiln_wanted_launch, ulong kiln_wanted_item, ";
    if (m_probes.survey)
        text += "__global uint* kiln_survey, uint kiln_alone, ";
    return text + "__global KilnLog* kiln_log, uint kiln_launch";
}

std::string Rewriter::kernelPrologue(const Function& kernel) {
    // A rehearsal has no log.
    std::string text = m_probes.survey
                           ? "if (kiln_log == 0 || (kiln_alone && !kiln_is_chosen(kiln_log, "
                             "kiln_launch, kiln_wanted_launch, kiln_wanted_item))) return;\n"
                           : "if (kiln_log == 0) return;\n";
    text += "KilnRegion kiln_regions[KILN_REGIONS] = {};\n"
            "KilnState kiln_state = {};\n"
            "__private KilnState* const kiln_self = &kiln_state;\n"
            "kiln_begin(kiln_self, kiln_regions, kiln_log, kiln_launch);\n";
    if (m_probes.needsSlots() || m_current.insideOut)
        text += fmt::format(
            "__local KilnGroup kiln_group;\nkiln_gather(kiln_self, &kiln_group, {});\n",
            m_probes.needsSlots() ? "kiln_slots, kiln_slot_count, kiln_shadows, kiln_shadow_words"
                                  : "0, 0, 0, 0");
    if (m_probes.recording)
        text += "kiln_choose(kiln_self, kiln_tape, kiln_wanted_launch, kiln_wanted_item);\n";
    if (m_probes.survey)
        text += "if (!kiln_alone) kiln_enrol(kiln_self, kiln_survey, kiln_wanted_launch);\n";
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        const syntax::Variable& parameter = *kernel.parameters[index];
        const Type& type = *parameter.type;
        if (!hasCompanion(type))
            continue;
        if (type.kind == Type::Kind::Sampler) {
            text += fmt::format("{} = kiln_size{};\n", companionOf(parameter), index);
            continue;
        }
        const std::size_t region = regionOf({&parameter, true});
        const bool image = type.kind == Type::Kind::Image;
        const AddressSpace space = image ? AddressSpace::Global : type.inner->space;
        const bool local = space == AddressSpace::Local;
        const std::string watching =
            !m_probes.needsMarks() ? (local ? "0" : "0, 0, 0")
            : local                ? fmt::format("kiln_layout{}", index)
                    : fmt::format("kiln_shadow{0}, kiln_marks{0}, kiln_layout{0}", index);
        text += fmt::format("{} = {};\nkiln_bind{}(kiln_self, {}, {}, {}, {}, {});\n",
                            companionOf(parameter), region, local ? "_own" : "", region,
                            static_cast<int>(space), image ? "0" : addressOf(parameter.name, space),
                            image ? "0" : fmt::format("kiln_size{}", index), watching);
    }
    return text;
}

std::string Rewriter::twinBody(const Function& function, bool asKernel) {
    m_frame = {&function};
    m_current = {asKernel && m_flow.barriersOf(function) == Barriers::Doubtful};
    if (asKernel && m_flow.barriersOf(function) == Barriers::Intractable) {
        const auto [node, reason] = m_flow.obstacleIn(function).value();
        noteUnchecked(*node, "whether all work-items reach the barriers", reason);
    }
    std::string text = asKernel ? kernelPrologue(function) : "";
    const std::string body = framedBody();
    text += m_current.insideOut ? aroundOneBarrier(body) : body;
    // The early return makes every barrier conditional to PoCL, which then takes the branches after
    // the last for uniform, unless they meet at one more.
    if (asKernel && !m_current.insideOut && m_flow.waits(function.body))
        text += "kiln_converge();\n";
    if (asKernel) {
        m_program.ownLocalBytes[function.name] = m_current.localBytes;
        text += m_probes.needsSlots() ? "KILN_FLUSH\nkiln_disperse(kiln_self);\n" : "";
    }

    std::string variables;
    std::vector<std::string> names;
    for (const syntax::Variable* parameter : function.parameters) {
        names.push_back(parameter->name);
        if (!asKernel && hasCompanion(*parameter->type))
            m_current.flags.erase(companionOf(*parameter));
    }
    for (const std::string& flag : m_current.flags)
        variables += fmt::format("int {} = 0;\n", flag);
    if (function.result->kind != Type::Kind::Void) {
        variables += fmt::format("KILN_TYPE({}({})) {};\n", function.name, fmt::join(names, ", "),
                                 resultName());
        text += fmt::format("return {};\n", resultName());
    }
    return fmt::format("{{\n{}{}}}\n", variables, text);
}

std::string Rewriter::framedBody() {
    const Node& body = m_frame.function->body;
    std::string text = mark(Site::Kind::Enter, body) + ";\n";
    for (const syntax::Variable* parameter : m_frame.function->parameters)
        text += keep(body, *parameter, true) + ";\n";
    text += beginCounter() + ";\n";
    text += sequence(body.children);
    return fmt::format("{}kiln_end{}:\n{};\n", text, m_frame.suffix, mark(Site::Kind::Leave, body));
}

std::string Rewriter::typeOf(const Node& node) const {
    return fmt::format("KILN_TYPE({})", textOf(node));
}

std::string Rewriter::freshName() {
    return fmt::format("kiln_{}", ++m_names);
}

std::string Rewriter::freshFlag() {
    return *m_current.flags.insert(freshName()).first;
}

std::size_t Rewriter::addSite(Site site) {
    if (m_program.sites.size() + 1 == mostSites)
        throw TooManySites();
    site.function = m_frame.function;
    m_program.sites.push_back(std::move(site));
    return m_program.sites.size() - 1;
}

std::size_t Rewriter::regionOf(const Region& region) {
    const auto [entry, isNew] = m_regions.emplace(region, m_program.regions.size());
    if (isNew)
        m_program.regions.push_back(region);
    return entry->second;
}

void Rewriter::noteUnchecked(const Node& node, std::string_view what, std::string_view reason) {
    Diagnostic note = notChecked(what, reason, m_program.locate(node));
    if (std::ranges::count(m_program.unchecked, note) == 0)
        m_program.unchecked.push_back(std::move(note));
}

} // namespace kiln::check
