#include "check/rewriter.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

namespace kiln::check {

using syntax::Kind;
using syntax::Type;

namespace {

/// How a built-in uses a pointer.
struct Reach {
    std::size_t pointer = 0;
    std::uint8_t operation = 0;
    std::uint64_t elements = 1;
    /// For `vloadn` and `vstoren`: the argument before the pointer counts in this many elements.
    std::uint64_t stride = 0;
};

std::optional<Reach> reachOf(const syntax::Node& call) {
    static const std::regex vectorData(R"(v(load|store)(a?)(?:_half)?(\d*)(?:_rt[eznp])?)");
    static const std::set<std::string_view> withSecondResult{"fract", "modf",     "sincos",
                                                             "frexp", "lgamma_r", "remquo"};
    const std::string& name = call.word;
    const std::size_t last = call.children.size() - 1;
    if (std::smatch match; std::regex_match(name, match, vectorData)) {
        const std::uint64_t lanes = match.length(3) == 0 ? 1 : std::stoul(match[3]);
        return Reach{last, match[1] == "load" ? Reads : Writes, lanes,
                     lanes == 3 && match.length(2) > 0 ? 4 : lanes};
    }
    if (withSecondResult.contains(name))
        return Reach{last, Writes};
    if (name == "atomic_init")
        return Reach{0, Writes};
    if (!name.starts_with("atomic_") && !name.starts_with("atom_"))
        return std::nullopt;
    if (name.starts_with("atomic_load"))
        return Reach{0, Atomic | Reads};
    const bool overwrites = name.ends_with("_xchg") || name.starts_with("atomic_store") ||
                            name.starts_with("atomic_exchange") ||
                            name.starts_with("atomic_flag_clear");
    return Reach{0, static_cast<std::uint8_t>(Atomic | Writes | (overwrites ? 0 : Reads))};
}

const Type& pointee(const syntax::Node& argument) {
    const Type* own = argument.bare().type->inner;
    return own != nullptr ? *own : *argument.type->inner;
}

std::string sidesOf(std::string_view image, ImageKind kind) {
    constexpr std::array<std::string_view, 5> others{
        "1, 1", "(int)get_image_array_size({0}), 1", "get_image_height({0}), 1",
        "get_image_height({0}), (int)get_image_array_size({0})",
        "get_image_height({0}), get_image_depth({0})"};
    return fmt::format("(int4)(get_image_width({}), {}, 1)", image,
                       fmt::format(fmt::runtime(others.at(static_cast<std::size_t>(kind))), image));
}

} // namespace

Rewriter::Value Rewriter::builtIn(const Node& node) {
    const std::string& name = node.word;
    if (isCollective(name)) {
        const Collective call = collective(node);
        return {fmt::format("({{ {}{}; }})", call.arrival, call.work)};
    }
    if (name == "printf")
        return {printing(node)};
    if (name.starts_with("read_image") || name.starts_with("write_image"))
        return {pixelAccess(node)};
    if (name == "sub_group_barrier" && m_probes.races)
        noteUnchecked(node, "the order that this barrier gives",
                      "sub-groups are not modelled, so races within one may be false");
    const bool takesPointer = std::ranges::any_of(
        node.children, [](const Node& argument) { return argument.is(Type::Kind::Pointer); });
    if (takesPointer && name != "prefetch" && !name.starts_with("to_") && name != "get_fence") {
        if (auto text = throughPointer(node))
            return {std::move(*text)};
        noteUnchecked(node, fmt::format("what `{}` does with its pointer", name),
                      "Kiln does not know the function");
    }
    return {spliced(node), node.is(Type::Kind::Pointer) ? lookedUp() : "0"};
}

std::string Rewriter::Arguments::passedTo(std::string_view function) const {
    std::string text;
    for (const Value& argument : values)
        text += (text.empty() ? "" : ", ") + argument.text;
    return fmt::format("{}({})", function, text);
}

Rewriter::Arguments Rewriter::hoisted(const Node& node) {
    Arguments arguments;
    for (const Node& argument : node.children) {
        Value& given = arguments.values.emplace_back(value(argument));
        // No variable can hold an image, and some built-ins take only constants.
        if (argument.constant || (!argument.type->isNumeric() && !argument.is(Type::Kind::Pointer)))
            continue;
        const std::string name = freshName();
        arguments.setup +=
            fmt::format("{} {} = ({}); ", typeOf(argument), name, std::exchange(given.text, name));
    }
    return arguments;
}

std::string Rewriter::guardedCall(const Node& node, const Arguments& arguments,
                                  const Probe& probe) {
    const std::string start =
        fmt::format("{}const bool kiln_done = {}; ", arguments.setup, probe.check);
    const std::string called = arguments.passedTo(node.word);
    if (node.is(Type::Kind::Void))
        return fmt::format("({{ {}if (kiln_done) {}; {}(void)0; }})", start, called, probe.record);
    return fmt::format("({{ {0}{1} {2} = 0; if (kiln_done) {2} = {3}; {4}{2}; }})", start,
                       typeOf(node), freshName(), called, probe.record);
}

std::optional<std::string> Rewriter::throughPointer(const Node& node) {
    const auto reach = reachOf(node);
    if (!reach)
        return std::nullopt;
    const Arguments arguments = hoisted(node);
    const Type& element = pointee(node.children[reach->pointer]);
    Value pointer = arguments.values[reach->pointer];
    if (reach->stride != 0)
        pointer.text = fmt::format("({} + (size_t)({}) * {})", pointer.text,
                                   arguments.values[reach->pointer - 1].text, reach->stride);
    if ((reach->operation & Writes) != 0)
        noteStore(element.space, element.alignment);
    const Node& data = node.children.front();
    const bool hashed = reach->stride != 0 && reach->operation == Writes && !data.constant;
    const Type& stored = *data.bare().type;
    return guardedCall(node, arguments,
                       probe({.kind = Site::Kind::Access,
                              .node = &node,
                              .operation = reach->operation,
                              .type = &element,
                              .bytes = reach->elements * element.bytes},
                             pointer,
                             hashed
                                 ? fmt::format("kiln_hash(&{}, {})", arguments.values.front().text,
                                               stored.count * stored.laneBytes())
                                 : "0"));
}

Rewriter::Collective Rewriter::collective(const Node& node) {
    const bool awaits = node.word == "wait_group_events";
    const bool isBarrier = node.word.ends_with("barrier");
    const Arguments arguments = hoisted(node);
    const std::string fences = awaits      ? "KILN_ALL_FENCES"
                               : isBarrier ? arguments.values.front().text
                                           : "0";
    Collective call{addSite({Site::Kind::Barrier, &node})};
    call.arrival =
        fmt::format("{}kiln_meet(kiln_self, {}, {}); ", arguments.setup, call.site, fences);
    if (node.word.starts_with("async_"))
        call.work = asynchronousCopy(node, arguments);
    else if (m_current.insideOut)
        call.work = "(void)0";
    else
        call.work = awaits ? "barrier(KILN_ALL_FENCES)" : arguments.passedTo(node.word);
    return call;
}

// The group makes the copy itself, element by element, and then has only a barrier to wait for.
std::string Rewriter::asynchronousCopy(const Node& node, const Arguments& arguments) {
    const std::string& length = arguments.values[2].text;
    const std::string index = freshName();
    const std::size_t outer = m_current.counter;
    std::string each = beginCounter() + "; ";
    std::string fits = fmt::format("({}) != 0", length);
    std::array<std::string, 2> elements;
    for (const std::size_t side : {1, 0}) {
        const Type& type = pointee(node.children[side]);
        const Value& start = arguments.values[side];
        const bool strided = node.children.size() == 5 && type.space == AddressSpace::Global;
        const std::string stride = strided ? arguments.values[3].text : "1";
        Site site{.kind = Site::Kind::Stretch,
                  .node = &node,
                  .operation = side == 0 ? Writes : Reads,
                  .type = &type,
                  .bytes = type.bytes};
        fits += fmt::format(" && kiln_access(kiln_self, {}, 0, {}, {}, {}, (((ulong)({}) - 1) * "
                            "({}) + 1) * {}, 0, 1, 0)",
                            addSite(site), static_cast<int>(type.space), start.companion,
                            addressOf(start.text, type.space), length, stride, type.bytes);
        elements.at(side) = fmt::format("({} + {} * ({}))", start.text, index, stride);
        site.kind = Site::Kind::Access;
        site.operation |= ByGroup;
        if (side == 0)
            noteStore(type.space, type.alignment);
        const Probe access = probe(std::move(site), {elements.at(side), start.companion});
        each += fmt::format("{{ const bool kiln_done = {}; {}{}}} ", access.check,
                            side == 0 ? fmt::format("*{} = *{}; ", elements[0], elements[1]) : "",
                            access.record);
    }
    m_current.counter = outer;
    return fmt::format(
        "({{ event_t {0} = {1}; if ({2}) for (ulong {3} = kiln_self->localId; {3} < ({4}); "
        "{3} += kiln_self->groupSize) {{ {5}}} {0}; }})",
        freshName(), arguments.values.back().text, fits, index, length, each);
}

std::string Rewriter::pixelAccess(const Node& node) {
    const bool writes = node.word.starts_with("write");
    const bool sampled = node.children[1].is(Type::Kind::Sampler);
    const std::size_t position = sampled ? 2 : 1;
    const auto kind = node.children.front().type->image;
    if (!kind || node.children.size() != position + (writes ? 2 : 1)) {
        noteUnchecked(node, "this access", "Kiln does not know this kind of image");
        return spliced(node);
    }
    m_needs.images = true;
    const Arguments arguments = hoisted(node);
    const Type& coordinates = *node.children[position].type;
    const std::string sampler = sampled ? arguments.values[1].companion : "0";
    const std::string sides = sidesOf(arguments.values.front().text, *kind);
    const char* scalar = coordinates.kind == Type::Kind::Real ? "float" : "int";
    std::string at = fmt::format("({0}4)(({0}{1})({2}){3})", scalar,
                                 coordinates.count == 1 ? "" : std::to_string(coordinates.count),
                                 arguments.values[position].text,
                                 coordinates.count == 1   ? ", 0, 0, 0"
                                 : coordinates.count == 2 ? ", 0, 0"
                                                          : "");
    if (coordinates.kind == Type::Kind::Real)
        at = fmt::format("kiln_texel({}, {}, {})", at, sides, sampler);
    const Node& color = node.children.back();
    count(node, {writes ? 0U : 1U, writes ? 1U : 0U, (writes ? color : node).type->bytes});
    const std::uint8_t operation = writes ? Writes : Reads;
    return guardedCall(
        node, arguments,
        {fmt::format("kiln_pixel(kiln_self, {}, {}, {}, {}, {}, {}, {})",
                     addSite({.kind = Site::Kind::Pixel, .node = &node, .operation = operation}),
                     operation, arguments.values.front().companion, sampler, at, sides,
                     writes && !color.constant
                         ? fmt::format("kiln_hash(&{0}, sizeof {0})", arguments.values.back().text)
                         : "0")});
}

std::string Rewriter::printing(const Node& node) {
    const std::string tag =
        fmt::format(R"("\{:03o}%u %u %u\{:03o}")", static_cast<int>(printTagStart),
                    static_cast<int>(printTagEnd));
    const Node& format = node.children.front().bare();
    std::string rest;
    for (const Node& argument : std::span(node.children).subspan(1))
        rest += ", " + (argument.bare().kind == Kind::String ? std::string(textOf(argument))
                                                             : value(argument).text);
    if (format.kind == Kind::String)
        return fmt::format("printf({} {}, KILN_GLOBAL_IDS{})", tag, textOf(format), rest);
    return fmt::format("(printf({}, KILN_GLOBAL_IDS), printf({}{}))", tag, textOf(format), rest);
}

} // namespace kiln::check
