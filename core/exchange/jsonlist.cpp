#include "exchange/jsonlist.h"

#include <algorithm>

namespace kiln {
namespace {

/// Where an object of the list may end: after a brace that another object follows, or the list's
/// end, or the file's. It may also lie deeper, or in a string, but then what it ends is not JSON.
std::size_t nextEndIn(std::string_view text, std::size_t from) {
    for (std::size_t brace = text.find('}', from); brace != std::string_view::npos;
         brace = text.find('}', brace + 1)) {
        const std::size_t next = text.find_first_not_of(" \t\r\n,", brace + 1);
        if (next == std::string_view::npos || text[next] == '{' || text[next] == ']')
            return brace + 1;
    }
    return text.size();
}

class ListReader {
public:
    explicit ListReader(const std::function<bool(simdjson::dom::object)>& visit) : m_visit(visit) {}

    /// Whether the text is one or more whole items.
    bool read(std::string_view items) {
        m_copy.reserve(items.size() + 2 + simdjson::SIMDJSON_PADDING);
        m_copy.assign("[").append(items).append("]");
        simdjson::dom::array list;
        if (m_parser.parse(m_copy).get(list) != simdjson::SUCCESS)
            return false;
        for (const simdjson::dom::element item : list) {
            if (simdjson::dom::object object; m_going && item.get(object) == simdjson::SUCCESS)
                m_going = m_visit(object);
        }
        return true;
    }

    /// Gives the end of the item at `start`, or 0 if it is damaged.
    std::size_t readOne(std::string_view text, std::size_t start) {
        constexpr int mostTries = 64;
        std::size_t end = start;
        for (int tries = 0; tries < mostTries && end < text.size(); ++tries) {
            end = nextEndIn(text, end);
            if (end - start < largestTextFile && read(text.substr(start, end - start)))
                return end;
        }
        return 0;
    }

    [[nodiscard]] bool isGoing() const { return m_going; }

private:
    const std::function<bool(simdjson::dom::object)>& m_visit;
    simdjson::dom::parser m_parser;
    std::string m_copy;
    bool m_going = true;
};

} // namespace

ListDamage forEachObject(MappedFile& file, std::size_t start,
                         const std::function<bool(simdjson::dom::object)>& visit) {
    constexpr std::size_t batchBytes = std::size_t{256} << 10;
    constexpr std::uint64_t mostStretches = 1000;
    const std::string_view text = file.bytes();
    ListReader reader(visit);
    ListDamage damage;
    // Up to here, items are read one by one.
    std::size_t doubted = 0;
    for (std::size_t at = start; reader.isGoing();) {
        at = std::min(text.find_first_not_of(" \t\r\n,", at), text.size());
        damage.unclosed = at == text.size();
        if (damage.unclosed || text[at] == ']')
            break;
        file.forgetBefore(at);
        if (at >= doubted) {
            doubted = nextEndIn(text, std::min(at + batchBytes, text.size()));
            if (doubted - at < largestTextFile && reader.read(text.substr(at, doubted - at))) {
                at = doubted;
                continue;
            }
        }
        if (const std::size_t end = reader.readOne(text, at); end != 0) {
            at = end;
            continue;
        }
        // Most writers begin a line with each item, which a lost brace does not hide.
        const std::size_t end =
            ++damage.stretches == mostStretches ? text.size() : nextEndIn(text, at);
        const std::size_t resumes =
            damage.stretches == mostStretches
                ? end
                : std::min(end - at, text.substr(at, end - at).find("\n{")) + at;
        damage.first = damage.bytes == 0 ? at : damage.first;
        damage.bytes += resumes - at;
        at = resumes;
    }
    return damage;
}

} // namespace kiln
