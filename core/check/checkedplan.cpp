#include "check/checkedplan.h"

#include "data/text.h"
#include "data/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <regex>
#include <set>

namespace kiln::check {
namespace {

template <class T>
Bytes bytesOf(T number) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof(T)>>(number);
    return {bytes.begin(), bytes.end()};
}

Argument wide(std::uint64_t number) {
    return ValueArgument{bytesOf(number)};
}

Argument narrow(std::uint64_t number) {
    return ValueArgument{bytesOf(static_cast<std::uint32_t>(number))};
}

Argument bufferIn(const std::map<BufferId, BufferId>& buffers, std::optional<BufferId> key) {
    return key && buffers.contains(*key) ? Argument(BufferArgument{buffers.at(*key)})
                                         : NullArgument();
}

std::optional<BufferId> bufferOf(const Argument& argument) {
    const auto* buffer = std::get_if<BufferArgument>(&argument);
    return buffer != nullptr ? std::optional(buffer->buffer) : std::nullopt;
}

/// The position of a work-item among all of a launch's; past the last if it is none of them.
std::uint64_t linearId(const Extent& id, const LaunchShape& shape) {
    std::uint64_t linear = 0;
    for (std::size_t axis = std::max(id.size(), shape.global.size()); axis-- > 0;) {
        const std::uint64_t size = axis < shape.global.size() ? shape.global[axis] : 1;
        const std::uint64_t offset = axis < shape.offset.size() ? shape.offset[axis] : 0;
        const std::uint64_t position = axis < id.size() ? id[axis] - offset : 0;
        if (position >= size)
            return UINT64_MAX;
        linear = linear * size + position;
    }
    return linear;
}

class CheckPlanner {
public:
    CheckPlanner(const Plan& plan, const Device& device, const Focus& focus, CheckedPlan& checked)
        : m_original(plan),
          m_device(device),
          m_focus(focus),
          m_checked(checked),
          m_program(*checked.program),
          m_probes(m_program.probes) {}

    void make(std::span<const Kernel> kernels) {
        // The checks themselves need OpenCL C 1.2.
        static const std::regex olderStandard(R"(-cl-std=CL1\.[01])");
        Plan& plan = m_checked.plan;
        plan.programs.front() = {
            m_program.text,
            std::regex_replace(m_program.original.options, olderStandard, "-cl-std=CL1.2") + " -w"};
        plan.expectations.clear();
        // On a CPU, the first pass's worker and the host's copies take as much again.
        m_room = m_device.limits.globalBytes / (m_device.type == DeviceType::Cpu ? 2 : 1);
        for (const Buffer& buffer : plan.buffers)
            m_room -= std::min(m_room, 2 * buffer.bytes());

        m_checked.log =
            addZeroed(sizeof(LogHead) + faultKinds * (m_program.sites.size() + 1) * sizeof(Tally) +
                      m_program.regions.size() * sizeof(std::uint32_t));
        if (m_probes.recording)
            m_checked.tape = addZeroed(tapeWords * sizeof(std::uint32_t));
        if (m_probes.survey)
            addSurvey();
        if (m_probes.needsSlots())
            addSlots();
        if (m_probes.races) {
            findPureOutputs(kernels);
            addShadows();
        }
        addMarks();
        std::ranges::move(adapted(m_original.commands), std::back_inserter(m_preamble));
        plan.commands = std::move(m_preamble);
    }

private:
    BufferId addBuffer(std::uint64_t bytes) {
        m_room -= std::min(m_room, bytes);
        // The host's memory has large pages, which are much cheaper to touch than a CPU driver's.
        const HostPointer source =
            m_device.type == DeviceType::Cpu ? HostPointer::Use : HostPointer::None;
        m_checked.plan.buffers.push_back({.name = "checker",
                                          .type = DataType::of({Scalar::ULong}),
                                          .shape = {bytes / 8 + 1},
                                          .start = {Pattern()},
                                          .memory = {.hostPointer = source},
                                          .deviceOnly = true});
        return m_checked.plan.buffers.size() - 1;
    }

