#include "plan/plan.h"

#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace kiln {

std::string productOf(const Spelling& factors) {
    std::string product;
    for (const std::string& factor : factors)
        product += fmt::format("{}({})", product.empty() ? "" : " * ", factor);
    return product;
}

std::string Buffer::nameOfElement(std::uint64_t element) const {
    std::string indices;
    for (const std::uint64_t size : shape | std::views::reverse) {
        indices.insert(0, fmt::format("[{}]", element % size));
        element /= size;
    }
    return name + indices;
}

Result<std::uint64_t> Buffer::elementNamed(std::string_view text) const {
    std::vector<std::string> indices = split(text, " ,;[]");
    std::erase(indices, name);
    // In a list of one dimension, commas can only be those of 1,000,000.
    if (shape.size() == 1)
        indices = {fmt::format("{}", fmt::join(indices, ""))};
    const Extent sizes = indices.size() == 1 ? Extent{elements()} : shape;
    std::uint64_t element = 0;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        const auto index = indices.size() == sizes.size()
                               ? toInteger(parseNumber(indices[axis]).value_or(0.5))
                               : std::nullopt;
        if (!index || *index < 0 || *index >= sizes[axis])
            return failure(fmt::format("the last element is {}.", nameOfElement(elements() - 1)));
        element = element * sizes[axis] + static_cast<std::uint64_t>(*index);
    }
    return element;
}

std::vector<const Launch*> Contents::launches() const {
    std::vector<const Launch*> found{std::get_if<Launch>(&whole)};
    for (const FieldRecipe& part : fields)
        found.push_back(std::get_if<Launch>(&part.recipe));
    std::erase(found, nullptr);
    return found;
}

bool Loop::operator==(const Loop&) const = default;

std::vector<BufferArgument> Command::uses() const {
    std::vector<BufferArgument> used;
    forEachCommand({this, 1}, [&](const Command& command) {
        std::visit(
            Overloaded{
                [&](const WriteBuffer& write) { used.push_back({write.buffer, false, true}); },
                [&](const ReadBuffer& read) { used.push_back({read.buffer, true, false}); },
                [&](const FillBuffer& fill) { used.push_back({fill.buffer, false, true}); },
                [&](const CopyBuffer& copy) {
                    used.insert(used.end(), {{copy.from, true, false}, {copy.to, false, true}});
                },
                [&](const SwapBuffers& swap) {
                    used.insert(used.end(), {{swap.one}, {swap.other}});
                },
                [&](const Loop& loop) {
                    if (loop.until)
                        used.push_back({loop.until->buffer, true, false});
                },
                [&](const Launch& launch) {
                    for (const Argument& argument : launch.arguments) {
                        if (const auto* buffer = std::get_if<BufferArgument>(&argument))
                            used.push_back(*buffer);
                    }
                }},
            command.action);
    });
    return used;
}

std::vector<const Launch*> Plan::steps() const {
    std::vector<const Launch*> launches;
    forEachCommand(commands, [&](const Command& command) {
        if (const auto* launch = std::get_if<Launch>(&command.action))
            launches.push_back(launch);
    });
    return launches;
}

std::vector<const Launch*> Plan::allLaunches() const {
    std::vector<const Launch*> launches = steps();
    for (const Buffer& buffer : buffers)
        std::ranges::copy(buffer.start.launches(), std::back_inserter(launches));
    for (const Expectation& expectation : expectations)
        std::ranges::copy(expectation.contents.launches(), std::back_inserter(launches));
    return launches;
}

std::optional<std::size_t> Plan::elementExpectation(BufferId buffer) const {
    for (std::size_t index = 0; index < expectations.size(); ++index) {
        if (expectations[index].buffer == buffer && !expectations[index].sum)
            return index;
    }
    return std::nullopt;
}

const Command* Plan::firstLoop() const {
    const auto found = std::ranges::find_if(commands, [](const Command& command) {
        return std::holds_alternative<Loop>(command.action);
    });
    return found != commands.end() ? &*found : nullptr;
}

void Steps::renameKernels(const std::function<std::string(const std::string&)>& rename) {
    const std::function<void(std::vector<Command>&)> within = [&](std::vector<Command>& list) {
        for (Command& command : list) {
            if (auto* launch = std::get_if<Launch>(&command.action))
                launch->kernel = rename(launch->kernel);
            else if (auto* loop = std::get_if<Loop>(&command.action))
                std::ranges::for_each(loop->bodies, within);
        }
    };
    within(commands);
}

void forEachCommand(std::span<const Command> commands,
                    const std::function<void(const Command&)>& visit) {
    for (const Command& command : commands) {
        visit(command);
        if (const auto* loop = std::get_if<Loop>(&command.action)) {
            for (const std::vector<Command>& body : loop->bodies)
                forEachCommand(body, visit);
        }
    }
}

} // namespace kiln
