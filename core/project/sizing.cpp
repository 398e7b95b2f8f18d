#include "project/attempt.h"

#include <algorithm>
#include <memory>
#include <numeric>

namespace kiln {
namespace {

constexpr int smallestScale = 6;
/// Bounds the work of one guess, counted in accesses looked at.
constexpr std::size_t effort = 1500;

/// The local size that constants imply: the 16 in `group * 16 + local`, or in `row * 16 + column`.
std::optional<std::int64_t> tileOf(const AccessModel& model, std::uint32_t axis) {
    std::map<std::int64_t, int> votes;
    const auto isId = [&](SymbolId id, SymbolKind kind) {
        return model.symbols[id].kind == kind && model.symbols[id].index == axis;
    };
    for (const Access& access : model.accesses) {
        const std::vector<SymbolId> ids = access.offset.symbols();
        const auto local =
            std::ranges::find_if(ids, [&](SymbolId id) { return isId(id, SymbolKind::LocalId); });
        if (local == ids.end() ||
            std::ranges::any_of(ids, [&](SymbolId id) { return isId(id, SymbolKind::LocalSize); }))
            continue;
        std::optional<std::int64_t> tile;
        for (const SymbolId id : ids) {
            const auto ratio =
                model.symbols[id].varies
                    ? access.offset.coefficientOf(id).dividedBy(access.offset.coefficientOf(*local))
                    : std::nullopt;
            if (const std::int64_t size = ratio ? ratio->asInteger().value_or(0) : 0;
                size > 1 && size <= 1024)
                tile = std::min(size, tile.value_or(size));
        }
        // Rows of a local array may be padded, so global memory is the better witness.
        if (tile)
            votes[*tile] +=
                access.region < model.regions.size() && model.regions[access.region].argument ? 100
                                                                                              : 1;
    }
    if (votes.empty())
        return std::nullopt;
    return std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
}

std::vector<Sizes> usualLocalSizes(std::size_t rank) {
    if (rank == 1)
        return {{256}, {128}, {64}, {32}, {16}, {8}, {4}, {2}, {1}};
    if (rank == 2)
        return {{16, 16}, {32, 8}, {64, 4}, {16, 8}, {32, 4}, {8, 16}, {8, 8}, {16, 4},
                {256, 1}, {64, 1}, {4, 4},  {16, 1}, {1, 16}, {2, 2},  {1, 1}};
    return {{8, 4, 4}, {4, 4, 4}, {8, 8, 1}, {2, 2, 2}, {1, 1, 1}};
}

/// The local sizes to try, the likeliest first, and why.
std::pair<std::vector<Choice>, std::string> localChoices(const Kernel& kernel,
                                                         const Givens& givens) {
    const std::size_t rank = givens.global.empty() ? std::max<std::size_t>(1, kernel.model.rank)
                                                   : std::min<std::size_t>(3, givens.global.size());
    if (!kernel.requiredLocal.empty()) {
        Sizes local(kernel.requiredLocal.begin(), kernel.requiredLocal.end());
        while (local.size() > rank && local.back() == 1)
            local.pop_back();
        return {{{.local = local, .localIsFixed = true}}, "the kernel requires it"};
    }
    if (kernel.model.rank == 0)
        return {{{.local = Sizes(rank, 1), .localIsFixed = true}}, "the kernel asks for no id"};
    std::vector<Choice> choices;
    for (const Sizes& local : usualLocalSizes(rank))
        choices.push_back({.local = local});
    Choice tiled{.local = choices.front().local};
    for (std::uint32_t axis = 0; axis < rank; ++axis) {
        if (const auto tile = tileOf(kernel.model, axis)) {
            tiled.local[axis] = *tile;
            tiled.localIsFixed = true;
        }
    }
    if (!tiled.localIsFixed || std::reduce(tiled.local.begin(), tiled.local.end(), std::int64_t{1},
                                           std::multiplies()) > 1024)
        return {choices, "a usual size that fits the kernel's arrays"};
    choices.insert(choices.begin(), tiled);
    return {choices, "from the tile size in an index"};
}

} // namespace

Sizing chooseSizing(const Kernel& kernel, const Roles& roles, const Givens& givens) {
    auto [choices, localReason] = localChoices(kernel, givens);
    std::unique_ptr<Attempt> best;
    Choice chosen;
    std::size_t spent = 0;
    const auto attempt = [&](const Choice& choice) {
        if (best && (best->faults().weight() == 0 || spent > effort))
            return;
        spent += kernel.model.accesses.size() + 5;
        auto next = std::make_unique<Attempt>(kernel, roles, givens, choice);
        if (!best || next->faults().weight() < best->faults().weight()) {
            best = std::move(next);
            chosen = choice;
        }
    };
    // Without an array to fill, a smaller group gives small problems several groups.
    if (Choice& first = choices.front(); !first.localIsFixed && first.local.size() == 1 &&
                                         !Attempt(kernel, roles, givens, first).faults().usesTile)
        std::ranges::rotate(choices, choices.begin() + 2);

    const auto tryScales = [&] {
        for (Choice choice = chosen;
             ++choice.scale <= smallestScale && best->faults().weight() > 1;)
            attempt(choice);
    };
    attempt(choices.front());
    for (Choice choice = chosen; (choice.dataRange /= 4) > 1 && best->faults().overflows > 0;)
        attempt(choice);
    tryScales();
    for (int round = 0; round < 2; ++round) {
        for (Choice choice : choices) {
            choice.dataRange = chosen.dataRange;
            choice.scale = round == 0 ? 0 : chosen.scale;
            if (best->faults().overflows > 0)
                attempt(choice);
        }
        tryScales();
    }
    for (Choice choice = chosen;
         (choice.offset = std::max<std::int64_t>(1, choice.offset * 2)) <= 16 &&
         givens.global.empty();)
        attempt(choice);

    Sizing sizing = best->sizing();
    sizing.localReason = chosen.local == choices.front().local
                             ? localReason
                             : "the largest usual size that fits the kernel's arrays";
    return sizing;
}

} // namespace kiln
