#include "exchange/recordedtimes.h"

#include "data/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kiln {
namespace {

constexpr std::string_view recordedLabel = " (recorded ";
constexpr std::size_t mostSamplesKept = 15;

} // namespace

Result<RecordedTimes> RecordedTimes::read(std::string_view text) try {
    RecordedTimes times;
    if (trimmed(text).empty())
        return times;
    const auto json = nlohmann::json::parse(text);
    if (json.at("format") != recordedFormat)
        return failure(fmt::format(
            "it has another format than {}, which this version of Kiln reads", recordedFormat));
    for (const auto& device : json.at("devices")) {
        auto& [day, results] = times.m_devices[device.at("name")];
        day = device.at("day");
        for (const auto& entry : device.at("results")) {
            Measurement result{
                .status =
                    statusNamed(entry.at("status").get<std::string>()).value_or(Status::Invalid),
                .reason = entry.at("reason"),
                .verified = entry.at("verified"),
                .upload = Nanoseconds(entry.at("upload_ns")),
                .download = Nanoseconds(entry.at("download_ns")),
                .identity = entry.at("identity")};
            Samples samples;
            for (const std::int64_t time : entry.at("samples_ns"))
                samples.kernelTimes.emplace_back(time);
            if (!samples.kernelTimes.empty())
                result.timing = summarize(samples);
            if (result.timing.has_value() == (result.status == Status::Ok))
                results[result.identity] = result;
        }
    }
    return times;
} catch (const nlohmann::json::exception&) {
    return failure("it does not hold results that Kiln recorded, or it is damaged");
}

std::string RecordedTimes::write() const {
    using Json = nlohmann::ordered_json;
    Json devices = Json::array();
    for (const auto& [name, device] : m_devices) {
        Json results = Json::array();
        for (const auto& [identity, result] : device.second) {
            const auto all = result.timing ? result.timing->samples : std::vector<Nanoseconds>();
            // They are in order, so evenly spaced ones keep the median.
            const std::size_t kept = std::min(all.size(), mostSamplesKept);
            Json samples = Json::array();
            for (std::size_t index = 0; index < kept; ++index)
                samples.push_back(all[(2 * index + 1) * all.size() / (2 * kept)].count());
            results.push_back({{"identity", identity},
                               {"status", nameOf(result.status)},
                               {"reason", result.reason},
                               {"verified", result.verified},
                               {"upload_ns", result.upload.count()},
                               {"download_ns", result.download.count()},
                               {"samples_ns", samples}});
        }
        devices.push_back({{"name", name}, {"day", device.first}, {"results", results}});
    }
    return Json{{"format", recordedFormat}, {"devices", devices}}.dump(
               -1, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

void RecordedTimes::add(const Measurement& result, std::chrono::sys_days day) {
    if (isRecorded(result) || result.identity == 0 || result.status == Status::Stopped)
        return;
    const std::chrono::year_month_day date(day);
    auto& device = m_devices[result.device];
    device.first = fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                               unsigned{date.day()});
    Measurement& kept = device.second[result.identity];
    const Measurement earlier = std::exchange(kept, result);
    if (!kept.hasTransfers())
        std::tie(kept.upload, kept.download) = std::tie(earlier.upload, earlier.download);
}

std::vector<Measurement> RecordedTimes::of(std::uint64_t identity,
                                           std::span<const Device> present) const {
    std::vector<Measurement> found;
    for (const auto& [name, device] : m_devices) {
        if (const auto result = device.second.find(identity);
            result != device.second.end() && findNamed(present, name) == nullptr)
            found.emplace_back(result->second).device =
                fmt::format("{}{}{})", name, recordedLabel, device.first);
    }
    return found;
}

bool isRecorded(const Measurement& result) {
    return result.device.find(recordedLabel) != std::string::npos;
}

} // namespace kiln
