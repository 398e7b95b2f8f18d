#include "language/reference.h"

#include "data/text.h"
#include "referencetext.h"

namespace kiln::reference {
namespace {

std::string_view namePartOf(std::string_view pattern) {
    pattern = pattern.substr(0, pattern.find('('));
    return pattern.substr(pattern.rfind(' ') + 1);
}

std::vector<Family> readFamilies() {
    std::vector<Family> all;
    for (const std::string& line : split(referenceText, "\n")) {
        const std::size_t bar = line.find(" | ");
        if (line.starts_with("= "))
            all.push_back({line.substr(2)});
        else if (bar == std::string::npos)
            all.back().introduction = line;
        else
            all.back().entries.push_back({line.substr(0, bar), line.substr(bar + 3),
                                          expand(namePartOf(std::string_view(line).substr(0, bar))),
                                          all.size() - 1});
    }
    return all;
}

} // namespace

std::vector<std::string> expand(std::string_view pattern) {
    const std::size_t open = pattern.find('{');
    if (open == std::string_view::npos)
        return {std::string(pattern)};
    const std::size_t close = pattern.find('}');
    const std::vector<std::string> endings = expand(pattern.substr(close + 1));
    std::vector<std::string> words;
    for (std::size_t start = open + 1, end = 0; start <= close; start = end + 1) {
        end = pattern.find_first_of(",}", start);
        for (const std::string& ending : endings)
            words.emplace_back(pattern.substr(0, open))
                .append(pattern.substr(start, end - start))
                .append(ending);
    }
    return words;
}

std::string Entry::signatureOf(const std::string& name) const {
    const std::string_view part = namePartOf(pattern);
    return std::string(pattern).replace(part.data() - pattern.data(), part.size(), name);
}

const std::vector<Family>& families() {
    static const std::vector<Family> all = readFamilies();
    return all;
}

const std::map<std::string, const Entry*, std::less<>>& entriesByName() {
    static const auto index = [] {
        std::map<std::string, const Entry*, std::less<>> made;
        for (const Family& family : families()) {
            for (const Entry& entry : family.entries) {
                for (const std::string& name : entry.names)
                    made[name] = &entry;
            }
        }
        return made;
    }();
    return index;
}

const Entry* find(std::string_view name) {
    const auto found = entriesByName().find(name);
    return found != entriesByName().end() ? found->second : nullptr;
}

} // namespace kiln::reference
