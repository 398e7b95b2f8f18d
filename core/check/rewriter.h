#pragma once

#include "check/flow.h"
#include "check/instrumented.h"

namespace kiln::check {

/// Writes a program's functions again with checks around what they do.
///
/// Each function becomes a twin with another name that also takes the work-item's state, and a
/// region's number beside each pointer. The original stays as a prototype, so that any expression's
/// type can be had from `__typeof__` and its own text. Statement expressions make sure that each
/// expression is evaluated once, and in its order.
class Rewriter {
public:
    Rewriter(Instrumented& program, const Plan& plan, const Device& device);
    /// Gives the reason if it cannot.
    [[nodiscard]] std::optional<Obstacle> rewrite();

private:
    using Node = syntax::Node;

    /// `companion` is an `int` expression that holds once `text` has been evaluated.
    struct Value {
        std::string text;
        std::string companion = "0";
    };

    /// An lvalue in memory: an object whose address can be taken, members of it, and lanes of
    /// those.
    struct Place {
        Value object;
        /// The type of the object's address.
        std::string pointerType;
        std::uint64_t alignment = 1;
        const syntax::Type* type = nullptr;
        std::string members;
        std::string swizzle;
        std::vector<std::uint32_t> lanes;
        /// Each is followed by `&&`, and says that an index was within its array.
        std::string guards;
    };

    /// One access: the call that checks it, and the statement that records it afterwards.
    struct Probe {
        std::string check;
        std::string record;
    };

    /// A call's arguments, each evaluated once.
    struct Arguments {
        std::string setup;
        std::vector<Value> values;
        [[nodiscard]] std::string passedTo(std::string_view function) const;
    };

    /// A call that a whole group must make: statements for before the wait, and an expression for
    /// after it.
    struct Collective {
        std::size_t site = 0;
        std::string arrival;
        std::string work;
    };

    /// The function whose text is in hand. One that is written out in a kernel has a suffix to
    /// keep its labels apart.
    struct Frame {
        const syntax::Function* function = nullptr;
        std::string suffix;
    };

    // rewriter.cpp: the program and its functions
    [[nodiscard]] std::string switches() const;
    [[nodiscard]] std::string twinHeading(const syntax::Heading& heading, bool asKernel);
    [[nodiscard]] std::string kernelParameters(const syntax::Function& kernel) const;
    [[nodiscard]] std::string kernelPrologue(const syntax::Function& kernel);
    [[nodiscard]] std::string twinBody(const syntax::Function& function, bool asKernel);
    /// From entering the frame's function to leaving it.
    [[nodiscard]] std::string framedBody();
    [[nodiscard]] std::string resultName() const { return "kiln_result" + m_frame.suffix; }
    [[nodiscard]] std::string_view textOf(const Node& node) const { return m_tree.textOf(node); }
    [[nodiscard]] std::string typeOf(const Node& node) const;
    [[nodiscard]] std::string freshName();
    /// An `int` that the whole function can use.
    [[nodiscard]] std::string freshFlag();
    [[nodiscard]] std::size_t addSite(Site site);
    [[nodiscard]] std::size_t regionOf(const Region& region);
    void noteUnchecked(const Node& node, std::string_view what, std::string_view reason);

    // rewritecounts.cpp
    void count(const Node& node, const Counts& counts);
    void countArithmetic(const Node& node);
    /// Makes what follows count apart from what went before; gives the expression that counts it.
    [[nodiscard]] std::string beginCounter(std::string_view times = "1");
    /// For a part that runs more or less often than what is around it.
    [[nodiscard]] std::string counted(const std::function<std::string()>& write, char separator);
    [[nodiscard]] std::string flushMacro() const;

    // rewritestatements.cpp
    [[nodiscard]] std::string sequence(std::span<const Node> statements);
    [[nodiscard]] std::string statement(const Node& node);
    [[nodiscard]] std::string arm(const Node& node);
    [[nodiscard]] std::string declarations(const Node& node);
    [[nodiscard]] std::string loop(const Node& node);
    [[nodiscard]] std::string jump(const Node& node);
    [[nodiscard]] std::string decision(const Node& owner);
    /// Expressions for the recording; without one, they do nothing.
    [[nodiscard]] std::string step(const Node& node, std::uint32_t order);
    [[nodiscard]] std::string mark(Site::Kind kind, const Node& node);
    [[nodiscard]] std::string keep(const Node& node, const syntax::Variable& variable, bool known);

