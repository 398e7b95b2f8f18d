#pragma once

#include "language/formula.h"

#include <string>

// Which bytes a kernel touches, as formulas over its arguments, its ids and its loop counters.
// Guesses rest on this; nothing that must be exact does.
namespace kiln {

/// Formulas that are known to be zero or more.
using Facts = std::vector<Formula>;

enum class SymbolKind : std::uint8_t {
    // The same for every work-item. `index` is an argument's position, or a dimension. An integer
    // at a fixed place in a struct, a vector or a buffer has its offset in `left`.
    HostValue,
    LocalSize,
    GroupCount,
    GlobalOffset,
    // `index` is a dimension.
    GroupId,
    LocalId,
    /// How often a loop has gone round.
    Counter,
    /// An integer read from the argument at `index`.
    Loaded,
    /// Anything from `left` to `right`, or from `left` up.
    Between,
    AtLeast,
    Unknown,
    // Operations on `left` and `right`.
    Product,
    Quotient,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    Minimum,
    Maximum,
    /// One of the two, each where its own facts hold.
    Either,
};

struct Symbol {
    SymbolKind kind = SymbolKind::Unknown;
    std::uint32_t index = 0;
    Formula left;
    Formula right;
    Facts leftFacts;
    Facts rightFacts;
    /// Whether it differs between work-items or over time. No term multiplies two such symbols.
    bool varies = true;
};

/// Memory that a kernel indexes: what an argument is or points to, or an array that it declares.
struct Region {
    std::optional<std::uint32_t> argument;
    /// Of a declared array.
    std::int64_t bytes = 0;
};

struct Access {
    std::uint32_t region = 0;
    Formula offset; ///< In bytes.
    Formula bytes;
    bool loads = false;
    bool stores = false;
    Facts facts;
};

class AccessModel {
public:
    /// A symbol refers only to those before it.
    std::vector<Symbol> symbols;
    std::vector<Region> regions;
    std::vector<Access> accesses;
    /// One more than the highest dimension in any id or size call.
    std::uint32_t rank = 0;

    /// The one symbol of this kind and index.
    [[nodiscard]] Formula named(SymbolKind kind, std::uint32_t index, const Formula& offset = {});
    /// A symbol that equals no other.
    [[nodiscard]] Formula fresh(Symbol symbol = {});
    /// The result of an operation, worked out as far as it can be.
    [[nodiscard]] Formula combine(SymbolKind operation, const Formula& left, const Formula& right);

    [[nodiscard]] bool varies(const Formula& formula) const;
    /// The terms that are the same for every work-item.
    [[nodiscard]] Formula uniformPart(const Formula& formula) const;
};

/// An operation on two integers, or nothing where C leaves it undefined or it grows too large.
[[nodiscard]] std::optional<std::int64_t> calculate(SymbolKind operation, std::int64_t left,
                                                    std::int64_t right);

} // namespace kiln
