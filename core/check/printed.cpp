#include "check/printed.h"

#include "check/launches.h"
#include "check/log.h"
#include "data/text.h"

#include <algorithm>

namespace kiln::check {

std::vector<Printing> splitPrinted(std::string_view tagged) {
    std::vector<Printing> printings;
    for (const std::string& piece : split(tagged, {&printTagStart, 1})) {
        const std::size_t end = piece.find(printTagEnd);
        const auto id = parseId(piece.substr(0, end));
        if (end == std::string::npos || !id)
            continue;
        printings.push_back({.text = piece.substr(end + 1)});
        std::ranges::copy(*id, printings.back().id.begin());
    }
    return printings;
}

std::string printedBy(std::span<const Printing> printings, const Extent& id) {
    std::string text;
    for (const Printing& printing : printings) {
        if (std::ranges::mismatch(id, printing.id).in1 == id.end())
            text += printing.text;
    }
    return text;
}

} // namespace kiln::check
