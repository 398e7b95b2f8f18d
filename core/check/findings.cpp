#include "check/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

namespace kiln::check {
namespace {

constexpr std::size_t mostFindings = 100;

Code codeOf(const Log::Fault& fault) {
    if (fault.kind != FaultKind::Main)
        return fault.kind == FaultKind::Race ? Code::Race : Code::Uninitialized;
    switch (fault.site->kind) {
    case Site::Kind::Division:
        return Code::DivisionByZero;
    case Site::Kind::Barrier:
        return Code::DivergentBarrier;
    default:
        return Code::OutOfBounds;
    }
}

std::string_view verbOf(const Site& site) {
    if (site.kind == Site::Kind::Stretch || (site.operation & ByGroup) != 0)
        return (site.operation & Writes) != 0 ? "copies to" : "copies from";
    if ((site.operation & Writes) == 0)
        return "reads";
    if ((site.operation & Atomic) != 0)
        return "atomically updates";
    return (site.operation & Reads) != 0 ? "updates" : "writes";
}

/// The first numbers of those that `kiln_pack` packed.
std::vector<std::int64_t> unpack(std::uint64_t bits, std::size_t count) {
    constexpr std::int64_t half = 1 << 20;
    std::vector<std::int64_t> numbers;
    for (const std::uint64_t biased : unravel(bits, Extent(count, 2 * half)))
        numbers.push_back(static_cast<std::int64_t>(biased) - half);
    return numbers;
}

/// One fault, put in words.
class Account {
public:
    Account(const CheckedPlan& checked, const Log& log, const Log::Fault& fault,
            std::span<const Launched> launches)
        : m_checked(checked),
          m_program(*checked.program),
          m_fault(fault),
          m_site(*fault.site),
          m_region(m_program.regions[fault.report.region]),
          m_launch(launches[fault.report.launch - 1].withGroupShape(fault.report.groupShape)),
          m_item(m_launch.itemNumbered(fault.report.item)),
          m_offset(static_cast<std::int64_t>(fault.report.first)),
          m_reach(log.reach[fault.report.region]),
          m_who(
              fmt::format("{}work-item {}",
                          m_launch.among > 1 ? fmt::format("in launch {}, ", m_launch.number) : "",
                          formatId(m_item.id))) {}

    [[nodiscard]] Diagnostics tell() const {
        switch (codeOf(m_fault)) {
        case Code::Race:
            return race();
        case Code::Uninitialized:
            return {unwritten()};
        case Code::DivisionByZero:
            return {
                finding(fmt::format("{} divides by zero: `{}` is 0; {}. Test the divisor first.",
                                    m_who, m_program.quote(*m_site.node), howMany()))};
        case Code::DivergentBarrier:
            return {divergence()};
        default:
            return {finding(outOfBounds())};
        }
    }

private:
    [[nodiscard]] const Site& otherSite() const {
        const std::uint64_t sites = std::uint64_t{1}
                                    << (m_program.itemShift() - m_program.siteShift());
        return m_program.sites.at((m_fault.report.second >> m_program.siteShift()) % sites - 1);
    }

    [[nodiscard]] Diagnostic finding(std::string message) const {
        const bool isAccess =
            m_site.kind == Site::Kind::Access && (m_site.operation & ByGroup) == 0;
        return {
            Severity::Error,
            codeOf(m_fault),
            std::move(message),
            {},
            m_program.locate(*m_site.node),
            Witness{m_item, m_site.node->begin, isAccess ? std::optional(m_offset) : std::nullopt}};
    }

    [[nodiscard]] std::string howMany() const {
        return m_fault.items == 1
                   ? "no other work-item does this"
                   : fmt::format("{} work-items do this", formatCount(m_fault.items));
    }

    /// "line 12", with the file if it is another.
    [[nodiscard]] std::string lineOf(const Site& site, const Site& from) const {
        const Location there = m_program.lineAt(site.node->begin);
        return there.file == m_program.lineAt(from.node->begin).file
                   ? fmt::format("line {}", there.line)
                   : fmt::format("line {} of {}", there.line,
                                 there.file.substr(there.file.rfind('/') + 1));
    }

