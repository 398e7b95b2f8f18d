#include "workflow/portreview.h"

#include "data/text.h"
#include "workflow/tools.h"

#include <algorithm>
#include <set>

namespace kiln {

Ported reviewOf(std::string_view original, const Ported& ported) {
    constexpr int everyLine = 1 << 24;
    constexpr std::size_t headerLines = 3;
    const std::vector<std::string> diff =
        split(diffOfText("", original, ported.text, everyLine), "\n");
    if (diff.size() < headerLines)
        return ported;
    Ported review;
    // For each line of the original, the line here under which its remarks go.
    std::vector<std::uint32_t> shownAt{1};
    std::uint32_t count = 0;
    std::vector<std::string> going;
    std::vector<std::string> coming;
    const auto show = [&](const std::string& line) {
        review.text += line + '\n';
        ++count;
    };
    const auto flush = [&] {
        // Lines mostly change one for one, and then each is best read over its successor.
        const bool paired = going.size() == coming.size();
        for (std::size_t index = 0; index < going.size(); ++index) {
            show(going[index]);
            if (paired)
                show(coming[index]);
            shownAt.push_back(count);
        }
        if (!paired)
            std::ranges::for_each(coming, show);
        going.clear();
        coming.clear();
    };
    for (const std::string& line : std::span(diff).subspan(headerLines)) {
        if (line.starts_with(' ')) {
            flush();
            show(line);
            shownAt.push_back(count);
        } else if (!line.starts_with('\\')) {
            (line.starts_with('-') ? going : coming).push_back(line);
        }
    }
    flush();
    std::set<std::string> reasons;
    for (const Diagnostic& remark : ported.remarks) {
        if (remark.severity != Severity::Note || reasons.insert(remark.message).second)
            review.remarks.emplace_back(remark).location.line =
                shownAt.at(std::min<std::size_t>(remark.location.line, shownAt.size() - 1));
    }
    return review;
}

} // namespace kiln
