#include "language/narrowing.h"

#include "data/text.h"

#include <algorithm>

namespace kiln {

Narrowing::Narrowing(const Parsed& earlier, std::string file, std::string_view text,
                     std::optional<std::size_t> focus)
    : m_file(std::move(file)), m_text(text) {
    const std::string_view old = earlier.unit().textOf(m_file);
    m_changeAt = std::min<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin(),
                                       focus.value_or(text.size()));
    const std::size_t sameEnd =
        std::min<std::size_t>(std::mismatch(old.rbegin(), old.rend() - m_changeAt, text.rbegin(),
                                            text.rend() - m_changeAt)
                                      .first -
                                  old.rbegin(),
                              text.size() - focus.value_or(0));
    const std::string_view gone = old.substr(m_changeAt, old.size() - sameEnd - m_changeAt);
    const std::string_view come = text.substr(m_changeAt, text.size() - sameEnd - m_changeAt);
    m_moreBytes = std::ssize(come) - std::ssize(gone);
    m_moreLines = std::ranges::count(come, '\n') - std::ranges::count(gone, '\n');

    std::vector<std::string> called;
    for (const Parsed::Body& body : earlier.bodies()) {
        if (body.span.file != m_file || body.span.begin >= m_changeAt ||
            m_changeAt + gone.size() >= body.span.end)
            continue;
        const std::string_view now =
            text.substr(body.span.begin, body.span.end - body.span.begin + m_moreBytes);
        // A macro reaches beyond the body.
        if (std::ranges::none_of(
                std::array{now, earlier.unit().textOf(body.span)}, [](std::string_view each) {
                    return containsWord(each, "define") || containsWord(each, "undef") ||
                           containsWord(each, "include");
                }))
            m_body = {earlier.unit().locationAt(m_file, body.span.begin).line,
                      earlier.unit().locationAt(m_file, body.span.end).line};
        called = split(now, " \t\r\n()[]{},;=+-*/<>!&|?:");
    }
    std::ranges::sort(called);
    for (const auto& [name, span] : earlier.bodies()) {
        const bool before = span.end <= m_changeAt;
        if (span.file != m_file || (!before && span.begin < old.size() - sameEnd) ||
            std::ranges::binary_search(called, name))
            continue;
        const std::span inside(m_text.data() + span.begin + (before ? 0 : m_moreBytes) + 1,
                               span.end - span.begin - 2);
        if (std::ranges::find(inside, '#') == inside.end())
            std::ranges::replace_if(
                inside, [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
    }
}

std::optional<Diagnostics> Narrowing::merge(const Diagnostics& earlier,
                                            const Diagnostics& fresh) const {
    const Lines body = m_body.value_or(Lines());
    const auto isInside = [&](const Diagnostic& each, std::ptrdiff_t more) {
        return each.location.file == m_file && each.location.line >= body.first &&
               each.location.line <= body.last + more;
    };
    Diagnostics all;
    for (Diagnostic each : earlier) {
        if (isInside(each, 0))
            continue;
        each.location.line +=
            each.location.file == m_file && each.location.line > body.last ? m_moreLines : 0;
        for (Fix& fix : each.fixes) {
            for (TextEdit& edit : fix.edits)
                edit.offset += edit.file == m_file && edit.offset >= m_changeAt ? m_moreBytes : 0;
        }
        all.push_back(std::move(each));
    }
    for (const Diagnostic& each : fresh) {
        if (isInside(each, m_moreLines))
            all.push_back(each);
        else if (each.severity == Severity::Error)
            return std::nullopt;
    }
    return all;
}

} // namespace kiln
