#pragma once

#include "project/bounds.h"
#include "project/sizing.h"

// One step of the search in sizing.cpp.
namespace kiln {

using Sizes = std::vector<std::int64_t>;

struct Choice {
    /// Sizes are halved this many times.
    int scale = 0;
    Sizes local;
    bool localIsFixed = false;
    std::int64_t dataRange = 256;
    std::int64_t offset = 0;
};

/// What is wrong with a choice, the worst first.
struct Faults {
    int overflows = 0;
    bool tooLarge = false;
    int underflows = 0;
    /// Whether a local id indexes one of the kernel's own arrays.
    bool usesTile = false;

    [[nodiscard]] int weight() const {
        return overflows * 100 + (tooLarge ? 10 : 0) + std::min(underflows, 1);
    }
};

/// Works out what one choice leads to.
class Attempt {
public:
    Attempt(const Kernel& kernel, const Roles& roles, const Givens& givens, Choice choice);
    Attempt(const Attempt&) = delete;
    Attempt& operator=(const Attempt&) = delete;
    ~Attempt() = default;

    [[nodiscard]] const Faults& faults() const { return m_faults; }
    [[nodiscard]] const Sizing& sizing() const { return m_sizing; }

private:
    Formula named(SymbolKind kind, std::uint32_t axis) {
        return m_values.model().named(kind, axis);
    }
    SymbolId idOf(SymbolKind kind, std::uint32_t axis) {
        return named(kind, axis).symbols().front();
    }
    [[nodiscard]] double value(const Formula& formula) const { return m_values.valueOf(formula); }
    Formula given(const Given& known) { return m_values.parameter(known.text, known.value); }

    // attemptlaunch.cpp
    /// A parameter of the project that has this name already keeps its value.
    Formula parameter(std::string name, std::int64_t number, std::string_view reason);
    /// Sizes differ, because square inputs hide mixed-up indices.
    std::int64_t nextSize();
    void bindLocalSizes();
    void bindSettings();
    /// Whether every parameter in a formula has its value yet.
    [[nodiscard]] bool isDecided(const Formula& formula) const;
    /// The number of groups that just reaches the limit in `fact`, if it limits this dimension
    /// alone.
    std::optional<Formula> groupsReaching(const Formula& given, std::uint32_t axis);
    /// The number of groups that fills one row of an index such as `y * width + x`.
    std::optional<Formula> groupsFilling(const Formula& offset, std::uint32_t axis);
    std::optional<Formula> groupsFromAccesses(std::uint32_t axis);
    /// A size that is free, or the only one there is, or else a new one.
    Formula itemsByDefault(std::uint32_t axis);
    void bindGroupCount(std::uint32_t axis);
    void bindTotals();

    // attemptmemory.cpp
    /// Splits a length into rows by the spacings in an index.
    std::vector<Formula> shapeOf(const Formula& length, const Access& access,
                                 std::int64_t elementBytes);
    /// How often the loops around an access go round.
    double roundsOf(const Access& access);
    void measure();
    void measureAccess(const Access& access, double items, std::vector<Formula>& lengths);

    const Kernel& m_kernel;
    const Roles& m_roles;
    const Givens& m_givens;
    Choice m_choice;
    Sizing m_sizing;
    Valuation& m_values;
    Bounds m_bounds;
    Faults m_faults;
    std::size_t m_sizesMade = 0;
};

} // namespace kiln