    BufferId addZeroed(std::uint64_t bytes) {
        const BufferId buffer = addBuffer(bytes);
        m_preamble.push_back({FillBuffer{buffer, Bytes(8)}});
        return buffer;
    }

    /// A buffer of `words` for each granule of the user's, unless the device has no room for it.
    void accompany(BufferId id, std::uint64_t words, std::string_view purpose,
                   std::map<BufferId, BufferId>& companions) {
        const Buffer& buffer = m_original.buffers[id];
        const std::uint64_t bytes =
            8 * words *
            (buffer.image ? buffer.elements() : m_program.global.granules(buffer.bytes()));
        if (bytes < std::min(m_room, m_device.limits.bufferBytes))
            companions[id] = addBuffer(bytes);
        else
            m_checked.unchecked.push_back(notChecked(
                fmt::format("{} `{}`", purpose, buffer.name),
                fmt::format("that takes {}, for which the device has no room. Try a smaller size",
                            formatBytes(bytes))));
    }

    /// Where each local argument begins, and last how much local memory there is in all.
    [[nodiscard]] std::vector<std::uint64_t> localPlaces(const Launch& launch) const {
        std::vector<std::uint64_t> places{m_program.ownLocalBytes.at(launch.kernel)};
        for (const Argument& argument : launch.arguments) {
            const auto* local = std::get_if<LocalArgument>(&argument);
            places.push_back(places.back() + (local != nullptr ? roundUp(local->bytes, 16) : 0));
        }
        return places;
    }

    [[nodiscard]] std::uint64_t localShadowWords(const Launch& launch) const {
        return m_probes.races
                   ? (localPlaces(launch).back() >> m_program.local.shift) * m_program.local.words()
                   : 0;
    }

    void addSurvey() {
        std::uint64_t items = 0;
        for (const Launch* launch : m_original.steps())
            items = std::max(items, volumeOf(launch->shape.global));
        m_checked.survey = addZeroed(sizeof(std::uint32_t) * (2 + mostOrderedGroups + items / 32));
    }

    void addSlots() {
        // No GPU runs more groups than this on a compute unit. If there are fewer slots than
        // groups that run, some wait their turn.
        m_slotCount = std::max<std::uint64_t>(1, m_device.computeUnits) *
                      (m_device.type == DeviceType::Cpu ? 4 : 32);
        std::uint64_t groups = 1;
        std::uint64_t words = 1;
        for (const Launch* launch : m_original.steps()) {
            groups =
                std::max(groups, volumeOf(launch->shape.global) / volumeOf(launch->shape.local));
            words = std::max(words, localShadowWords(*launch));
        }
        const std::uint64_t fitting =
            std::min(m_room / 4, m_device.limits.bufferBytes) / (8 * words);
        m_slotCount = std::max<std::uint64_t>(1, std::min({m_slotCount, groups, fitting}));
        m_checked.groupSlots = addZeroed(8 * m_slotCount * m_program.slotWords());
        m_localShadows = addBuffer(8 * m_slotCount * words);
    }

    [[nodiscard]] std::uint32_t shadowWords(BufferId buffer) const {
        return m_original.buffers[buffer].read ? m_program.global.words() : 1;
    }

    /// Only what a launch writes can race in it.
    [[nodiscard]] static std::set<BufferId> writtenBy(const Launch& launch) {
        std::set<BufferId> written;
        for (const BufferArgument& use : Command{launch}.uses()) {
            if (use.written)
                written.insert(use.buffer);
        }
        return written;
    }

    void addShadows() {
        std::set<BufferId> written;
        for (const Launch* launch : m_original.steps())
            written.merge(writtenBy(*launch));
        for (const BufferId id : written)
            accompany(id, shadowWords(id), "a race in", m_shadows);
    }

