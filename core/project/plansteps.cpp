#include "project/planning.h"

#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr std::size_t mostQueues = 16;
constexpr std::size_t longestFillPattern = 128;

using Action = decltype(Command::action);

/// The device of the chosen one's platform that a queue names.
std::optional<std::uint32_t> deviceOf(const Planning& planning, const QueueSpec& queue) {
    const Device* chosen = planning.target.device;
    if (chosen == nullptr || queue.device.empty())
        return chosen != nullptr ? chosen->address.index : 0;
    const bool other = lowerCase(queue.device) == "other";
    std::vector<Device> siblings;
    std::ranges::copy_if(planning.target.devices, std::back_inserter(siblings),
                         [&](const Device& device) {
                             return device.address.driver == chosen->address.driver &&
                                    device.address.machine == chosen->address.machine &&
                                    device.platform == chosen->platform &&
                                    !(other && device.address == chosen->address);
                         });
    const FieldPath field{"queues", queue.name, "device"};
    if (siblings.empty())
        return planning.scope.report(
            field, fmt::format("{} has no other device, and a context cannot span platforms.",
                               chosen->platform));
    const auto found = chooseDevice(siblings, other ? "0" : queue.device);
    return found ? std::optional(siblings[*found].address.index)
                 : planning.scope.report(field,
                                         fmt::format("on {}, {}", chosen->platform, found.error()));
}

void addQueue(Planning& planning, const QueueSpec& spec) {
    auto& queues = planning.plan.queues;
    queues.push_back({spec.name, deviceOf(planning, spec).value_or(0), spec.outOfOrder});
    if (queues.size() > mostQueues)
        planning.scope.report({"queues"},
                              fmt::format("a project has at most {} queues.", mostQueues));
    if (spec.outOfOrder && !planning.limits(queues.size() - 1).outOfOrder)
        planning.scope.report({"queues", spec.name, "out_of_order"},
                              "this device has no out-of-order queues.");
}

class StepPlanner {
public:
    explicit StepPlanner(Planning& planning)
        : m_planning(planning), m_scope(planning.scope), m_plan(planning.plan) {}

    /// Leaves out the steps that have a problem.
    std::vector<Command> planAll(const std::vector<Step>& steps, const FieldPath& list,
                                 const std::string& outerQueue) {
        std::vector<Command> commands;
        for (std::size_t index = 0; index < steps.size(); ++index) {
            const Step& step = steps[index];
            const Place place{list / index, step.queue.empty() ? outerQueue : step.queue};
            checkNames(step, place.path);
            const std::uint32_t queue =
                std::holds_alternative<SwapStep>(step.action) ? 0 : queueOf(place);
            auto action =
                std::visit([&](const auto& each) { return plan(each, place); }, step.action);
            m_failed = m_failed || !action;
            if (action)
                commands.push_back({std::move(*action), queue, step.name, step.after, place.path});
            m_names.push_back(step.name);
            ++m_commands;
        }
        return commands;
    }

private:
    struct Place {
        FieldPath path;
        std::string queue;
    };

    void checkNames(const Step& step, const FieldPath& path) {
        const bool enqueued = !std::holds_alternative<SwapStep>(step.action) &&
                              !std::holds_alternative<RepeatStep>(step.action);
        if (!enqueued && (!step.name.empty() || !step.after.empty()))
            m_scope.report(path, "a swap or a repeat is no command, so it has no `name` or "
                                 "`after`. Put them on a step that is one.");
        std::erase(m_names, "");
        for (const std::string& name : step.after) {
            if (std::ranges::count(m_names, name) == 0)
                m_scope.report(path / "after", fmt::format("no earlier step is named `{}`.{}", name,
                                                           suggestName(name, m_names)));
        }
    }

    /// Where the project declares no queues, naming one makes it.
    std::uint32_t queueOf(const Place& place) {
        const bool declared = !m_planning.project.queues.empty();
        if (declared && place.queue.empty())
            return 0;
        const std::string name = place.queue.empty() ? "0" : place.queue;
        if (findNamed(m_plan.queues, name) == nullptr) {
            if (declared) {
                m_scope.report(place.path / "queue",
                               fmt::format("there is no queue `{}`.{}", name,
                                           suggestName(name, namesOf(m_plan.queues))));
                return 0;
            }
            addQueue(m_planning, {name});
        }
        return static_cast<std::uint32_t>(findNamed(m_plan.queues, name) - m_plan.queues.data());
    }

