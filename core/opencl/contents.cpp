#include "opencl/session.h"

#include "data/datafile.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

// How a session makes buffers' starting and expected contents.
namespace kiln {
namespace {

Buffer flattened(Buffer buffer) {
    buffer.image.reset();
    buffer.memory = {};
    return buffer;
}

} // namespace

Outcome<void> Session::loadContents(const Plan& previous, const StageListener& onStage) {
    const auto sameCode = [&](const Contents& contents) {
        return std::ranges::all_of(contents.launches(), [&](const Launch* launch) {
            return m_plan.programs[launch->program] == previous.programs[launch->program];
        });
    };
    const bool sameStart = m_plan.buffers == previous.buffers &&
                           std::ranges::all_of(m_plan.buffers, sameCode, &Buffer::start);
    if (sameStart && m_plan.expectations == previous.expectations &&
        std::ranges::all_of(m_plan.expectations, sameCode, &Expectation::contents))
        return {};

    m_expected.clear();
    m_residence.reset();
    if (m_devices.size() == 1 &&
        Residence::suits(m_housekeeping.getInfo<CL_QUEUE_DEVICE>(), m_plan.buffers))
        m_residence.emplace(m_housekeeping);
    if (!sameStart) {
        m_slots.clear();
        for (const Buffer& buffer : m_plan.buffers)
            m_slots.push_back({DeviceMemory(m_housekeeping, buffer),
                               buffer.deviceOnly ? HostMemory() : HostMemory(buffer.bytes()),
                               buffer.written ? HostMemory(buffer.bytes()) : HostMemory()});
        for (const BufferId id : m_plan.fillOrder) {
            if (auto made = make(m_plan.buffers[id].start, m_plan.buffers[id],
                                 m_slots[id].start.bytes(), onStage);
                !made)
                return made;
        }
    }
    for (const Expectation& expectation : m_plan.expectations) {
        Buffer buffer = m_plan.buffers[expectation.buffer];
        buffer.origin = expectation.origin;
        if (expectation.sum) {
            buffer.type = DataType::of(expectation.sum->type);
            buffer.shape = {expectation.sum->count};
        }
        const MutableBytes target = m_expected.emplace_back(buffer.bytes()).bytes();
        if (expectation.ofOwnResult)
            continue;
        // A reference kernel may add to the buffer, as the kernel under test does.
        if (!expectation.sum && std::holds_alternative<Launch>(expectation.contents.whole))
            std::ranges::copy(m_slots[expectation.buffer].start.bytes(), target.begin());
        if (auto made = make(expectation.contents, buffer, target, onStage); !made)
            return made;
    }
    return {};
}

Outcome<void> Session::make(const Contents& contents, const Buffer& buffer, MutableBytes target,
                            const StageListener& onStage) {
    Outcome<void> made = make(contents.whole, buffer, target, onStage);
    for (auto part = contents.fields.begin(); made && part != contents.fields.end(); ++part) {
        const Field& field = buffer.type.fields[part->field];
        Buffer column = buffer;
        column.type = DataType::of(field.type);
        const HostMemory values(column.bytes());
        made = make(part->recipe, column, values.bytes(), onStage);
        scatterField(buffer.type, field, values.bytes(), target);
    }
    return made;
}

Outcome<void> Session::make(const Recipe& recipe, const Buffer& buffer, MutableBytes target,
                            const StageListener& onStage) {
    Outcome<void> made;
    std::visit(
        Overloaded{[&](const Poison&) { fillRepeating(target, poisonOf(buffer.type)); },
                   [&](const Pattern& pattern) { fillRepeating(target, pattern.bytes); },
                   [&](const Launch& launch) { made = compute(launch, buffer, target, onStage); },
                   [&](const DataFile& file) {
                       if (const auto loaded =
                               loadDataFile(file.path, buffer.type, buffer.shape, target);
                           !loaded)
                           made = fail(Status::Invalid, Code::File, loaded.error(), buffer.origin);
                   },
                   [&](const auto& random) {
                       fillRandom(target, buffer.type.fields.front().type, random);
                   }},
        recipe);
    return made;
}

Outcome<void> Session::compute(const Launch& launch, const Buffer& buffer, MutableBytes target,
                               const StageListener& onStage) {
    std::list<DeviceMemory> scratch;
    const DeviceMemory* result = nullptr;
    const auto filled = [this](const DeviceMemory& memory, ByteView contents) {
        memory.write(m_housekeeping, contents, {});
        return memory.handle();
    };
    const cl::Kernel& kernel = bind(launch, [&](const Argument& argument) {
        if (const auto* own = std::get_if<ResultArgument>(&argument)) {
            if (result == nullptr)
                result =
                    &scratch.emplace_back(m_housekeeping, own->flat ? flattened(buffer) : buffer);
            return filled(*result, target);
        }
        const auto& used = std::get<BufferArgument>(argument);
        const Buffer& source = m_plan.buffers[used.buffer];
        const bool readable = !source.image && source.memory.access != KernelAccess::WriteOnly;
        const Slot& slot = m_slots[used.buffer];
        return filled(used.flat && !readable
                          ? scratch.emplace_back(m_housekeeping, flattened(source))
                          : slot.device,
                      slot.start.bytes());
    });
    if (auto fits = checkResources(launch, kernel); !fits)
        return fits;
    onStage(Stage::Computing);
    enqueueLaunch(m_housekeeping, kernel, launch.shape, {});
    result->read(m_housekeeping, target, {});
    onStage(Stage::Filling);
    if (result->findOverrun(m_housekeeping, 0))
        return fail(Status::Fault, Code::OutOfBounds,
                    fmt::format("the reference kernel `{}` writes outside `{}`.", launch.kernel,
                                buffer.name),
                    launch.origin);
    return {};
}

} // namespace kiln