    [[nodiscard]] std::string elementAt(std::int64_t offset) const {
        return m_site.kind == Site::Kind::Pixel ? "a pixel of " + m_region.variable->name
                                                : m_region.nameAt(offset);
    }

    [[nodiscard]] std::string outOfBounds() const {
        const std::uint64_t size = m_fault.report.second;
        const std::string quoted = m_program.quote(*m_site.node);
        if (m_site.kind == Site::Kind::Index)
            return fmt::format("{} uses index {} in `{}`, where the array has {} elements; {}. {}",
                               m_who, m_offset, quoted, size, howMany(), mend(1, size));
        if (m_site.kind == Site::Kind::Pixel) {
            const syntax::Node& image = m_site.node->children.front();
            const std::size_t rank = rankOf(*image.type->image);
            return fmt::format(
                "{} {} pixel ({}) of {}, which has {} pixels; {}. {}", m_who, verbOf(m_site),
                fmt::join(unpack(m_fault.report.first, rank), ", "), m_program.quote(image),
                fmt::join(unpack(size, rank), " × "), howMany(),
                m_site.operation == Writes ? "Guard the write with the image's width and height."
                                           : "Guard the read, or clamp its coordinates.");
        }
        if (m_region.variable == nullptr)
            return fmt::format(
                "{} {} `{}` through a pointer that leads into no buffer or variable; {}. "
                "See where the pointer gets its value.",
                m_who, verbOf(m_site), quoted, howMany());
        const std::string& name = m_region.variable->name;
        if (!m_region.isArgument && m_region.type().kind != syntax::Type::Kind::Array)
            return fmt::format(
                "{} {} {} at byte {} of {}, which has {}; {}. It is one value, not an array.",
                m_who, verbOf(m_site), counted(m_site.bytes, "byte"), m_offset, name,
                counted(size, "byte"), howMany());
        const std::int64_t element = m_region.elementBytes();
        const std::uint64_t elements = size / element;
        const std::string length = fmt::format(
            "{} has {} element{}", name,
            fmt::join(m_region.isArgument ? Extent{elements} : m_region.type().extents(), " × "),
            elements == 1 ? "" : "s");
        if (m_site.kind == Site::Kind::Stretch)
            return fmt::format(
                "the group of {} {} {} onwards, and goes outside it; {}. Copy fewer elements.",
                m_who, verbOf(m_site), elementAt(m_offset), length);
        const std::string last = elementAt(m_offset + static_cast<std::int64_t>(m_site.bytes) - 1);
        return fmt::format("{} {} {}{}; {}; {}. {}", m_who, verbOf(m_site), elementAt(m_offset),
                           last == elementAt(m_offset) ? "" : " to " + last, length, howMany(),
                           mend(element, size));
    }

    [[nodiscard]] std::string mend(std::int64_t element, std::uint64_t size) const {
        const std::uint64_t index = m_offset / element;
        const std::uint64_t elements = size / element;
        if (m_offset < 0 || (index >= INT32_MAX && index <= UINT32_MAX))
            return "The index goes below 0: guard or clamp it at the first element.";
        const bool argument = m_site.kind != Site::Kind::Index && m_region.isArgument;
        const bool local =
            m_site.kind != Site::Kind::Index && m_region.type().space == AddressSpace::Local;
        if (argument && !local && m_launch.itemAt(0).id == Extent(m_item.id.size()) &&
            index == ravel(m_item.id, m_launch.shape.global))
            return index == elements
                       ? "The launch has more work-items than that: guard the access with `if (i < "
                         "n)`."
                       : "Guard the access, so that the last work-items stay inside the buffer.";
        if (local && elements < volumeOf(m_launch.shape.local))
            return fmt::format(
                "A group has {} work-items: give each an element, or make groups smaller.",
                volumeOf(m_launch.shape.local));
        if (index == elements && (m_site.kind == Site::Kind::Index || m_reach <= size + element))
            return "That is one past the end: look for `<=` in place of `<`, or for a neighbour of "
                   "the last element.";
        return argument ? "Check how the index is worked out, or make the buffer larger."
                        : "Check how the index is worked out, or make the array larger.";
    }

