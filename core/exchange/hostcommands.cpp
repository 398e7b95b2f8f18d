#include "exchange/hostwriter.h"

#include "data/text.h"
#include "project/memoryflags.h"

#include <fmt/format.h>

#include <algorithm>

namespace kiln {
namespace {

std::string sizeList(const HostWriter& out, const Spelling& sizes, std::string_view each = "") {
    std::vector<std::string> texts;
    for (const std::string& size : sizes)
        texts.push_back(each.empty() ? out.size(size)
                                     : out.book().say(each, {{"value", out.size(size)}}));
    return fmt::format("{}", fmt::join(texts, ", "));
}

/// An image's width, height and depth.
Spelling regionOf(const Buffer& buffer) {
    Spelling region(buffer.shapeSpelling.rbegin(), buffer.shapeSpelling.rend());
    region.resize(3, "1");
    return region;
}

std::string bytesOf(HostWriter& out, const HostArray& array) {
    return out.book().say("bytes", {{"count", array.count}, {"type", out.typeName(array.type)}});
}

void writeValue(HostWriter& out, const ValueArgument& value, Phrasebook::Slots slots) {
    const std::vector<Component> components = value.type.components();
    const auto numberAt = [&](std::size_t index) {
        const auto& [name, scalar, offset] = components[index];
        return value.spelling[index].empty()
                   ? out.literal(scalar, ByteView(value.bytes).subspan(offset))
                   : out.value(value.spelling[index], scalar);
    };
    slots["type"] = out.typeName(value.type);
    if (components.size() == 1 && !value.type.isStruct()) {
        slots["value"] = numberAt(0);
        out.write("argument.scalar", slots);
        return;
    }
    out.write("value.open", slots);
    std::size_t index = 0;
    for (const Field& field : value.type.fields) {
        const std::string member = HostWriter::memberName(field);
        for (std::size_t lane = 0; lane < field.type.lanes; ++lane) {
            std::string element = "value";
            if (value.type.isStruct())
                element += out.isPython() ? fmt::format("[\"{}\"]", member) : "." + member;
            if (field.type.lanes > 1)
                element +=
                    out.isPython() ? fmt::format("[0, {}]", lane) : fmt::format(".s[{}]", lane);
            out.write("value.set", {{"element", element}, {"value", numberAt(index++)}});
        }
    }
    out.write("argument.value", slots);
}

/// The body that shows the most, for a loop whose inner loops may not run in every round.
const std::vector<Command>& fullestBody(const Loop& loop) {
    const std::function<std::size_t(const std::vector<Command>&)> weight =
        [&](const std::vector<Command>& body) {
            std::size_t count = body.size();
            for (const Command& command : body) {
                if (const auto* inner = std::get_if<Loop>(&command.action);
                    inner != nullptr && !inner->bodies.empty())
                    count += weight(fullestBody(*inner));
            }
            return count;
        };
    return *std::ranges::max_element(loop.bodies, {}, weight);
}

/// With several queues, or one that is out of order, each buffer has an event: that of the last
/// command that used it, which the next one waits for.
class PassWriter {
public:
    explicit PassWriter(HostWriter& out)
        : m_out(out),
          m_plan(out.plan()),
          m_ordered(m_plan.queues.size() > 1 || m_plan.queues.front().outOfOrder) {}

