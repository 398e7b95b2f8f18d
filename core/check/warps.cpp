#include "check/warps.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln::check {
namespace {

using Piece = std::pair<const Region*, std::int64_t>;

std::optional<WarpSite::Kind> warpKindOf(const Recording::Entry& entry) {
    if (entry.site->kind == Site::Kind::Branch)
        return WarpSite::Kind::Branch;
    if (entry.site->kind != Site::Kind::Access || entry.flag || entry.region == nullptr ||
        entry.region->variable == nullptr || entry.region->type().space == AddressSpace::Private)
        return std::nullopt;
    return entry.region->type().space == AddressSpace::Local ? WarpSite::Kind::Local
                                                             : WarpSite::Kind::Global;
}

/// The different pieces of `size` bytes that the lanes touch.
std::vector<Piece> piecesOf(std::span<const Lane> lanes, const Site& site, std::int64_t size) {
    std::vector<Piece> pieces;
    for (const Lane& lane : lanes) {
        const auto add = [&](std::int64_t first, std::uint64_t bytes) {
            for (std::int64_t piece = first / size;
                 piece * size < first + static_cast<std::int64_t>(bytes); ++piece)
                pieces.emplace_back(lane.region, piece);
        };
        if (site.lanes.empty())
            add(lane.offset, site.bytes);
        for (const std::uint32_t part : site.lanes)
            add(lane.offset + static_cast<std::int64_t>(part * site.type->laneBytes()),
                site.type->laneBytes());
    }
    std::ranges::sort(pieces);
    pieces.erase(std::ranges::unique(pieces).begin(), pieces.end());
    return pieces;
}

/// The banks serve 32 lanes at a time, and each bank one word a turn.
WarpCost bankCostOf(std::span<const Lane> lanes, const Site& site) {
    WarpCost cost;
    while (!lanes.empty()) {
        const auto served = static_cast<std::size_t>(
            std::ranges::count(lanes, lanes.front().number / WarpModel::banks,
                               [](const Lane& lane) { return lane.number / WarpModel::banks; }));
        const std::vector<Piece> words = piecesOf(lanes.first(served), site, WarpModel::bankBytes);
        std::array<std::uint64_t, WarpModel::banks> load{};
        for (const auto& [region, word] : words)
            ++load.at(word % WarpModel::banks);
        cost.actual += std::ranges::max(load);
        cost.least += (words.size() + WarpModel::banks - 1) / WarpModel::banks;
        lanes = lanes.subspan(served);
    }
    return cost;
}

struct Request {
    WarpSite::Kind kind = WarpSite::Kind::Global;
    std::vector<Lane> lanes;
};

/// What a warp does in a moment, by site and by which of its uses.
std::map<std::pair<const Site*, std::uint32_t>, Request> requestsOf(const Recording& recording,
                                                                    const WarpModel& model,
                                                                    std::uint32_t moment,
                                                                    std::uint32_t warp) {
    std::map<std::pair<const Site*, std::uint32_t>, Request> requests;
    for (std::uint32_t lane = 0;
         lane < model.width && warp * model.width + lane < recording.items(); ++lane) {
        const std::vector<Recording::Entry> entries =
            recording.entriesOf(warp * model.width + lane, moment);
        for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
            if (const auto kind = warpKindOf(*entry)) {
                const auto use = std::ranges::count(entries.begin(), entry, entry->site,
                                                    &Recording::Entry::site);
                Request& request = requests[{entry->site, use}];
                request.kind = *kind;
                request.lanes.push_back({lane, entry->region, entry->offset, entry->flag});
            }
        }
    }
    return requests;
}