    [[nodiscard]] Diagnostics race() const {
        const Site& other = otherSite();
        const WorkItem rival =
            m_launch.itemNumbered(m_fault.report.second >> m_program.itemShift());
        const bool apart = m_launch.groupOf(rival) != m_launch.groupOf(m_item);
        const bool local = m_region.type().space == AddressSpace::Local;
        const auto is = [&](std::uint8_t flags) {
            return (m_site.operation & flags) == flags || (other.operation & flags) == flags;
        };
        std::string advice =
            fmt::format("They need a barrier with CLK_{}_MEM_FENCE between them{}.",
                        local                              ? "LOCAL"
                        : m_site.kind == Site::Kind::Pixel ? "IMAGE"
                                                           : "GLOBAL",
                        m_program.lineAt(other.node->begin) == m_program.lineAt(m_site.node->begin)
                            ? ", as between the rounds of a loop"
                            : "");
        if (&other == &m_site)
            advice =
                is(Reads)
                    ? "Use an atomic, or let each work-item have its own element and add those up."
                    : "Let each work-item write its own element, or only one write this.";
        else if (apart)
            advice = "No barrier can order different groups: write to another buffer, or use two "
                     "kernels.";
        else if (is(ByGroup))
            advice = "Put a barrier before the copy, and wait_group_events after it.";
        const std::string element = elementAt(m_offset);
        const auto actor = [](const Site& site, const WorkItem& item) {
            return (site.operation & ByGroup) != 0 ? std::string("the group")
                                                   : "work-item " + formatId(item.id);
        };
        const Location there = m_program.locate(*other.node);
        Diagnostics found{finding("")};
        const bool oneLine =
            there.line == found.front().location.line && there.file == found.front().location.file;
        found.front().message = fmt::format(
            "{}{} {} {} while {}{} {} it {}. {}", m_who.substr(0, m_who.find("work-item")),
            actor(m_site, m_item), verbOf(m_site), element, actor(other, rival),
            apart ? ", of another group," : "", verbOf(other),
            oneLine ? "on this line" : "at " + lineOf(other, m_site), advice);
        if (!oneLine)
            found.push_back({Severity::Note,
                             Code::Race,
                             fmt::format("here {} {} {}, in the race at {}.", actor(other, rival),
                                         verbOf(other), element, lineOf(m_site, other)),
                             {},
                             there,
                             Witness{rival, other.node->begin, found.front().witness->offset}});
        return found;
    }

    [[nodiscard]] Diagnostic unwritten() const {
        const bool local = m_region.type().space == AddressSpace::Local;
        Diagnostic found = finding(fmt::format(
            "{} {} {}, which nothing has written; {}. {}", m_who, verbOf(m_site),
            m_site.kind == Site::Kind::Pixel
                ? elementAt(0)
                : m_region.partAt(m_offset + static_cast<std::int64_t>(m_fault.report.second)),
            howMany(),
            local ? "Local memory starts with whatever was there: fill it first."
                  : "It is 0 here, but not in a host program's new buffer: write it first, or give "
                    "it `fill = 0`."));
        if (!local && std::ranges::count(m_checked.assumedZero, m_region.variable) > 0)
            found.severity = Severity::Warning;
        return found;
    }

