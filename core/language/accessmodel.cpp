#include "language/accessmodel.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr std::int64_t widestShift = 28;

Formula intern(std::vector<Symbol>& symbols, Symbol wanted) {
    // Equal expressions stand close together, and a full search would be quadratic.
    constexpr std::ptrdiff_t reach = 2000;
    const bool isOperation = wanted.kind >= SymbolKind::Product;
    const auto from =
        isOperation ? symbols.end() - std::min(reach, std::ssize(symbols)) : symbols.begin();
    const auto known = std::find_if(from, symbols.end(), [&](const Symbol& symbol) {
        return symbol.kind == wanted.kind && symbol.index == wanted.index &&
               symbol.left == wanted.left && symbol.right == wanted.right;
    });
    const auto id = static_cast<SymbolId>(known - symbols.begin());
    if (known == symbols.end())
        symbols.push_back(std::move(wanted));
    return Formula::symbol(id);
}

} // namespace

std::optional<std::int64_t> calculate(SymbolKind operation, std::int64_t left, std::int64_t right) {
    std::int64_t product = 0;
    const bool shiftable = right >= 0 && right < 63;
    switch (operation) {
    case SymbolKind::Product:
        return __builtin_mul_overflow(left, right, &product) ? std::nullopt
                                                             : std::optional(product);
    case SymbolKind::Quotient:
        return right > 0 ? std::optional(left / right) : std::nullopt;
    case SymbolKind::Remainder:
        return right > 0 ? std::optional(left % right) : std::nullopt;
    case SymbolKind::ShiftLeft:
        return shiftable ? calculate(SymbolKind::Product, left, std::int64_t{1} << right)
                         : std::nullopt;
    case SymbolKind::ShiftRight:
        return shiftable ? std::optional(left >> right) : std::nullopt;
    case SymbolKind::BitAnd:
        return left & right;
    case SymbolKind::BitOr:
        return left | right;
    case SymbolKind::Minimum:
        return std::min(left, right);
    case SymbolKind::Maximum:
        return std::max(left, right);
    default:
        return std::nullopt;
    }
}

Formula AccessModel::named(SymbolKind kind, std::uint32_t index, const Formula& offset) {
    return intern(
        symbols,
        {.kind = kind, .index = index, .left = offset, .varies = kind >= SymbolKind::GroupId});
}

Formula AccessModel::fresh(Symbol symbol) {
    symbols.push_back(std::move(symbol));
    return Formula::symbol(static_cast<SymbolId>(symbols.size() - 1));
}

Formula AccessModel::combine(SymbolKind operation, const Formula& left, const Formula& right) {
    if (!left.isModest() || !right.isModest())
        return fresh();
    const auto leftNumber = left.asInteger();
    const auto rightNumber = right.asInteger();
    if (leftNumber && rightNumber) {
        const auto result = calculate(operation, *leftNumber, *rightNumber);
        return result ? Formula(*result) : fresh();
    }
    if (rightNumber && *rightNumber >= 0 && *rightNumber <= widestShift) {
        if (operation == SymbolKind::ShiftLeft)
            return left * (std::int64_t{1} << *rightNumber);
        if (operation == SymbolKind::ShiftRight)
            return combine(SymbolKind::Quotient, left, std::int64_t{1} << *rightNumber);
    }
    if (operation == SymbolKind::Quotient && rightNumber == 1)
        return left;
    if (operation == SymbolKind::Product && !(varies(left) && varies(right)))
        return left * right;
    return intern(
        symbols,
        {.kind = operation, .left = left, .right = right, .varies = varies(left) || varies(right)});
}

bool AccessModel::varies(const Formula& formula) const {
    return std::ranges::any_of(formula.symbols(),
                               [this](SymbolId id) { return symbols[id].varies; });
}

Formula AccessModel::uniformPart(const Formula& formula) const {
    return formula.without([this](SymbolId id) { return symbols[id].varies; });
}

} // namespace kiln