    std::optional<Action> plan(const LaunchStep& step, const Place& place) {
        return planLaunch(m_planning, step, place.path, m_planning.limits(queueOf(place)));
    }

    std::optional<Action> plan(const WriteStep& step, const Place& place) {
        const auto buffer = m_planning.findBuffer(step.buffer, place.path / "write");
        return buffer ? std::optional(WriteBuffer{*buffer}) : std::nullopt;
    }

    std::optional<Action> plan(const ReadStep& step, const Place& place) {
        const auto buffer = m_planning.findBuffer(step.buffer, place.path / "read");
        return buffer ? std::optional(ReadBuffer{*buffer}) : std::nullopt;
    }

    /// Two different buffers of the same size.
    std::optional<std::pair<BufferId, BufferId>>
    pairOf(const std::string& first, const std::string& second, const FieldPath& field) {
        const auto one = m_planning.findBuffer(first, field);
        const auto other = m_planning.findBuffer(second, field);
        if (!one || !other || m_plan.buffers[*one].elements() == 0 ||
            m_plan.buffers[*other].elements() == 0)
            return std::nullopt;
        if (one == other)
            return m_scope.report(field, "this needs two different buffers.");
        const Buffer& a = m_plan.buffers[*one];
        const Buffer& b = m_plan.buffers[*other];
        if (a.bytes() != b.bytes())
            return m_scope.report(
                field,
                fmt::format("`{}` has {} and `{}` has {}. They must be the same size.", a.name,
                            counted(a.bytes(), "byte"), b.name, formatCount(b.bytes())));
        if (a.image && b.image && (a.image != b.image || a.shape != b.shape))
            return m_scope.report(field, "the two images must have the same shape and format.");
        return std::pair(*one, *other);
    }

    std::optional<Action> plan(const CopyStep& step, const Place& place) {
        const auto pair = pairOf(step.from, step.to, place.path / "copy");
        return pair ? std::optional(CopyBuffer{pair->first, pair->second}) : std::nullopt;
    }

    std::optional<Action> plan(const SwapStep& step, const Place& place) {
        const auto pair = pairOf(step.one, step.other, place.path / "swap");
        if (!pair)
            return std::nullopt;
        const Buffer& a = m_plan.buffers[pair->first];
        const Buffer& b = m_plan.buffers[pair->second];
        if (a.type != b.type || a.image != b.image || a.memory.access != b.memory.access)
            return m_scope.report(
                place.path / "swap",
                "swapped buffers must have the same type and the same access flags.");
        return SwapBuffers{pair->first, pair->second};
    }

    std::optional<Action> plan(const FillStep& step, const Place& place) {
        const auto id = m_planning.findBuffer(step.buffer, place.path / "fill");
        if (!id)
            return std::nullopt;
        const Buffer& buffer = m_plan.buffers[*id];
        Bytes pattern(buffer.type.size);
        if (!step.value.empty() &&
            !m_scope.store(step.value, buffer.type.components(), pattern, place.path / "value"))
            return std::nullopt;
        // OpenCL takes a pattern whose size is a power of two.
        for (std::size_t size = 1;
             size <= std::min(pattern.size(), longestFillPattern) && !buffer.image; size *= 2) {
            if (pattern.size() % size == 0 &&
                std::equal(pattern.begin() + static_cast<std::ptrdiff_t>(size), pattern.end(),
                           pattern.begin())) {
                pattern.resize(size);
                return FillBuffer{*id, pattern};
            }
        }
        return m_scope.report(
            place.path / "fill",
            fmt::format(
                "a fill step cannot set `{}` to this. Copy from a buffer that holds the value.",
                buffer.name));
    }

    std::optional<StopCondition> conditionOf(const RepeatStep& step, const FieldPath& field) {
        const auto id = m_planning.findBuffer(step.until, field);
        if (!id)
            return std::nullopt;
        if (m_plan.buffers[*id].image)
            return m_scope.report(field, "an image cannot end a repeat. Use a plain buffer.");
        const Component first = m_plan.buffers[*id].type.components().front();
        Bytes value(sizeOf(first.scalar));
        return m_scope.store({&step.equals, 1}, {&first, 1}, value, field)
                   ? std::optional(StopCondition{*id, value})
                   : std::nullopt;
    }

