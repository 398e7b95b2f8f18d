#include "check/recording.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {
namespace {

bool isLocal(const Region* region) {
    return region != nullptr && region->variable != nullptr &&
           region->type().space == AddressSpace::Local;
}

} // namespace

Recording::Recording(std::shared_ptr<const Instrumented> program, Launched launch, Extent group,
                     std::span<const std::uint32_t> lengths, std::vector<std::uint32_t> tape)
    : m_program(std::move(program)),
      m_launch(std::move(launch)),
      m_group(std::move(group)),
      m_tape(std::move(tape)) {
    for (std::uint32_t begin = 0; const std::uint32_t length : lengths) {
        m_tracks.push_back({begin, begin + (length & ~cutShort), (length & cutShort) != 0});
        begin = m_tracks.back().end;
    }
    sizeLocalMemory();
    layOut();
}

Recording::Entry Recording::read(std::uint32_t& place) const {
    constexpr std::uint32_t addressWords = 3;
    const std::uint32_t head = m_tape[place];
    const auto words = std::span(m_tape).subspan(place + 1, head >> entryWordsShift);
    place += 1 + words.size();
    Entry entry{&m_program->sites[head % (1 << entryFlagShift)], (head >> entryFlagShift & 1) != 0};
    if (words.empty())
        return entry;
    entry.region = &m_program->regions[words[0]];
    entry.offset = static_cast<std::int64_t>(words[1] | std::uint64_t{words[2]} << 32);
    const Site& site = *entry.site;
    const std::size_t bytes = (words.size() - addressWords) * sizeof head;
    entry.value = {reinterpret_cast<const std::uint8_t*>(words.data() + addressWords),
                   site.type->kind == syntax::Type::Kind::Pointer && site.kind == Site::Kind::Assign
                       ? bytes
                       : std::min<std::size_t>(bytes, site.kind == Site::Kind::Assign
                                                          ? site.type->bytes
                                                          : site.bytes)};
    return entry;
}

void Recording::sizeLocalMemory() {
    std::map<const Region*, std::size_t> sizes;
    for (const Region& region : m_program->regions) {
        if (isLocal(&region) && region.variable->function->name == m_launch.kernel)
            sizes[&region] = region.type().bytes;
    }
    const bool anyArgument =
        std::ranges::any_of(sizes, [](const auto& size) { return size.first->isArgument; });
    for (std::uint32_t place = 0; anyArgument && place < m_tape.size();) {
        if (const Entry entry = read(place); isLocal(entry.region) && !entry.flag)
            sizes[entry.region] =
                std::max<std::size_t>(sizes[entry.region], roundUp(entry.offset + entry.site->bytes,
                                                                   entry.region->type().bytes));
    }
    for (const auto& [region, size] : sizes)
        m_localMemory.emplace(region, size);
}

// Of the work-items that wait at different statements, those deepest in calls go first, and then
// those earliest in the text. That brings them together again wherever the code does.
void Recording::layOut() {
    using Position = std::tuple<std::int64_t, std::uint32_t, const Site*>;
    std::map<Position, std::vector<std::uint32_t>> waiting;
    std::vector<std::uint32_t> places(items());
    std::vector<std::uint32_t> depths(items());
    const auto moveOn = [&](std::uint32_t item) {
        if (const Site* next = advance(m_tracks[item], places[item], depths[item]))
            waiting[{-std::int64_t{depths[item]}, next->order, next}].push_back(item);
        else
            m_cutShort = m_cutShort || m_tracks[item].cutShort;
    };
    for (std::uint32_t item = 0; item < items(); ++item) {
        places[item] = m_tracks[item].begin;
        moveOn(item);
    }
    while (!waiting.empty() && !m_cutShort) {
        const auto next = waiting.extract(waiting.begin());
        const Site* site = std::get<const Site*>(next.key());
        m_moments.push_back({static_cast<std::uint32_t>(site - m_program->sites.data()),
                             depths[next.mapped().front()]});
        for (const std::uint32_t item : next.mapped()) {
            m_tracks[item].steps.push_back(m_moments.size() - 1);
            m_tracks[item].places.push_back(places[item]);
            depths[item] -= site->kind == Site::Kind::Leave ? 1 : 0;
            moveOn(item);
        }
    }
}