std::string costInWords(WarpSite::Kind kind, const WarpCost& cost, std::uint64_t requests) {
    const auto each = [&](std::uint64_t sum) {
        return fmt::format("{:.3g}", static_cast<double>(sum) / static_cast<double>(requests));
    };
    const bool ideal = cost.actual == cost.least;
    if (kind == WarpSite::Kind::Branch)
        return ideal ? "all lanes agree"
               : requests == 1
                   ? "diverges: the warp runs both ways"
                   : fmt::format("diverges in {} of {}", formatCount(cost.actual - cost.least),
                                 counted(requests, "warp visit"));
    if (kind == WarpSite::Kind::Local)
        return ideal ? "no bank conflict"
                     : fmt::format("bank conflicts: {} turns, not {}", each(cost.actual),
                                   each(cost.least));
    return ideal ? fmt::format("coalesced: {} transaction{}", each(cost.actual),
                               cost.actual == requests ? "" : "s")
                 : fmt::format("{} transactions, not {}", each(cost.actual), each(cost.least));
}

} // namespace

std::string WarpModel::describe() const {
    return fmt::format("warps of {}, transactions of {} bytes, {} banks of {} bytes, no caches",
                       width, segmentBytes(), banks, bankBytes);
}

std::string WarpSite::action() const {
    if (kind == Kind::Branch)
        return "branch";
    const bool reads = (site->operation & Reads) != 0;
    return fmt::format("{} {}", kind == Kind::Local ? "local" : "global",
                       (site->operation & Writes) == 0 ? "read"
                       : reads                         ? "update"
                                                       : "write");
}

std::string WarpSite::verdict() const {
    return costInWords(kind, cost, requests);
}

std::string WarpSite::verdictOn(const WarpCost& one) const {
    return costInWords(kind, one, 1);
}

WarpCost costOf(std::span<const Lane> lanes, const WarpSite& site, const WarpModel& model) {
    if (site.kind == WarpSite::Kind::Branch) {
        const auto taken = std::ranges::count(lanes, true, &Lane::taken);
        return {taken == 0 || taken == std::ssize(lanes) ? 1U : 2U, 1};
    }
    if (site.kind == WarpSite::Kind::Local)
        return bankCostOf(lanes, *site.site);
    const std::uint64_t grain =
        std::min(site.site->bytes & -site.site->bytes, site.site->type->laneBytes());
    const std::uint64_t bytes =
        grain * piecesOf(lanes, *site.site, static_cast<std::int64_t>(grain)).size();
    return {piecesOf(lanes, *site.site, model.segmentBytes()).size(),
            roundUp(bytes, model.segmentBytes()) / model.segmentBytes()};
}

std::vector<Lane> lanesOf(const Recording& recording, const WarpModel& model, const WarpSite& site,
                          WarpSite::Visit visit, std::uint32_t warp) {
    return requestsOf(recording, model, visit.first, warp)[{site.site, visit.second}].lanes;
}

std::vector<WarpSite> warpSitesOf(const Recording& recording, const WarpModel& model) {
    std::map<const Site*, WarpSite> bySite;
    for (std::uint32_t moment = 0; moment < recording.moments().size(); ++moment) {
        for (std::uint32_t warp = 0; warp * model.width < recording.items(); ++warp) {
            for (const auto& [use, request] : requestsOf(recording, model, moment, warp)) {
                WarpSite& site =
                    bySite.try_emplace(use.first, WarpSite{use.first, request.kind}).first->second;
                if (const WarpSite::Visit visit{moment, use.second};
                    site.visits.empty() || site.visits.back() < visit)
                    site.visits.push_back(visit);
                const WarpCost cost = costOf(request.lanes, site, model);
                site.cost = {site.cost.actual + cost.actual, site.cost.least + cost.least};
                ++site.requests;
            }
        }
    }
    std::vector<WarpSite> sites;
    for (auto& [site, found] : bySite) {
        found.line = recording.program().locate(*site->node);
        found.code = recording.program().quote(*site->node);
        sites.push_back(std::move(found));
    }
    std::ranges::stable_sort(sites, {}, [](const WarpSite& site) { return site.site->offset(); });
    return sites;
}

} // namespace kiln::check
