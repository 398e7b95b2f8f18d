#include "exchange/tuningjournal.h"

#include "data/files.h"
#include "worker/protocol/messages.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace kiln {

std::size_t fingerprintOf(const Plan& plan) {
    return std::hash<std::string>()(encodeFrame(Request(RunPlan{plan})));
}

TuningJournal::TuningJournal(const Plan& start, const Device& device, Caches caches)
    : m_file(userFolder(UserFolder::Cache) / "tuning" /
             fmt::format("{:x}.jsonl", std::hash<std::string>()(fmt::format(
                                           "{} {} {}", fingerprintOf(start), device.identity(),
                                           static_cast<int>(caches))))) {
    std::error_code ignored;
    std::filesystem::create_directories(m_file.parent_path(), ignored);
    std::ifstream lines(m_file);
    for (std::string line; std::getline(lines, line);) {
        try {
            const auto entry = nlohmann::json::parse(line);
            Measurement result{.status = entry.at("status"),
                               .reason = entry.at("reason"),
                               .verified = entry.at("verified")};
            Samples samples;
            for (const std::int64_t time : entry.at("samples_ns"))
                samples.kernelTimes.emplace_back(time);
            if (!samples.kernelTimes.empty())
                result.timing = summarize(samples);
            m_settings.push_back(entry.at("settings"));
            m_results[entry.at("key")] = std::move(result);
        } catch (const nlohmann::json::exception&) {
            continue; // A line that was cut off is measured again.
        }
    }
    std::ranges::sort(m_settings);
}

std::vector<std::size_t> TuningJournal::pointsAmong(const Space& space) const {
    Study names;
    for (const Space::Axis& axis : space.axes)
        names.axes.push_back({axis.name, axis.values});
    std::vector<std::size_t> points;
    for (std::size_t point = 0; point < space.points.size(); ++point) {
        if (std::ranges::binary_search(m_settings,
                                       names.settingsOf({.position = space.points[point]})))
            points.push_back(point);
    }
    return points;
}

bool TuningJournal::recall(std::size_t key, Measurement& result) const {
    const auto found = m_results.find(key);
    if (found == m_results.end())
        return false;
    const Measurement& known = found->second;
    std::tie(result.status, result.reason, result.verified, result.timing) =
        std::tie(known.status, known.reason, known.verified, known.timing);
    return true;
}

void TuningJournal::add(std::size_t key, const std::string& settings, const Measurement& result) {
    std::vector<std::int64_t> samples;
    for (const Nanoseconds time :
         result.timing ? result.timing->samples : std::vector<Nanoseconds>())
        samples.push_back(time.count());
    const nlohmann::json entry{{"key", key},
                               {"settings", settings},
                               {"status", result.status},
                               {"reason", result.reason},
                               {"verified", result.verified},
                               {"samples_ns", samples}};
    std::ofstream(m_file, std::ios::app)
        << entry.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
}

} // namespace kiln