    /// A pure output has no fill, and is written but not added to.
    void findPureOutputs(std::span<const Kernel> kernels) {
        std::map<BufferId, bool> readAtOnce;
        for (BufferId id = 0; id < m_original.buffers.size(); ++id) {
            if (const Buffer& buffer = m_original.buffers[id];
                !buffer.hasFill && buffer.read && buffer.written)
                m_pureOutputs.insert(id);
        }
        for (const Launch* launch : m_original.steps()) {
            for (std::size_t index = 0; index < launch->arguments.size(); ++index) {
                const auto* use = std::get_if<BufferArgument>(&launch->arguments[index]);
                if (use == nullptr)
                    continue;
                if (findNamed(kernels, launch->kernel)->arguments[index].usage.accumulates)
                    m_pureOutputs.erase(use->buffer);
                if (readAtOnce.emplace(use->buffer, use->read).first->second)
                    m_checked.assumedZero.push_back(
                        m_program.kernelNamed(launch->kernel)->parameters[index]);
            }
        }
    }

    void addMarks() {
        std::set<BufferId> marked = m_pureOutputs;
        if (m_focus.buffer)
            marked.insert(*m_focus.buffer);
        for (std::size_t known = 0; std::exchange(known, marked.size()) != marked.size();) {
            forEachCommand(m_original.commands, [&](const Command& command) {
                const auto* swap = std::get_if<SwapBuffers>(&command.action);
                const auto* copy = std::get_if<CopyBuffer>(&command.action);
                if (swap != nullptr && (marked.contains(swap->one) || marked.contains(swap->other)))
                    marked.insert({swap->one, swap->other});
                if (copy != nullptr && m_focus.buffer && marked.contains(copy->to))
                    marked.insert(copy->from);
            });
        }
        for (const BufferId id : marked) {
            accompany(id, 1, "what is written of", m_checked.marks);
            if (m_checked.marks.contains(id))
                m_preamble.push_back({markAll(id, m_pureOutputs.contains(id))});
        }
    }

    [[nodiscard]] FillBuffer markAll(BufferId buffer, bool unwritten) const {
        return {m_checked.marks.at(buffer), bytesOf(unwritten ? 0 : markOfHost)};
    }

    /// Does to marks what a command does to their buffers.
    void mirror(const Command& command, std::vector<Command>& commands) const {
        const auto& marks = m_checked.marks;
        const auto reset = [&](BufferId buffer, bool unwritten) {
            if (marks.contains(buffer))
                commands.push_back({markAll(buffer, unwritten), command.queue});
        };
        const auto alike = [&](BufferId one, BufferId other) {
            const std::vector<Buffer>& all = m_checked.plan.buffers;
            return marks.contains(one) && marks.contains(other) &&
                   all[marks.at(one)].shape == all[marks.at(other)].shape;
        };
        std::visit(Overloaded{[&](const WriteBuffer& write) {
                                  reset(write.buffer, m_pureOutputs.contains(write.buffer));
                              },
                              [&](const FillBuffer& fill) { reset(fill.buffer, false); },
                              [&](const CopyBuffer& copy) {
                                  if (alike(copy.from, copy.to))
                                      commands.push_back(
                                          {CopyBuffer{marks.at(copy.from), marks.at(copy.to)},
                                           command.queue});
                                  else
                                      reset(copy.to, false);
                              },
                              [&](const SwapBuffers& swap) {
                                  if (alike(swap.one, swap.other))
                                      return commands.push_back(
                                          {SwapBuffers{marks.at(swap.one), marks.at(swap.other)}});
                                  reset(swap.one, false);
                                  reset(swap.other, false);
                              },
                              [](const auto&) {}},
                   command.action);
    }

    std::vector<Command> adapted(std::span<const Command> original) {
        std::vector<Command> commands;
        for (Command command : original) {
            if (auto* launch = std::get_if<Launch>(&command.action)) {
                std::map<BufferId, BufferId> shadows = m_shadows;
                std::erase_if(shadows, [written = writtenBy(*launch)](const auto& shadow) {
                    return !written.contains(shadow.first);
                });
                for (const auto& [buffer, shadow] : shadows)
                    commands.push_back({FillBuffer{shadow, Bytes(8)}, command.queue});
                addArguments(*launch, shadows);
            } else if (auto* loop = std::get_if<Loop>(&command.action)) {
                for (std::vector<Command>& body : loop->bodies)
                    body = adapted(body);
            }
            mirror(command, commands);
            commands.push_back(std::move(command));
        }
        return commands;
    }