    void writeAll() {
        forEachCommand(m_plan.commands, [this](const Command& command) {
            if (!command.name.empty() && std::ranges::count(m_stepNames, command.name) == 0)
                m_stepNames.push_back(command.name);
        });
        if (m_ordered) {
            for (const Buffer& buffer : m_plan.buffers)
                m_out.create("event", "event", buffer.name + "_event",
                             {{"queue", queueName(m_plan, 0)}});
            for (const std::string& name : m_stepNames)
                m_out.create("event", "event", eventOf(name), {{"queue", queueName(m_plan, 0)}});
        }
        for (BufferId id = 0; id < m_plan.buffers.size(); ++id) {
            if (m_plan.buffers[id].startsPoisoned())
                write({.action = WriteBuffer{id}, .origin = m_plan.buffers[id].origin / "fill"});
        }
        std::ranges::for_each(m_plan.commands, [this](const Command& command) { write(command); });
        m_out.setOrigin({});
        for (std::uint32_t queue = 0; queue < m_plan.queues.size(); ++queue)
            m_out.write("wait", {{"queue", queueName(m_plan, queue)}});
    }

private:
    [[nodiscard]] std::string memoryOf(BufferId id) const {
        return m_plan.buffers[id].name + "_device";
    }
    [[nodiscard]] std::string eventOf(BufferId id) const {
        return m_plan.buffers[id].name + "_event";
    }
    [[nodiscard]] std::string eventOf(const std::string& step) const {
        return fmt::format("step_{}_done",
                           std::ranges::find(m_stepNames, step) - m_stepNames.begin());
    }

    void write(const Command& command) {
        m_out.setOrigin(command.origin);
        std::visit([&](const auto& action) { write(command, action); }, command.action);
    }

    /// Calls `say` for the command itself, between what orders it.
    template <class Say>
    void enqueue(const Command& command, const std::vector<BufferArgument>& uses, Say say) {
        const std::string queue = queueName(m_plan, command.queue);
        std::vector<std::string> kept;
        for (const BufferArgument& use : uses) {
            if (std::ranges::count(kept, eventOf(use.buffer)) == 0)
                kept.push_back(eventOf(use.buffer));
        }
        std::vector<std::string> awaited = kept;
        std::ranges::transform(command.after, std::back_inserter(awaited),
                               [this](const std::string& step) { return eventOf(step); });
        if (!command.name.empty()) {
            kept.push_back(eventOf(command.name));
            awaited.push_back(kept.back());
        }
        if (!m_ordered || awaited.empty()) {
            say(HostOrder{queue, m_out.book().say("unordered")});
            return;
        }
        m_out.write("ordered.open", {{"events", fmt::format("{}", fmt::join(awaited, ", "))}});
        if (usesTwoDevices(m_out.project()))
            m_out.write("ordered.wait", {{"count", std::to_string(awaited.size())}});
        m_out.indent(m_out.isPython() ? 0 : 1);
        say(HostOrder{queue,
                      m_out.book().say("ordered", {{"count", std::to_string(awaited.size())}})});
        m_out.indent(m_out.isPython() ? 0 : -1);
        for (const std::string& event : kept)
            m_out.write("ordered.keep", {{"event", event}});
        m_out.write("ordered.close", {{"queue", queue}});
    }

    void transfer(const Command& command, BufferId id, std::string_view direction,
                  std::string_view array) {
        const Buffer& buffer = m_plan.buffers[id];
        enqueue(command, command.uses(), [&](const HostOrder& order) {
            writeTransfer(m_out, direction, memoryOf(id), buffer, arrayOf(buffer, array), order);
        });
    }
    void write(const Command& command, const WriteBuffer& action) {
        transfer(command, action.buffer, "write", "host");
    }
    void write(const Command& command, const ReadBuffer& action) {
        transfer(command, action.buffer, "read", "result");
    }

    void write(const Command& command, const Launch& launch) {
        const std::string kernel = launch.kernel + "_kernel";
        writeArguments(m_out, kernel, launch, [this](const Argument& argument) {
            return memoryOf(std::get<BufferArgument>(argument).buffer);
        });
        enqueue(command, command.uses(),
                [&](const HostOrder& order) { writeLaunch(m_out, kernel, launch, order); });
    }

    void write(const Command& command, const CopyBuffer& copy) {
        const Buffer& from = m_plan.buffers[copy.from];
        const Buffer& to = m_plan.buffers[copy.to];
        enqueue(command, command.uses(), [&](const HostOrder& order) {
            m_out.write(fmt::format("copy.{}.{}", from.image ? "image" : "buffer",
                                    to.image ? "image" : "buffer"),
                        {{"queue", order.queue},
                         {"order", order.order},
                         {"from", memoryOf(copy.from)},
                         {"to", memoryOf(copy.to)},
                         {"bytes", bytesOf(m_out, arrayOf(from, "host"))},
                         {"region", sizeList(m_out, regionOf(from.image ? from : to), "size")}});
        });
    }

