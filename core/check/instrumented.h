#pragma once

#include "check/log.h"
#include "language/syntaxtree.h"
#include "plan/plan.h"

#include <map>

// A program rewritten so that it checks and records itself, and the key to what it then reports.
namespace kiln::check {

/// What is looked for beyond bounds, divisions by zero and divergent barriers.
struct Probes {
    /// Races, and reads of memory that nothing wrote.
    bool races = false;
    bool counts = false;
    bool recording = false;
    /// With a recording: the order of the groups and the idle work-items, or one group alone.
    bool survey = false;

    [[nodiscard]] bool needsSlots() const { return races || counts; }
    [[nodiscard]] bool needsMarks() const { return races || recording; }
    bool operator==(const Probes&) const = default;
};

/// A place in the program that reports or records.
struct Site {
    enum class Kind : std::uint8_t {
        Access,
        /// The whole stretch of an asynchronous copy.
        Stretch,
        Pixel,
        /// An index into an inner dimension, or into an array in a struct.
        Index,
        Division,
        Barrier,
        // Only in a recording.
        Step,
        Branch,
        Enter,
        Leave,
        Assign,
    };

    Kind kind = Kind::Step;
    const syntax::Node* node = nullptr;
    const syntax::Function* function = nullptr;
    /// Of an access: `Operation` flags, the type of its elements, its size, and the lanes in use.
    std::uint8_t operation = 0;
    const syntax::Type* type = nullptr;
    std::uint64_t bytes = 0;
    std::vector<std::uint32_t> lanes;
    const syntax::Variable* variable = nullptr;
    /// Of a step: where work-items are apart, those at the lowest go first. A loop's test comes
    /// after its body, so that they all end a round before any begins the next; only its order is
    /// odd.
    std::uint32_t order = 0;

    [[nodiscard]] bool isStep() const { return kind == Kind::Step || kind == Kind::Leave; }
    /// Where it stands in the tree's text; a function is left at its closing brace.
    [[nodiscard]] std::uint32_t offset() const {
        return kind == Kind::Leave ? node->end - 1 : node->begin;
    }
};

/// Memory that accesses are checked against: a variable, or what a kernel's argument points to.
struct Region {
    const syntax::Variable* variable = nullptr;
    bool isArgument = false;

    /// Of the variable, or of an element of the argument.
    [[nodiscard]] const syntax::Type& type() const;
    /// "c[1000]" or "tile[3][16]"; the first index may be outside the array.
    [[nodiscard]] std::string nameAt(std::int64_t offset) const;
    /// With the field or lane there, if an element has several: "p[3].at.x".
    [[nodiscard]] std::string partAt(std::int64_t offset) const;
    /// What the last index of that name counts.
    [[nodiscard]] std::int64_t elementBytes() const;
    auto operator<=>(const Region&) const = default;
};

/// What kernels do. Accesses are those to global, constant and local memory; an operation on a
/// vector counts once for each lane, and a multiply-add twice.
struct Counts {
    std::uint64_t loads = 0;
    std::uint64_t stores = 0;
    std::uint64_t globalBytes = 0;
    std::uint64_t localBytes = 0;
    std::uint64_t floatOperations = 0;
    std::uint64_t integerOperations = 0;
    /// Those of the loads that are not from local memory.
    std::uint64_t globalLoads = 0;

    void add(const Counts& other, std::uint64_t times = 1);
    bool operator==(const Counts&) const = default;
};

/// How one address space is shadowed.
struct Shadowing {
    /// A granule has two to this power of bytes: as many as the narrowest store.
    std::uint32_t shift = 4;
    bool hasAtomics = false;

    [[nodiscard]] std::uint64_t granules(std::uint64_t bytes) const { return (bytes >> shift) + 1; }
    /// The words of shadow for a granule of memory that is read too.
    [[nodiscard]] std::uint32_t words() const { return hasAtomics ? 5 : 3; }
};

struct Instrumented {
    Probes probes;
    /// What the user wrote, and that text's tree once preprocessed.
    ProgramSource original;
    std::unique_ptr<const syntax::Tree> tree;
    /// The offset at which each line of the tree's text begins, and the original's line for it.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lines;

    std::string text;
    std::vector<Site> sites;
    /// The first stands for no region.
    std::vector<Region> regions{{}};
    /// For each counter, what one count of it stands for, by the offset in the tree's text.
    std::vector<std::map<std::uint32_t, Counts>> counters;
    Shadowing global;
    Shadowing local;
    /// The bytes of local memory that each kernel declares.
    std::map<std::string, std::uint64_t> ownLocalBytes;
    std::uint32_t itemBits = 24;
    /// What the checks do not cover.
    Diagnostics unchecked;

    /// The line in the user's files of an offset in the tree's text.
    [[nodiscard]] Location lineAt(std::uint32_t offset) const;
    /// With a column too, unless a macro hides the node.
    [[nodiscard]] Location locate(const syntax::Node& node) const;
    /// The node's text, on one line and cut to a length that suits a message.
    [[nodiscard]] std::string quote(const syntax::Node& node) const;
    [[nodiscard]] const syntax::Function* kernelNamed(std::string_view name) const;

    /// Where a word of shadow has its work-item and its site.
    [[nodiscard]] std::uint32_t itemShift() const { return 64 - itemBits; }
    [[nodiscard]] std::uint32_t siteShift() const;
    /// A slot has its lock, and then the counters; no two share a cache line.
    [[nodiscard]] std::uint64_t slotWords() const { return roundUp(1 + counters.size(), 16); }
};

/// What a checked kernel's name begins with.
constexpr std::string_view checkedPrefix = "kiln_kernel_";

/// Whether a region or a sampler's flags travel beside a value of this type.
[[nodiscard]] bool hasCompanion(const syntax::Type& type);

/// Rewrites the kernels that the plan launches. The failure is a warning that says why it cannot.
[[nodiscard]] tl::expected<std::shared_ptr<const Instrumented>, Diagnostic>
instrument(const Plan& plan, const Device& device, Probes probes);
/// "WHAT is not checked: REASON."
[[nodiscard]] Diagnostic notChecked(std::string_view what, std::string_view reason,
                                    Location location = {});

} // namespace kiln::check