const Site* Recording::advance(Track& track, std::uint32_t& place, std::uint32_t& depth) {
    while (place < track.end) {
        const Entry entry = read(place);
        if (entry.site->isStep())
            return entry.site;
        if (entry.site->kind == Site::Kind::Enter)
            ++depth;
        else if (entry.site->kind == Site::Kind::Barrier)
            m_moments.back().hasBarrier = true;
        else if (entry.region != nullptr && !entry.flag)
            noteChange(track, entry);
    }
    return nullptr;
}

void Recording::noteChange(Track& track, const Entry& entry) {
    const Site& site = *entry.site;
    const bool assigned = site.kind == Site::Kind::Assign;
    const syntax::Variable* variable = assigned ? site.variable : entry.region->variable;
    if (!assigned && ((site.operation & Writes) == 0 || variable == nullptr || entry.value.empty()))
        return;
    History* history = nullptr;
    if (isLocal(entry.region)) {
        history = &m_localMemory.at(entry.region);
    } else if (assigned ||
               (!entry.region->isArgument && variable->type->space == AddressSpace::Private)) {
        const bool pointer = variable->type->kind == syntax::Type::Kind::Pointer;
        history =
            &track.variables
                 .try_emplace(variable, pointer ? 2 * sizeof(std::uint64_t) : variable->type->bytes)
                 .first->second;
    } else {
        return;
    }
    const auto now = static_cast<std::uint32_t>(m_moments.size());
    const auto offset = static_cast<std::uint32_t>(entry.offset);
    if (site.lanes.empty())
        history->add({now, offset, entry.value});
    for (const std::uint32_t lane : site.lanes) {
        const auto bytes = static_cast<std::uint32_t>(site.type->laneBytes());
        history->add({now, offset + lane * bytes, entry.value.subspan(lane * bytes, bytes)});
    }
}

WorkItem Recording::workItem(std::uint32_t item) const {
    return m_launch.itemAt(m_group, unravel(item, m_launch.shape.local));
}

bool Recording::takesPart(std::uint32_t item, std::uint32_t moment) const {
    return std::ranges::binary_search(m_tracks[item].steps, moment);
}

std::vector<Recording::Entry> Recording::entriesOf(std::uint32_t item, std::uint32_t moment) const {
    const Track& track = m_tracks[item];
    const auto step = std::ranges::lower_bound(track.steps, moment);
    std::vector<Entry> entries;
    if (step == track.steps.end() || *step != moment)
        return entries;
    for (std::uint32_t place = track.places[step - track.steps.begin()]; place < track.end;) {
        const Entry entry = read(place);
        if (entry.site->isStep())
            break;
        entries.push_back(entry);
    }
    return entries;
}

std::optional<Snapshot> Recording::variableAt(const syntax::Variable& variable, std::uint32_t item,
                                              std::uint32_t moment) const {
    if (variable.type->space == AddressSpace::Local) {
        const auto region = std::ranges::find(m_program->regions, Region{&variable});
        return region != m_program->regions.end() ? std::optional(localMemoryAt(*region, moment))
                                                  : std::nullopt;
    }
    const auto history = m_tracks[item].variables.find(&variable);
    return history != m_tracks[item].variables.end() ? std::optional(history->second.at(moment))
                                                     : std::nullopt;
}

Snapshot Recording::localMemoryAt(const Region& region, std::uint32_t moment) const {
    return m_localMemory.at(&*std::ranges::find(m_program->regions, region)).at(moment);
}

std::vector<Region> Recording::localRegions() const {
    std::vector<Region> regions;
    regions.reserve(m_localMemory.size());
    for (const auto& [region, history] : m_localMemory)
        regions.push_back(*region);
    return regions;
}
std::string recordingCapNotice() {
    return fmt::format("the recording ends early, at its cap of {} for a group. Smaller groups or "
                       "fewer rounds fit.",
                       formatBytes(tapeWords * sizeof(std::uint32_t)));
}

} // namespace kiln::check