    void write(const Command& command, const FillBuffer& fill) {
        enqueue(command, command.uses(), [&](const HostOrder& order) {
            m_out.write("fill",
                        {{"queue", order.queue},
                         {"order", order.order},
                         {"memory", memoryOf(fill.buffer)},
                         {"pattern", HostWriter::escapedBytes(fill.pattern)},
                         {"length", std::to_string(fill.pattern.size())},
                         {"bytes", bytesOf(m_out, arrayOf(m_plan.buffers[fill.buffer], "host"))}});
        });
    }

    void write(const Command& /*command*/, const SwapBuffers& swap) {
        m_out.write("swap", {{"one", memoryOf(swap.one)}, {"other", memoryOf(swap.other)}});
        if (m_ordered)
            m_out.write("swap.events",
                        {{"one", eventOf(swap.one)}, {"other", eventOf(swap.other)}});
    }

    void write(const Command& command, const Loop& loop) {
        if (loop.bodies.empty())
            return;
        const std::string index = loop.index.empty()
                                      ? fmt::format("round{}", command.origin.size() / 2)
                                      : m_out.nameFor(loop.index);
        m_out.write("loop.open", {{"index", index}, {"count", m_out.operand(loop.countSpelling)}});
        m_out.indent(1);
        std::ranges::for_each(fullestBody(loop), [this](const Command& inner) { write(inner); });
        m_out.setOrigin(command.origin / "until");
        if (const auto& until = loop.until) {
            const Scalar scalar = m_plan.buffers[until->buffer].type.fields.front().type.scalar;
            const Phrasebook::Slots slots{{"scalar", m_out.typeName(DataType::of({scalar}))},
                                          {"value", m_out.literal(scalar, until->value)}};
            m_out.write("until.open", slots);
            enqueue(command, {{until->buffer}}, [&](const HostOrder& order) {
                m_out.write("until.read", {{"queue", order.queue},
                                           {"order", order.order},
                                           {"memory", memoryOf(until->buffer)}});
            });
            m_out.write("until.close", slots);
        }
        m_out.indent(-1);
        m_out.setOrigin(command.origin);
        m_out.write("loop.close");
    }

