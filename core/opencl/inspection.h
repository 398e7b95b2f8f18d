#pragma once

#include "opencl/session.h"

// What can be learnt from the buffers that a pass left on the host.
namespace kiln {

enum class Inspection : std::uint8_t { OverrunsOnly, VerdictOnly, Summaries };

/// Fills in the pass's overruns, then its comparisons, and with summaries its buffers.
void inspect(Session& session, Inspection inspection, Pass& pass);

[[nodiscard]] Outcome<Page> answer(const Session& session, const PageQuery& query);
[[nodiscard]] Outcome<std::vector<Range>> answer(const Session& session,
                                                 const EnvelopeQuery& query);
[[nodiscard]] Outcome<Histogram> answer(const Session& session, const HistogramQuery& query);
[[nodiscard]] Outcome<std::vector<double>> answer(const Session& session, const WindowQuery& query);
[[nodiscard]] Outcome<std::optional<std::uint64_t>> answer(const Session& session,
                                                           const MismatchQuery& query);
[[nodiscard]] Outcome<Bytes> answer(const Session& session, const ExpectedQuery& query);
[[nodiscard]] Outcome<Done> answer(const Session& session, const SaveQuery& query);
[[nodiscard]] Outcome<Bytes> answer(const Session& session, const BytesQuery& query);
[[nodiscard]] Outcome<std::string> answer(const Session& session, const BinaryQuery& query);

} // namespace kiln
