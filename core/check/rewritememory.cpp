#include "check/rewriter.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

namespace kiln::check {

using syntax::Kind;
using syntax::Type;

namespace {

/// The lanes that a swizzle such as `xz`, `s01` or `hi` picks from those given.
std::vector<std::uint32_t> swizzled(std::vector<std::uint32_t> lanes, std::string_view swizzle) {
    if (lanes.size() == 3)
        lanes.push_back(3);
    std::vector<std::uint32_t> picked;
    const bool halves = swizzle == "lo" || swizzle == "hi";
    if (halves || swizzle == "even" || swizzle == "odd") {
        const std::size_t count = lanes.size() / 2;
        const std::size_t first = swizzle == "hi" ? count : swizzle == "odd" ? 1 : 0;
        for (std::size_t lane = 0; lane < count; ++lane)
            picked.push_back(lanes[first + lane * (halves ? 1 : 2)]);
        return picked;
    }
    const bool numbered = swizzle.front() == 's' || swizzle.front() == 'S';
    for (const char letter : swizzle.substr(numbered ? 1 : 0))
        picked.push_back(lanes.at(numbered ? std::stoul(std::string(1, letter), nullptr, 16)
                                           : std::string_view("xyzwrgba").find(letter) % 4));
    return picked;
}

std::vector<std::uint32_t> allLanes(const Type& vector) {
    std::vector<std::uint32_t> lanes(vector.count);
    std::iota(lanes.begin(), lanes.end(), 0);
    return lanes;
}

const char* zeroOf(const syntax::Node& node) {
    return node.is(Type::Kind::Record) ? "{}" : "0";
}

/// The name that an address starts from, as `p` in `&p[i].x`.
const syntax::Variable* baseOf(const syntax::Node& node) {
    return node.variable != nullptr || node.children.empty() ? node.variable
                                                             : baseOf(node.children.front());
}

/// A plain load that only gives a compare-and-swap its first guess races with nothing.
bool feedsCompareAndSwap(const syntax::Node& load, const syntax::Function& function) {
    return function.body.contains([&](const syntax::Node& call) {
        return call.kind == Kind::Call && call.word.ends_with("_cmpxchg") &&
               baseOf(call) == baseOf(load);
    });
}

} // namespace

bool Rewriter::isPlace(const Node& node) {
    switch (node.kind) {
    case Kind::Name:
        return node.variable != nullptr;
    case Kind::Dereference:
        return !node.is(Type::Kind::Void);
    case Kind::Subscript:
        return !node.children.front().type->isVector() || isPlace(node.children.front());
    case Kind::Member:
    case Kind::Swizzle:
        return node.children.front().is(Type::Kind::Pointer) || isPlace(node.children.front());
    default:
        return node.kind == Kind::Parentheses && isPlace(node.children.front());
    }
}

Rewriter::Place Rewriter::place(const Node& node, bool accessed) {
    if (node.kind == Kind::Parentheses)
        return place(node.children.front(), accessed);
    if (isPlace(node) && (node.kind == Kind::Member || node.kind == Kind::Swizzle))
        return partPlace(node, accessed);
    if (isPlace(node) && node.kind == Kind::Subscript && node.children.front().type->isVector()) {
        const Node& vector = node.children.front();
        Place lane = place(vector, accessed);
        const std::string index = freshFlag();
        lane.object.text = fmt::format(
            "(*({} = {}, &{}))", index,
            guardedIndex(node, node.children.back(), vector.type->count, lane), lane.object.text);
        lane.swizzle += fmt::format("[{}]", index);
        return lane;
    }
    Place whole;
    if (node.kind == Kind::Name && node.variable != nullptr) {
        whole = variablePlace(node);
    } else if (node.kind == Kind::Subscript) {
        whole = elementPlace(node, accessed);
    } else if (node.kind == Kind::Dereference) {
        whole.object = value(node.children.front());
        whole.object.text = fmt::format("(*{})", whole.object.text);
    } else {
        m_needs.lenient = true;
        whole.object = {spliced(node), lookedUp()};
        noteUnchecked(node, "a pointer to this temporary value",
                      "only named variables have known bounds");
    }
    whole.pointerType = fmt::format("__typeof__(&({}))", textOf(node));
    whole.type = node.type;
    whole.alignment = node.type->alignment;
    return whole;
}

// A variable is entered among the regions wherever it is used, so no jump can miss that.
Rewriter::Place Rewriter::variablePlace(const Node& node) {
    const syntax::Variable& variable = *node.variable;
    const Type& type = *variable.type;
    std::uint64_t localPlace = 0;
    if (type.space == AddressSpace::Local) {
        const auto [entry, isNew] = m_current.localPlaces.emplace(&variable, m_current.localBytes);
        m_current.localBytes += isNew ? roundUp(type.bytes, 16) : 0;
        localPlace = entry->second;
    } else if (type.space == AddressSpace::Global && m_probes.races) {
        noteUnchecked(node, fmt::format("a race on `{}`", variable.name), "it is not a buffer");
    } else if (variable.function == nullptr && type.kind == Type::Kind::Array &&
               type.inner->kind == Type::Kind::Pointer) {
        m_needs.lenient = true;
        noteUnchecked(node, fmt::format("what `{}` points to", variable.name),
                      "it is a table of pointers");
    }
    const std::size_t region = regionOf({&variable});
    return {{fmt::format("(*(kiln_bind_own(kiln_self, {}, {}, {}, {}, {}), &{}))", region,
                         static_cast<int>(type.space), addressOf("&" + variable.name, type.space),
                         type.bytes, localPlace, variable.name),
             std::to_string(region)}};
}

Rewriter::Place Rewriter::elementPlace(const Node& node, bool accessed) {
    const bool reversed = node.children.back().is(Type::Kind::Pointer);
    const Node& base = reversed ? node.children.back() : node.children.front();
    const Node& index = reversed ? node.children.front() : node.children.back();
    const Node& array = base.bare();
    if (!array.is(Type::Kind::Array) || !isPlace(array)) {
        const Value pointer = value(base);
        return {{fmt::format("({})[{}]", pointer.text, value(index).text), pointer.companion}};
    }
    Place element = place(array, accessed);
    // The region's bounds cover an outermost dimension. An array of one may stand for any length.
    const std::string position = accessed && array.kind != Kind::Name && array.type->count > 1
                                     ? guardedIndex(node, index, array.type->count, element)
                                     : value(index).text;
    element.object.text += fmt::format("{}[{}]", std::exchange(element.members, ""), position);
    return element;
}

std::string Rewriter::guardedIndex(const Node& node, const Node& index, std::uint64_t length,
                                   Place& within) {
    const std::string text = value(index).text;
    const std::string flag = freshFlag();
    within.guards += flag + " && ";
    return fmt::format(
        "({{ const long {0} = ({1}); {2} = kiln_within(kiln_self, {3}, {0}, {4}); {0}; }})",
        freshName(), text, flag, addSite({Site::Kind::Index, &node}), length);
}

Rewriter::Place Rewriter::partPlace(const Node& node, bool accessed) {
    const Node& base = node.children.front();
    Place part;
    if (base.is(Type::Kind::Pointer)) {
        part = {value(base), typeOf(base), base.type->inner->alignment, base.type->inner};
        part.object.text = fmt::format("(*{})", part.object.text);
    } else {
        part = place(base, accessed);
    }
    if (node.kind == Kind::Swizzle) {
        part.lanes = swizzled(part.lanes.empty() ? allLanes(*part.type) : part.lanes, node.word);
        part.swizzle += "." + node.word;
        return part;
    }
    const std::string_view text = textOf(node);
    part.members += fmt::format(".{}", text.substr(text.find_last_of(".> \n") + 1));
    part.type = node.type;
    return part;
}

Rewriter::Value Rewriter::load(const Node& node) {
    const Place from = place(node, true);
    const bool guess = m_probes.races && feedsCompareAndSwap(node, *m_frame.function);
    const std::string pointer = freshName();
    const Probe access = probe(node, from, guess ? Reads | Atomic : Reads, pointer);
    return {fmt::format("({{ {0} {1} = &{2}; {3} {4} = {5}; const bool kiln_done = {6}; "
                        "if (kiln_done) {4} = (*{1}){7}; {8}{4}; }})",
                        from.pointerType, pointer, from.object.text, typeOf(node), freshName(),
                        zeroOf(node), access.check, from.members + from.swizzle, access.record),
            node.is(Type::Kind::Pointer) ? lookedUp() : "0"};
}

Rewriter::Value Rewriter::store(const Node& node) {
    const Node& target = node.children.front();
    const Value given = value(node.children.back());
    const Place to = place(target, true);
    const std::string pointer = freshName();
    const std::string stored = freshName();
    const Type& type = *target.type;
    const Probe access =
        probe(target, to, Writes, pointer,
              fmt::format("kiln_hash(&{}, {})", stored,
                          type.isVector() ? type.count * type.laneBytes() : type.bytes));
    return {fmt::format("({{ {0} {1} = ({2}); {3} {4} = &{5}; const bool kiln_done = {6}; "
                        "if (kiln_done) (*{4}){7} = {1}; {8}{1}; }})",
                        typeOf(target), stored, given.text, to.pointerType, pointer, to.object.text,
                        access.check, to.members + to.swizzle, access.record),
            given.companion};
}

Rewriter::Value Rewriter::update(const Node& node) {
    const Node& target = node.children.front();
    const std::string current = freshName();
    std::string setup;
    std::vector<std::string> operands{current};
    if (node.kind == Kind::Assignment) {
        operands.push_back(rightOperand(node));
        // Clang evaluates the right side first. Where that cannot matter it stays in its place, so
        // that `sum[i] += a * b` is still fused, and rounded, as in the plain kernel.
        if (node.children.back().contains([](const Node& part) {
                return part.callee != nullptr || part.kind == Kind::Assignment ||
                       part.kind == Kind::Increment || part.word.starts_with("atom");
            })) {
            const std::string early = freshName();
            setup = fmt::format("{} {} = ({}); ", typeOf(node.children.back()), early,
                                std::exchange(operands.back(), early));
        }
    }
    const Place at = place(target, true);
    const std::string pointer = freshName();
    const Probe access = probe(target, at, Reads | Writes, pointer);
    // The right side's own accesses come after this one's check, so it says again where it went.
    const std::string noting = m_probes.recording
                                   ? "const uint kiln_region = kiln_self->lastRegion; "
                                     "const ulong kiln_offset = kiln_self->lastOffset; "
                                   : "";
    const std::string restoring =
        m_probes.recording
            ? "kiln_self->lastRegion = kiln_region; kiln_self->lastOffset = kiln_offset; "
            : "";
    return {fmt::format("({{ {0}{1} {2} = &{3}; {4} {5} = 0; const bool kiln_done = {6}; {11}"
                        "if (kiln_done) {5} = (*{2}){7}; {4} {8} = ({9}); "
                        "if (kiln_done) (*{2}){7} = {5}; {12}{10}{8}; }})",
                        setup, at.pointerType, pointer, at.object.text, typeOf(target), current,
                        access.check, at.members + at.swizzle, freshName(), spliced(node, operands),
                        access.record, noting, restoring),
            node.is(Type::Kind::Pointer) ? lookedUp() : "0"};
}

Rewriter::Probe Rewriter::probe(const Node& node, const Place& place, std::uint8_t operation,
                                const std::string& pointer, std::string_view hash) {
    const Type& type = *place.type;
    Site site{.kind = Site::Kind::Access,
              .node = &node,
              .operation = operation,
              .type = &type,
              .bytes = type.bytes,
              .lanes = place.lanes};
    if (type.kind == Type::Kind::Record)
        site.operation |= Padded;
    else if (type.count == 3 && site.lanes.empty() && operation == Reads)
        site.lanes = allLanes(type);
    if ((operation & Writes) != 0)
        noteStore(type.space, std::min(place.alignment,
                                       place.lanes.empty() ? type.alignment : type.laneBytes()));
    Probe made =
        probe(std::move(site),
              {fmt::format("&(*{}){}", pointer, place.members), place.object.companion}, hash);
    made.check.insert(0, place.guards);
    if (!place.guards.empty() && !made.record.empty())
        made.record = fmt::format("if ({}true) {}", place.guards, made.record);
    return made;
}

Rewriter::Probe Rewriter::probe(Site site, const Value& pointer, std::string_view hash) {
    const Type& type = *site.type;
    const AddressSpace space = type.space;
    const std::uint8_t operation = site.operation;
    const std::uint64_t bytes = site.bytes;
    std::uint32_t lanes = 0;
    for (const std::uint32_t lane : site.lanes)
        lanes |= 1U << lane;
    if ((operation & Atomic) != 0) {
        m_program.global.hasAtomics |= space != AddressSpace::Local;
        m_program.local.hasAtomics |= space != AddressSpace::Global;
    }
    if (space != AddressSpace::Private) {
        const std::uint64_t loads = (operation & Reads) != 0 ? 1 : 0;
        const std::uint64_t stores = (operation & Writes) != 0 ? 1 : 0;
        const std::uint64_t moved =
            (loads + stores) * (lanes == 0 ? bytes : std::popcount(lanes) * type.laneBytes());
        count(*site.node, space == AddressSpace::Local
                              ? Counts{.loads = loads, .stores = stores, .localBytes = moved}
                              : Counts{.loads = loads,
                                       .stores = stores,
                                       .globalBytes = moved,
                                       .globalLoads = loads});
    }
    const std::size_t number = addSite(std::move(site));
    Probe made{fmt::format(
        "kiln_access(kiln_self, {}, {}, {}, {}, {}, {}, {}, {}, {})", number, operation,
        static_cast<int>(space), pointer.companion, addressOf(pointer.text, space), bytes, lanes,
        lanes == 0 ? 1 : type.laneBytes(), space == AddressSpace::Private ? "0" : hash)};
    if (m_probes.recording)
        made.record = fmt::format(
            "kiln_seen_{}(kiln_self, {}, kiln_done, {}, {}); ", nameOf(space), number,
            // A temporary lies in no address space.
            space == AddressSpace::Private ? fmt::format("(void*)(size_t){}", pointer.text)
                                           : pointer.text,
            bytes);
    return made;
}

std::string Rewriter::addressOf(std::string_view pointer, AddressSpace space) {
    m_needs.generic = m_needs.generic || space == AddressSpace::Generic;
    return fmt::format("KILN_{}({})", space == AddressSpace::Constant ? "NUMBER" : "ADDRESS",
                       pointer);
}

void Rewriter::noteStore(AddressSpace space, std::uint64_t alignment) {
    const auto shift = static_cast<std::uint32_t>(std::countr_zero(alignment));
    if (space == AddressSpace::Global || space == AddressSpace::Generic)
        m_program.global.shift = std::min(m_program.global.shift, shift);
    if (space == AddressSpace::Local || space == AddressSpace::Generic)
        m_program.local.shift = std::min(m_program.local.shift, shift);
}

} // namespace kiln::check