    HostWriter& m_out;
    const Plan& m_plan;
    bool m_ordered;
    std::vector<std::string> m_stepNames;
};

} // namespace

std::string queueName(const Plan& plan, std::uint32_t queue) {
    if (plan.queues.size() == 1)
        return "queue";
    return isIdentifier(plan.queues[queue].name) ? plan.queues[queue].name + "_queue"
                                                 : fmt::format("queue{}", queue);
}

bool usesTwoDevices(const Project& project) {
    return std::ranges::any_of(project.queues,
                               [](const QueueSpec& queue) { return !queue.device.empty(); });
}

std::string programName(std::uint32_t program) {
    return program == 0 ? "program" : "program_of_expressions";
}

void createMemory(HostWriter& out, const std::string& name, const Buffer& buffer,
                  const std::string& count) {
    const Phrasebook& book = out.book();
    const auto flag = [&](std::string_view word) {
        return book.say("flag", {{"name", upperCase(word)}});
    };
    Phrasebook::Slots slots{
        {"flags", flag(accessWords.at(static_cast<std::size_t>(buffer.memory.access)))},
        {"count", count},
        {"type", out.typeName(buffer.type)},
        {"pointer", book.say("pointer.none")}};
    if (buffer.memory.hostPointer != HostPointer::None)
        slots["flags"] +=
            " | " + flag(hostPointerWords.at(static_cast<std::size_t>(buffer.memory.hostPointer)));
    if (buffer.memory.hostPointer == HostPointer::Use)
        slots["pointer"] =
            book.say("pointer", {{"array", createArray(out, buffer, "storage").name}});
    if (const auto& image = buffer.image) {
        constexpr std::array kinds{"IMAGE1D", "IMAGE1D_ARRAY", "IMAGE2D", "IMAGE2D_ARRAY",
                                   "IMAGE3D"};
        const Spelling region = regionOf(buffer);
        const bool layered =
            image->kind == ImageKind::LineArray || image->kind == ImageKind::PlaneArray;
        slots.insert({{"order", image->format.order},
                      {"channel", image->format.channel},
                      {"kind", kinds.at(static_cast<std::size_t>(image->kind))},
                      {"width", out.size(region[0])},
                      {"height", image->kind == ImageKind::LineArray ? "1" : out.size(region[1])},
                      {"depth", image->kind == ImageKind::Volume ? out.size(region[2]) : "1"},
                      {"layers", layered ? out.size(buffer.shapeSpelling.front()) : "0"},
                      {"sides", sizeList(out, {buffer.shapeSpelling.rbegin(),
                                               buffer.shapeSpelling.rend()})}});
    }
    out.create(buffer.image ? "image" : "buffer", "buffer", name, slots);
}

void writeTransfer(HostWriter& out, std::string_view direction, const std::string& memory,
                   const Buffer& buffer, const HostArray& array, const HostOrder& order) {
    const char* way = buffer.memory.transfer == Transfer::Map ? ".map" : "";
    out.write(fmt::format("{}{}", direction, buffer.image ? ".image" : way),
              {{"queue", order.queue},
               {"order", order.order},
               {"memory", memory},
               {"array", array.name},
               {"bytes", bytesOf(out, array)},
               {"region", sizeList(out, regionOf(buffer), "size")}});
}

void writeArguments(HostWriter& out, const std::string& kernel, const Launch& launch,
                    const std::function<std::string(const Argument&)>& memoryOf) {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Argument& argument = launch.arguments[index];
        out.setOrigin(launch.argumentNames.empty()
                          ? launch.origin
                          : launch.origin / "args" / launch.argumentNames[index]);
        const auto set = [&](std::string_view phrase, std::string_view slot,
                             const std::string& text) {
            out.write(phrase, {{"kernel", kernel}, {"index", std::to_string(index)}, {slot, text}});
        };
        std::visit(
            Overloaded{[&](const ValueArgument& value) {
                           writeValue(out, value,
                                      {{"kernel", kernel}, {"index", std::to_string(index)}});
                       },
                       [&](const NullArgument&) { set("argument.null", "name", ""); },
                       [&](const LocalArgument& local) {
                           set("argument.local", "bytes", out.size(local.spelling));
                       },
                       [&](const Sampler& sampler) {
                           set("argument.object", "name", samplerName(sampler));
                       },
                       [&](const auto&) { set("argument.object", "name", memoryOf(argument)); }},
            argument);
    }
    out.setOrigin(launch.origin);
}

std::string samplerName(const Sampler& sampler) {
    return fmt::format("sampler_{}", fmt::join(split(sampler.name(), " "), "_"));
}

void createSampler(HostWriter& out, const Sampler& sampler) {
    out.create("sampler", "sampler", samplerName(sampler),
               {{"normalized", sampler.normalized ? "1" : "0"},
                {"addressing",
                 upperCase(addressingNames.at(static_cast<std::size_t>(sampler.addressing)))},
                {"filter", sampler.linear ? "LINEAR" : "NEAREST"}});
}

void writeLaunch(HostWriter& out, const std::string& kernel, const Launch& launch,
                 const HostOrder& order) {
    const auto range = [&](const Spelling& sizes) {
        return out.book().say(sizes.empty() ? "range.none" : "range",
                              {{"sizes", sizeList(out, sizes)}});
    };
    out.write("launch", {{"queue", order.queue},
                         {"order", order.order},
                         {"kernel", kernel},
                         {"rank", std::to_string(launch.shape.global.size())},
                         {"global", range(launch.globalSpelling)},
                         {"local", range(launch.localSpelling)},
                         {"offset", range(launch.offsetSpelling)}});
}

void writePass(HostWriter& out) {
    PassWriter(out).writeAll();
}

} // namespace kiln
