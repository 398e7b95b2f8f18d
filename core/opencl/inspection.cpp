#include "opencl/inspection.h"

#include "data/datafile.h"

#include <algorithm>
#include <cstring>

namespace kiln {
namespace {

tl::unexpected<Failure> outdated() {
    return fail(Status::Invalid, Code::Usage, "that belongs to an earlier run. Run again.");
}

Comparer comparerFor(const Session& session, std::size_t index) {
    const Expectation& expectation = session.plan().expectations[index];
    return {session.plan().buffers[expectation.buffer].type,
            session.slots()[expectation.buffer].latest(), session.expected()[index].bytes(),
            expectation.tolerances};
}

/// For the buffer's first expectation that is about its elements.
std::optional<Comparer> comparerOf(const Session& session, BufferId buffer) {
    const auto index = session.plan().elementExpectation(buffer);
    return index ? std::optional(comparerFor(session, *index)) : std::nullopt;
}

Outcome<Series> seriesOf(const Session& session, const SeriesId& id) {
    if (id.buffer >= session.slots().size())
        return outdated();
    const DataType& type = session.plan().buffers[id.buffer].type;
    const std::vector<Component> components = type.components();
    if (id.component >= components.size())
        return outdated();
    const Slot& slot = session.slots()[id.buffer];
    const auto comparer = comparerOf(session, id.buffer);
    const ByteView reference = comparer ? comparer->expected : slot.start.bytes();
    const std::array<ByteView, 4> arrays{slot.latest(), slot.start.bytes(), reference,
                                         slot.latest()};
    return Series{arrays.at(static_cast<std::size_t>(id.aspect)),
                  id.aspect == Aspect::Difference ? reference : ByteView(), type.size,
                  components[id.component]};
}

} // namespace

void inspect(Session& session, Inspection inspection, Pass& pass) {
    const Plan& plan = session.plan();
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        Slot& slot = session.slots()[id];
        const Buffer& buffer = plan.buffers[id];
        if (const auto overrun = slot.device.findOverrun(session.housekeeping(), id))
            pass.overruns.push_back(*overrun);
        if (buffer.deviceOnly || inspection != Inspection::Summaries)
            continue;
        const ByteView start = slot.start.bytes();
        const Poisoned poisoned = buffer.startsPoisoned() ? Poisoned::Yes : Poisoned::No;
        const bool changed =
            buffer.written && std::memcmp(start.data(), slot.latest().data(), start.size()) != 0;
        if (!changed && slot.startSummaries.empty())
            slot.startSummaries = summarize(buffer.type, start, poisoned);
        pass.buffers.push_back(
            {changed ? summarize(buffer.type, slot.latest(), poisoned) : slot.startSummaries,
             changed});
    }
    if (inspection == Inspection::OverrunsOnly) {
        pass.comparisons.resize(plan.expectations.size());
        return;
    }
    for (std::size_t index = 0; index < plan.expectations.size(); ++index) {
        const Comparer comparer = comparerFor(session, index);
        const auto& sum = plan.expectations[index].sum;
        pass.comparisons.push_back(sum ? comparer.compareSums(sum->type) : comparer.compareAll());
    }
}

Outcome<Page> answer(const Session& session, const PageQuery& query) {
    if (query.buffer >= session.slots().size() ||
        query.first >= session.plan().buffers[query.buffer].elements())
        return outdated();
    const Buffer& buffer = session.plan().buffers[query.buffer];
    const Slot& slot = session.slots()[query.buffer];
    const auto comparer = comparerOf(session, query.buffer);
    const std::size_t components = buffer.type.components().size();
    Page page;
    for (std::uint64_t row = 0, first = query.first; row < query.rows && first < buffer.elements();
         ++row, first += query.rowLength) {
        const std::uint64_t count = std::min(query.count, buffer.elements() - first);
        const auto take = [&](ByteView all, Bytes& taken) {
            std::ranges::copy(all.subspan(first * buffer.type.size, count * buffer.type.size),
                              std::back_inserter(taken));
        };
        take(slot.start.bytes(), page.before);
        take(slot.latest(), page.after);
        if (!comparer)
            continue;
        take(comparer->expected, page.expected);
        for (const std::uint64_t wrong : comparer->wrongComponents(first, first + count))
            page.wrong.push_back(row * query.count * components + wrong);
    }
    return page;
}

Outcome<std::vector<Range>> answer(const Session& session, const EnvelopeQuery& query) {
    return seriesOf(session, query.series).map([&](const Series& series) {
        return envelopeOf(series, query.first, query.last, query.bins);
    });
}

Outcome<Histogram> answer(const Session& session, const HistogramQuery& query) {
    return seriesOf(session, query.series).map([&](const Series& series) {
        return histogramOf(series, query.bars);
    });
}

Outcome<std::vector<double>> answer(const Session& session, const WindowQuery& query) {
    std::vector<double> samples;
    const bool interleaved =
        query.series.buffer < session.slots().size() &&
        session.plan().buffers[query.series.buffer].type.components().size() == 1;
    for (std::uint32_t channel = 0; channel < query.channels; ++channel) {
        auto series = seriesOf(session, {query.series.buffer, query.series.aspect,
                                         interleaved ? 0 : query.series.component + channel});
        if (!series)
            return tl::unexpected(series.error());
        if (interleaved) {
            series->component.offset += channel * series->stride;
            series->stride *= query.channels;
        }
        std::ranges::copy(sample(*series, query.window), std::back_inserter(samples));
    }
    return samples;
}

Outcome<std::optional<std::uint64_t>> answer(const Session& session, const MismatchQuery& query) {
    const auto comparer = comparerOf(session, query.buffer);
    return comparer ? comparer->nextWrong(query.from, query.backward) : std::nullopt;
}

Outcome<Bytes> answer(const Session& session, const ExpectedQuery& query) {
    if (query.expectation >= session.expected().size())
        return outdated();
    const ByteView bytes = session.expected()[query.expectation].bytes();
    return Bytes(bytes.begin(), bytes.end());
}

Outcome<Done> answer(const Session& session, const SaveQuery& query) {
    if (query.buffer >= session.slots().size())
        return outdated();
    const Buffer& buffer = session.plan().buffers[query.buffer];
    if (const auto saved = saveDataFile(query.path, buffer.type, buffer.shape,
                                        session.slots()[query.buffer].latest());
        !saved)
        return fail(Status::Invalid, Code::File, saved.error());
    return Done{};
}

Outcome<Bytes> answer(const Session& session, const BytesQuery& query) {
    if (query.buffer >= session.holders().size())
        return outdated();
    Bytes bytes;
    for (const auto& [offset, size] : query.stretches) {
        bytes.resize(bytes.size() + size);
        session.slots()[session.holders()[query.buffer]].device.read(
            session.housekeeping(), MutableBytes(bytes).last(size), {}, offset);
    }
    return bytes;
}

Outcome<std::string> answer(const Session& session, const BinaryQuery& /*query*/) {
    if (session.programs().empty())
        return outdated();
    return session.programs().front()->binary();
}

} // namespace kiln
