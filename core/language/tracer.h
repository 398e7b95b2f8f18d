#pragma once

#include "language/cursor.h"

namespace kiln {

/// Follows a kernel's syntax tree with formulas in place of values, and records what it does to
/// memory. Offsets are best efforts; `Usage` errs only towards `escapes`.
class Tracer {
public:
    explicit Tracer(Kernel& kernel) : m_kernel(kernel), m_model(kernel.model) {}
    void trace(const Cursor& function);

private:
    /// An integer, or with `region` a pointer at that many bytes into it. An image, a sampler, or
    /// a struct argument stands as a pointer to its region.
    struct Value {
        Formula number;
        std::optional<std::uint32_t> region;
        Facts ifTrue;
        Facts ifFalse;
        /// Of an integer vector, such as a pixel's coordinates.
        std::vector<Formula> lanes;
    };

    /// What an lvalue stands for: a variable, memory, or neither.
    struct Place {
        const void* variable = nullptr;
        std::optional<Value> address;
        std::int64_t bytes = 0;
        /// For a swizzle of a variable, that variable's.
        std::vector<Formula>* lanes = nullptr;
    };

    struct State {
        std::map<const void*, Value> variables;
        Facts facts;
        bool reachable = true;
    };

    /// One nesting level of the walk. Past the limits, the walk stops and every pointer escapes.
    class Level {
    public:
        explicit Level(Tracer& tracer);
        Level(const Level&) = delete;
        Level& operator=(const Level&) = delete;
        ~Level() { --m_tracer.m_depth; }
        [[nodiscard]] bool exhausted() const { return m_tracer.m_exhausted; }

    private:
        Tracer& m_tracer;
    };

    // tracer.cpp: statements
    void run(const Cursor& statement);
    void declare(const Cursor& variable);
    void runLoop(const Cursor& loop);
    void runSwitch(const Cursor& statement);
    void loosenVariables(std::span<const Cursor> parts, const Formula& counter);
    [[nodiscard]] Formula afterRounds(const Formula& start, const Cursor& change,
                                      const Formula& counter,
                                      const std::map<const void*, std::vector<Cursor>>& changes);
    /// Runs both ways of a condition, and joins what they leave and the values that they return.
    Value branch(const Value& condition, const std::function<Value()>& whenTrue,
                 const std::function<Value()>& whenFalse);
    [[nodiscard]] Value either(const Value& one, const Facts& oneFacts, const Value& other,
                               const Facts& otherFacts);
    void assume(const Facts& facts);

    // tracerexpressions.cpp
    Value evaluate(const Cursor& expression);
    Value evaluateUnary(const Cursor& expression);
    Value evaluateBinary(const Cursor& expression);
    Value evaluateLogical(const Cursor& expression);
    Value evaluateCast(const Cursor& expression);
    Value evaluateVector(const Cursor& expression);
    Value applyToLanes(CXBinaryOperatorKind operation, const Value& left, const Value& right);
    Value evaluateOperands(const Cursor& expression);
    Value apply(CXBinaryOperatorKind operation, const Value& left, const Value& right,
                CXType leftType, CXType rightType);
    Value compare(CXBinaryOperatorKind operation, const Formula& difference);
    Value assign(const Cursor& expression);
    void assignLane(std::vector<Formula>& lanes, const Cursor& swizzle, const Formula& number);
    Place placeOf(const Cursor& expression);
    Value read(const Cursor& expression);
    [[nodiscard]] bool isByValue(const Value& value) const;
    Value loadedFrom(const Value& address, CXType type);
    void record(const Value& address, const Formula& bytes, const Usage& usage);
    void escape(const Value& pointer);
    Value unknown() { return {m_model.fresh()}; }

    // tracercalls.cpp
    Value call(const Cursor& expression);
    Value callFunction(const Cursor& definition, std::span<const Value> arguments);
    std::optional<Value> callWorkItemFunction(std::string_view name,
                                              std::span<const Value> arguments);
    std::optional<Value> callIntegerFunction(std::string_view name,
                                             std::span<const Value> arguments);
    std::optional<Value> callImageFunction(std::string_view name, std::span<const Value> arguments);
    std::optional<Value> callMemoryFunction(std::string_view name, const Cursor& expression,
                                            std::span<const Value> arguments);

    Kernel& m_kernel;
    AccessModel& m_model;
    State m_state;
    /// What the function being followed returns, and under which facts.
    std::vector<std::pair<Value, Facts>> m_returns;
    std::vector<const void*> m_callStack;
    int m_depth = 0;
    int m_steps = 0;
    bool m_exhausted = false;
};

} // namespace kiln