    std::optional<Action> plan(const RepeatStep& step, const Place& place) {
        const auto count = m_scope.size(step.count, place.path / "repeat");
        if (step.steps.empty())
            return m_scope.report(place.path / "repeat",
                                  "this repeat has no steps. They go under `[[steps.steps]]`.");
        const bool taken = findNamed(m_scope.locals(), step.index) != nullptr ||
                           unusedName(m_planning.project, step.index) != step.index;
        if (!step.index.empty() && (!isIdentifier(step.index) || taken))
            return m_scope.report(
                place.path / "index",
                fmt::format("`{}` cannot be the index. It needs a name that nothing else has.",
                            step.index));
        Loop loop{
            .count = count.value_or(1), .countSpelling = step.count.text, .index = step.index};
        if (!step.until.empty()) {
            loop.until = conditionOf(step, place.path / "until");
            if (!loop.until)
                return std::nullopt;
        }

        m_scope.locals().push_back({step.index});
        for (std::uint64_t round = 0;
             round < loop.count && (round == 0 || !m_failed) && m_commands <= mostCommands;
             ++round) {
            const std::uint64_t before = m_commands;
            m_scope.locals().back().value = Integer{round};
            loop.bodies.push_back(planAll(step.steps, place.path / "steps", place.queue));
            m_commands += loop.until ? 1 : 0;
            if (!m_scope.locals().back().used) {
                m_commands +=
                    std::min(mostCommands, volumeOf(Extent{m_commands - before, loop.count - 1}));
                break;
            }
        }
        m_scope.locals().pop_back();
        if (m_commands > mostCommands)
            return m_scope.report(
                place.path / "repeat",
                fmt::format("a pass has at most {} commands, and this repeat makes more.",
                            formatCount(mostCommands)));
        return count ? std::optional(std::move(loop)) : std::nullopt;
    }

    Planning& m_planning;
    Scope& m_scope;
    Plan& m_plan;
    std::vector<std::string> m_names;
    std::uint64_t m_commands = 0;
    bool m_failed = false;
};

} // namespace

void planSteps(Planning& planning) {
    for (const QueueSpec& queue : planning.project.queues)
        addQueue(planning, queue);
    if (planning.project.steps.empty())
        planning.scope.report({"steps"},
                              "there is no kernel to run. A kernel starts with `__kernel void`.");
    Plan& plan = planning.plan;
    plan.commands = StepPlanner(planning).planAll(planning.project.steps, {"steps"}, "");
    if (plan.queues.empty())
        addQueue(planning, {"0"});

    forEachCommand(plan.commands, [&](const Command& command) {
        std::visit(
            Overloaded{
                [](const WriteBuffer&) {},
                // What is downloaded needs room for a result, whether or not it changes.
                [&](const ReadBuffer& download) { plan.buffers[download.buffer].written = true; },
                [&](const Loop& loop) {
                    if (loop.until)
                        plan.buffers[loop.until->buffer].read = true;
                },
                [&](const auto&) {
                    for (const BufferArgument& use : command.uses()) {
                        plan.buffers[use.buffer].read |= use.read;
                        plan.buffers[use.buffer].written |= use.written;
                    }
                }},
            command.action);
    });
}

void planTransfers(Plan& plan) {
    std::vector<Command> commands;
    // For each buffer, the last command that used it.
    std::vector<std::optional<std::size_t>> lastUse(plan.buffers.size());
    for (Command& command : plan.commands) {
        const std::vector<BufferArgument> uses = command.uses();
        for (const BufferArgument& use : uses) {
            const Buffer& buffer = plan.buffers[use.buffer];
            if (!std::exchange(lastUse[use.buffer], 0) && !buffer.startsPoisoned() &&
                !std::holds_alternative<WriteBuffer>(command.action))
                commands.push_back({.action = WriteBuffer{use.buffer},
                                    .queue = command.queue,
                                    .origin = buffer.origin});
        }
        for (const BufferArgument& use : uses)
            lastUse[use.buffer] = commands.size();
        commands.push_back(std::move(command));
    }
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        if (const auto last = lastUse[id];
            last && plan.buffers[id].written &&
            !std::holds_alternative<ReadBuffer>(commands[*last].action))
            commands.push_back({.action = ReadBuffer{id},
                                .queue = commands[*last].queue,
                                .origin = plan.buffers[id].origin});
    }
    plan.commands = std::move(commands);
}

} // namespace kiln