    [[nodiscard]] Diagnostic divergence() const {
        const std::uint64_t place = m_fault.report.second;
        const Site* other = place == 0 ? nullptr : &m_program.sites.at(place - 1);
        return finding(fmt::format(
            "{} waits at this {}, but work-item {} of its group {}. All work-items of a group must "
            "reach it: move it out of the condition or loop, and guard the work instead.",
            m_who, m_site.node->word.ends_with("barrier") ? "barrier" : "call",
            formatId(m_launch.itemNumbered(m_fault.report.first).id),
            other == nullptr             ? "returns or ends without it"
            : other == &m_site           ? "comes to it in another round of the loop"
            : other->node == m_site.node ? "comes to it through another call of the function"
                                         : "waits at " + lineOf(*other, m_site)));
    }

    const CheckedPlan& m_checked;
    const Instrumented& m_program;
    const Log::Fault& m_fault;
    const Site& m_site;
    const Region& m_region;
    Launched m_launch;
    WorkItem m_item;
    std::int64_t m_offset;
    std::uint64_t m_reach;
    std::string m_who;
};

} // namespace

Log readLog(const Instrumented& program, ByteView bytes) {
    const auto take = [&](auto& items) {
        const auto target = std::as_writable_bytes(std::span(items));
        std::memcpy(target.data(), bytes.data(), target.size());
        bytes = bytes.subspan(target.size());
    };
    std::vector<LogHead> heads(1);
    std::vector<Tally> tallies(faultKinds * (program.sites.size() + 1));
    Log log{.reach = std::vector<std::uint32_t>(program.regions.size())};
    take(heads);
    take(tallies);
    take(log.reach);

    const LogHead& head = heads.front();
    for (const Report& report :
         std::span(head.reports).first(std::min(head.reportCount, reportsKept))) {
        Report& lowest = tallies.at(report.tally).report;
        lowest = report.item < lowest.item ? report : lowest;
    }
    for (std::size_t index = 0; index < tallies.size(); ++index) {
        if (tallies[index].items > 0)
            log.faults.push_back({&program.sites.at(index / faultKinds),
                                  static_cast<FaultKind>(index % faultKinds), tallies[index].items,
                                  tallies[index].report});
    }
    std::ranges::stable_sort(log.faults, {}, [](const Log::Fault& fault) {
        return std::pair(fault.report.launch, fault.site->node->begin);
    });
    log.outOfEpochs = head.outOfEpochs != 0;
    log.recordedLaunch = head.recordedLaunch;
    log.recordedShape = head.recordedShape;
    return log;
}

Diagnostics describeFaults(const CheckedPlan& checked, const Log& log,
                           std::span<const Launched> launches, std::span<const Code> wanted) {
    std::vector<Log::Fault> faults = log.faults;
    std::erase_if(faults, [&](const Log::Fault& fault) {
        return std::ranges::count(wanted, codeOf(fault)) == 0;
    });
    // A store that comes too late, or is left out, is the cause of what is then found unwritten.
    if (std::ranges::any_of(
            faults, [](const Log::Fault& fault) { return fault.kind != FaultKind::Unwritten; }))
        std::erase_if(faults,
                      [](const Log::Fault& fault) { return fault.kind == FaultKind::Unwritten; });
    Diagnostics found;
    std::set<std::pair<std::uint32_t, std::uint32_t>> races;
    for (const Log::Fault& fault : faults) {
        const Diagnostics told = Account(checked, log, fault, launches).tell();
        const auto [one, other] =
            std::minmax(told.front().location.line, told.back().location.line);
        const bool repeats = fault.kind == FaultKind::Race
                                 ? !races.emplace(one, other).second
                                 : std::ranges::any_of(found, [&](const Diagnostic& known) {
                                       return (known.message == told.front().message ||
                                               known.code == Code::DivergentBarrier) &&
                                              known.code == told.front().code &&
                                              known.location.line == told.front().location.line;
                                   });
        if (!repeats && found.size() < mostFindings)
            append(found, told);
    }
    if (log.outOfEpochs)
        found.push_back(notChecked("a race late in a group's work",
                                   "the group passes too many barriers to count"));
    append(found, checked.unchecked);
    return found;
}

} // namespace kiln::check