    [[nodiscard]] std::uint64_t companionOf(const Argument& argument) const {
        if (const auto* local = std::get_if<LocalArgument>(&argument))
            return local->bytes;
        if (const auto* sampler = std::get_if<Sampler>(&argument))
            return (sampler->normalized ? normalizedSampler : 0) |
                   (sampler->addressing != Sampler::Addressing::None ? addressedSampler : 0);
        const auto buffer = bufferOf(argument);
        return buffer ? m_original.buffers[*buffer].bytes() : 0;
    }

    // `Rewriter::kernelParameters` follows the same order.
    void addArguments(Launch& launch, const std::map<BufferId, BufferId>& shadows) const {
        const syntax::Function& kernel = *m_program.kernelNamed(launch.kernel);
        const std::vector<std::uint64_t> places = localPlaces(launch);
        std::vector<Argument> more;
        for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
            if (!hasCompanion(*kernel.parameters[index]->type))
                continue;
            more.push_back(wide(companionOf(launch.arguments[index])));
            const auto buffer = bufferOf(launch.arguments[index]);
            if (m_probes.needsMarks())
                more.insert(more.end(),
                            {bufferIn(shadows, buffer), bufferIn(m_checked.marks, buffer),
                             narrow(buffer ? shadowWords(*buffer) : places[index])});
        }
        if (m_probes.needsSlots())
            more.insert(more.end(),
                        {BufferArgument{m_checked.groupSlots}, narrow(m_slotCount),
                         BufferArgument{m_localShadows}, narrow(localShadowWords(launch))});
        if (m_probes.recording) {
            const auto& item = m_focus.item;
            const bool wanted = item && (item->kernel.empty() || item->kernel == launch.kernel);
            more.insert(more.end(),
                        {BufferArgument{m_checked.tape}, narrow(wanted ? item->launch : UINT32_MAX),
                         wide(wanted ? linearId(item->id, launch.shape) : 0)});
            if (m_probes.survey)
                more.insert(more.end(), {BufferArgument{m_checked.survey},
                                         narrow(wanted && m_focus.alone ? 1 : 0)});
        }
        more.emplace_back(BufferArgument{m_checked.log});
        std::ranges::move(more, std::back_inserter(launch.arguments));
        launch.kernel.insert(0, checkedPrefix);
        launch.numbered = true;
    }

    const Plan& m_original;
    const Device& m_device;
    const Focus& m_focus;
    CheckedPlan& m_checked;
    const Instrumented& m_program;
    const Probes& m_probes;

    std::uint64_t m_room = 0;
    std::uint64_t m_slotCount = 1;
    BufferId m_localShadows = 0;
    std::map<BufferId, BufferId> m_shadows;
    std::set<BufferId> m_pureOutputs;
    std::vector<Command> m_preamble;
};

} // namespace

Plan CheckedPlan::rehearsal() const {
    Plan dry{.programs = plan.programs, .buffers = plan.buffers, .queues = plan.queues};
    for (Buffer& buffer : dry.buffers) {
        std::ranges::fill(buffer.shape, 2);
        buffer.start = {Pattern()};
        buffer.written = false;
        buffer.deviceOnly = true;
    }
    std::set<std::tuple<std::string, Extent, std::uint32_t>> rehearsed;
    forEachCommand(plan.commands, [&](const Command& command) {
        const auto* launch = std::get_if<Launch>(&command.action);
        if (launch == nullptr ||
            !rehearsed.emplace(launch->kernel, launch->shape.local, command.queue).second)
            return;
        Launch idle = *launch;
        idle.arguments.back() = NullArgument();
        dry.commands.push_back({std::move(idle), command.queue});
    });
    return dry;
}

CheckedPlan planCheck(const Plan& plan, std::span<const Kernel> kernels,
                      std::shared_ptr<const Instrumented> program, const Device& device,
                      const Focus& focus) {
    CheckedPlan checked{.plan = plan, .program = std::move(program)};
    checked.unchecked = checked.program->unchecked;
    CheckPlanner(plan, device, focus, checked).make(kernels);
    return checked;
}

} // namespace kiln::check