    // rewritebarriers.cpp
    /// The statements that make an expression's calls with barriers, before the rest of it.
    [[nodiscard]] std::string hoistBarriers(const Node& expression);
    [[nodiscard]] std::string beginRound(const Node& loop, std::string& beforeLoop);
    [[nodiscard]] std::string leaveAndResume(std::size_t place, std::string_view label);
    [[nodiscard]] std::string writtenOut(const Node& call);
    [[nodiscard]] std::string aroundOneBarrier(std::string_view body) const;

    // rewriteexpressions.cpp
    [[nodiscard]] Value value(const Node& node);
    [[nodiscard]] std::string spliced(const Node& node, std::span<const std::string> parts) const;
    [[nodiscard]] std::string spliced(const Node& node);
    [[nodiscard]] Value cast(const Node& node);
    [[nodiscard]] Value binary(const Node& node);
    [[nodiscard]] Value conditional(const Node& node);
    [[nodiscard]] Value call(const Node& node);
    [[nodiscard]] Value variableValue(const Node& node);
    [[nodiscard]] Value assignToVariable(const Node& node, const syntax::Variable& variable);
    [[nodiscard]] std::string rightOperand(const Node& node);
    /// Evaluates `source` as a `type`, and leaves its companion in `flag`.
    [[nodiscard]] std::string tracked(const Value& source, std::string_view type,
                                      std::string_view flag);
    [[nodiscard]] static bool isTracked(const syntax::Variable& variable);
    [[nodiscard]] std::string companionOf(const syntax::Variable& variable);
    /// The companion of a pointer whose origin is not known.
    [[nodiscard]] std::string lookedUp();

    // rewritememory.cpp
    [[nodiscard]] static bool isPlace(const Node& node);
    [[nodiscard]] Place place(const Node& node, bool accessed);
    [[nodiscard]] Place variablePlace(const Node& node);
    [[nodiscard]] Place elementPlace(const Node& node, bool accessed);
    [[nodiscard]] Place partPlace(const Node& node, bool accessed);
    [[nodiscard]] std::string guardedIndex(const Node& node, const Node& index,
                                           std::uint64_t length, Place& within);
    [[nodiscard]] Value load(const Node& node);
    [[nodiscard]] Value store(const Node& node);
    [[nodiscard]] Value update(const Node& node);
    [[nodiscard]] Probe probe(const Node& node, const Place& place, std::uint8_t operation,
                              const std::string& pointer, std::string_view hash = "0");
    [[nodiscard]] Probe probe(Site site, const Value& pointer, std::string_view hash = "0");
    [[nodiscard]] std::string addressOf(std::string_view pointer, AddressSpace space);
    void noteStore(AddressSpace space, std::uint64_t alignment);

    // rewritebuiltins.cpp
    [[nodiscard]] Value builtIn(const Node& node);
    [[nodiscard]] Arguments hoisted(const Node& node);
    [[nodiscard]] std::string guardedCall(const Node& node, const Arguments& arguments,
                                          const Probe& probe);
    [[nodiscard]] std::optional<std::string> throughPointer(const Node& node);
    [[nodiscard]] Collective collective(const Node& node);
    [[nodiscard]] std::string asynchronousCopy(const Node& node, const Arguments& arguments);
    [[nodiscard]] std::string pixelAccess(const Node& node);
    [[nodiscard]] std::string printing(const Node& node);

    Instrumented& m_program;
    const syntax::Tree& m_tree;
    const Probes& m_probes;
    const Plan& m_plan;
    const Device& m_device;
    std::vector<const syntax::Function*> m_kernels;
    Flow m_flow;

    std::size_t m_names = 0;
    std::map<Region, std::size_t> m_regions;
    /// What the program turns out to need of the runtime.
    struct {
        bool generic = false;
        bool images = false;
        bool looksUp = false;
        bool lenient = false;
    } m_needs;

    /// About the twin in hand.
    struct Current {
        /// Whether it is a kernel whose barriers all jump to one.
        bool insideOut = false;
        std::vector<std::size_t> resumes;
        /// The counters of the loops with barriers that are around the statement in hand.
        std::vector<std::string> rounds;
        std::set<std::string> flags;
        std::map<const syntax::Variable*, std::uint64_t> localPlaces;
        std::uint64_t localBytes = 0;
        std::size_t counter = 0;
    } m_current;
    Frame m_frame;
    /// What stands for the calls that have been hoisted.
    std::map<const Node*, Value> m_hoisted;
};

} // namespace kiln::check
