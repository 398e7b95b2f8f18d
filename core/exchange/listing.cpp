#include "exchange/listing.h"

#include "data/text.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/endian/conversion.hpp>

#include <charconv>

namespace kiln {
namespace {

/// The number after the first `mark` in the text; 0 without one.
std::uint32_t numberAfter(std::string_view text, std::string_view mark) {
    std::uint32_t number = 0;
    if (const std::size_t at = text.find(mark); at != std::string_view::npos)
        std::from_chars(text.data() + at + mark.size(), text.data() + text.size(), number);
    return number;
}

Location originOfLine(const ProgramSource& program, std::uint32_t line) {
    Diagnostic place;
    program.locate(line, 0, place);
    return line <= program.lineCount && place.location.line != 0 ? place.location : Location();
}

/// What LLVM's metadata says of places.
class DebugNodes {
public:
    explicit DebugNodes(std::span<const std::string> lines) {
        for (const std::string& line : lines) {
            if (line.starts_with('!'))
                m_nodes[numberAfter(line, "!")] = line;
        }
    }

    [[nodiscard]] std::uint32_t lineOf(std::uint32_t node) const {
        return m_nodes.contains(node) ? numberAfter(m_nodes.at(node), "line: ") : 0;
    }

private:
    std::map<std::uint32_t, std::string_view> m_nodes;
};

} // namespace

std::string Listing::text() const {
    std::string all;
    for (const Line& line : lines)
        all += line.text + '\n';
    return all;
}

std::vector<Listing::Line> readPtx(std::string_view text, const ProgramSource& program) {
    std::vector<Listing::Line> lines;
    Location source;
    for (const std::string& line : split(text.substr(0, text.find("\t.section")), "\n")) {
        const std::vector<std::string> words = split(line, " \t,");
        if (words.empty() || words.front() == ".file" || words.front() == "//")
            continue;
        if (words.front() == ".loc" && words.size() > 2) {
            source = words[1] == "1" ? originOfLine(program, numberAfter(words[2], "")) : source;
            continue;
        }
        source = line.starts_with('}') ? Location() : source;
        lines.push_back({line, line.starts_with('\t') ? source : Location()});
    }
    return lines;
}

std::vector<Listing::Line> readLlvmIr(std::string_view text, const ProgramSource& program,
                                      const std::set<std::string>& functions) {
    const std::vector<std::string> all = split(text, "\n");
    const DebugNodes nodes(all);
    std::vector<Listing::Line> lines;
    bool keeping = false;
    for (const std::string& line : all) {
        if (const std::size_t name = line.find('@') + 1; line.starts_with("define "))
            keeping = functions.contains(line.substr(name, line.find('(', name) - name));
        if (!keeping || line.find("#dbg_") != std::string::npos ||
            line.find("@llvm.dbg.") != std::string::npos)
            continue;
        const std::string code = line.starts_with("define ")
                                     ? line.substr(0, line.find(" !")) + " {"
                                     : line.substr(0, line.find(", !"));
        lines.push_back({code, originOfLine(program, line.find("!dbg !") != std::string::npos
                                                         ? nodes.lineOf(numberAfter(line, "!dbg !"))
                                                         : 0)});
        if (line == "}") {
            keeping = false;
            lines.emplace_back();
        }
    }
    return lines;
}

std::vector<Listing::Line> readDisassembly(std::string_view text, const ProgramSource& program) {
    std::vector<Listing::Line> lines;
    Location source;
    std::string function;
    for (std::string line : split(text, "\n")) {
        if (line.ends_with(">:")) {
            function = line.substr(line.find('<') + 1, line.size() - line.find('<') - 3);
            source = {};
            lines.push_back({function + ":"});
        } else if (!function.empty() && line.starts_with(' ')) {
            boost::replace_first(line, "\t", " ");
            boost::replace_all(line, "<" + function + "+", "<+");
            lines.push_back(
                {line.substr(std::min<std::size_t>(2, line.find_first_not_of(' '))), source});
        } else if (line.find("/tempfile") != std::string::npos) {
            // That is PoCL's copy of the program. Its library's lines count as their caller's.
            source = originOfLine(program, numberAfter(line, ".cl:"));
        }
    }
    return lines;
}

std::map<std::string, std::string_view> filesInPoclBinary(std::string_view binary) {
    // The records around them differ between versions, but each file is its path and then its
    // contents, each after its length in four bytes.
    constexpr std::size_t lengthBytes = 4;
    constexpr std::size_t longestPath = 1024;
    const auto lengthAt = [&](std::size_t at) -> std::size_t {
        return boost::endian::load_little_u32(
            reinterpret_cast<const unsigned char*>(binary.data() + at));
    };
    std::map<std::string, std::string_view> files;
    for (std::size_t at = lengthBytes; (at = binary.find('/', at)) != std::string_view::npos;
         ++at) {
        const std::size_t length = lengthAt(at - lengthBytes);
        const std::string_view path = binary.substr(at, length);
        const std::size_t start = at + length + lengthBytes;
        if (length > longestPath || start > binary.size() ||
            !(path.ends_with(".bc") || path.ends_with(".so")))
            continue;
        const std::string_view contents = files[std::string(path)] =
            binary.substr(start, lengthAt(at + length));
        at = start + contents.size() - 1;
    }
    return files;
}

} // namespace kiln
