#include "exchange/hostwriter.h"

#include "data/npy.h"
#include "data/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace kiln {
namespace {

void addLines(std::vector<HostLine>& lines, std::string_view text, int depth,
              const FieldPath& origin) {
    for (const auto& part : std::views::split(text, '\n')) {
        const std::string_view line(part.begin(), part.end());
        lines.push_back({line.empty() ? "" : fmt::format("{:{}}{}", "", 4 * depth, line), origin});
    }
}

std::string identifierFrom(std::string_view text) {
    std::string name(text);
    std::ranges::replace_if(name, [](char letter) { return !isIdentifierLetter(letter); }, ' ');
    return fmt::format("{}", fmt::join(split(name, " "), "_"));
}

} // namespace

HostWriter::HostWriter(const HostInput& input, HostLanguage language)
    : m_input(input), m_book(Phrasebook::of(language)), m_program{language} {}

void HostWriter::write(std::string_view phrase, const Phrasebook::Slots& slots) {
    addLines(m_program.lines, m_book.say(phrase, slots), m_depth, m_origin);
}

void HostWriter::writeText(std::string_view text) {
    if (text.empty())
        m_program.lines.push_back({"", m_origin});
    addLines(m_program.lines, text, m_depth, m_origin);
}

void HostWriter::create(std::string_view phrase, std::string_view kind, const std::string& name,
                        Phrasebook::Slots slots) {
    slots["name"] = name;
    write(phrase, slots);
    m_scopes.back().push_back({std::string(kind), name, m_origin});
}

void HostWriter::openScope() {
    write("open");
    indent(isPython() ? 0 : 1);
    m_scopes.emplace_back();
}

void HostWriter::closeScope() {
    releaseAll();
    m_scopes.pop_back();
    indent(isPython() ? 0 : -1);
    write("close");
}

void HostWriter::releaseAll() {
    for (const Created& created : m_scopes.back() | std::views::reverse)
        addLines(m_program.lines, m_book.say(created.kind + ".release", {{"name", created.name}}),
                 m_depth, created.origin);
    m_scopes.back().clear();
}

std::string HostWriter::nameFor(const std::string& name) const {
    constexpr std::array endings{"_count", "_host",   "_device", "_result", "_expected", "_storage",
                                 "_event", "_kernel", "_queue",  "_copy",   "_t",        "_"};
    constexpr std::array starts{"CL_",   "cl_",     "_",     "queue",  "program", "source",
                                "round", "sampler", "step_", "column", "comput"};
    const bool ours =
        std::ranges::any_of(endings, [&](const char* ending) { return name.ends_with(ending); }) ||
        std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); }) ||
        name.find("_expected") != std::string::npos;
    return ours || m_book.reserves(name) ? "my_" + name + "_" : name;
}

std::string HostWriter::memberName(const Field& field) {
    const std::string name = identifierFrom(field.name);
    return Phrasebook::of(HostLanguage::Cpp).reserves(name) || name.starts_with("padding")
               ? name + "_"
               : name;
}

std::string HostWriter::typeName(const DataType& type) {
    if (const auto plain = type.plain()) {
        return m_book.say(plain->lanes > 1 && m_book.has("type.vector") ? "type.vector" : "type",
                          {{"scalar", std::string(nameOf(plain->scalar))},
                           {"lanes", plain->lanes > 1 ? std::to_string(plain->lanes) : ""},
                           {"numpy", numpyName(plain->scalar)},
                           {"stored", std::to_string(plain->storedLanes())}});
    }
    std::string name = identifierFrom(type.name) + "_host_t";
    if (std::ranges::count(m_structs, type) > 0)
        return name;
    m_structs.push_back(type);
    const auto declare = [&](std::string_view phrase, const Phrasebook::Slots& slots) {
        addLines(m_declarations, m_book.say(phrase, slots), 0, m_origin);
    };
    declare("struct.open", {{"name", name}});
    for (std::size_t index = 0; index < type.fields.size(); ++index) {
        const Field& field = type.fields[index];
        declare("struct.field",
                {{"type", typeName(DataType::of(field.type))}, {"name", memberName(field)}});
        const std::size_t end = field.offset + field.type.size();
        if (const std::size_t next =
                index + 1 < type.fields.size() ? type.fields[index + 1].offset : type.size;
            next > end)
            declare("struct.padding",
                    {{"offset", std::to_string(end)}, {"bytes", std::to_string(next - end)}});
    }
    declare("struct.close", {{"name", name}});
    return name;
}

std::string HostWriter::escaped(std::string_view text) const {
    std::string result;
    for (const char letter : text) {
        const auto byte = static_cast<unsigned char>(letter);
        // In C, two question marks can start a trigraph.
        if (letter == '\\' || letter == '"' ||
            (letter == '?' && result.ends_with('?') && !isPython()))
            result += {'\\', letter};
        else
            result +=
                byte < ' ' || byte > '~' ? fmt::format("\\{:03o}", byte) : std::string(1, letter);
    }
    return result;
}

std::string HostWriter::escapedBytes(ByteView bytes) {
    return fmt::format("\\x{:02X}", fmt::join(bytes, "\\x"));
}

} // namespace kiln
