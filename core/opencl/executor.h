#pragma once

#include "plan/outcome.h"
#include "plan/query.h"

#include <functional>
#include <memory>

namespace kiln {

using StageListener = std::function<void(Stage)>;

/// Builds and runs plans on one device of the loaded driver. A kernel can end the process or never
/// return, so only a worker has one.
class Executor {
public:
    /// If `cores` is not 0, it uses only so many compute units.
    [[nodiscard]] static Outcome<std::unique_ptr<Executor>> open(const Device& device,
                                                                 std::uint64_t cores);
    Executor(const Executor&) = delete;
    Executor& operator=(const Executor&) = delete;
    ~Executor();

    /// Loads the driver's compiler, which makes the first build of a process several times slower.
    void warmUp();

    /// Builds the plan's programs, and runs nothing.
    [[nodiscard]] Outcome<Built> build(const Plan& plan, Ahead ahead);
    [[nodiscard]] Outcome<std::string> binaryOf(const Plan& plan);

    [[nodiscard]] Outcome<Pass> run(const Plan& plan, const StageListener& onStage);

    /// These three answer the requests `LoadPlan`, `TrySteps` and `TimePasses`.
    [[nodiscard]] Outcome<Done> load(const Plan& plan, const StageListener& onStage);
    [[nodiscard]] Outcome<Pass> tryOut(const Steps& steps, Transfers transfers,
                                       const StageListener& onStage);
    [[nodiscard]] Outcome<Samples> time(std::uint32_t passes, Caches caches,
                                        const std::optional<Steps>& steps,
                                        const StageListener& onStage);

    /// Answers one of the queries in plan/query.h.
    template <class Query>
    [[nodiscard]] Outcome<typename Query::Reply> answer(const Query& query);

private:
    struct State;
    explicit Executor(std::unique_ptr<State> state);
    std::unique_ptr<State> m_state;
};

} // namespace kiln
