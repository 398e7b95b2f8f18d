#include "exchange/studyfiles.h"

#include "data/text.h"
#include "exchange/studycharts.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>
#include <set>

namespace kiln {
namespace {

using StudyJson = nlohmann::ordered_json;

constexpr auto profileRates = std::to_array<std::pair<const char*, double Profile::*>>(
    {{"memory_bytes_per_s", &Profile::memoryBytes},
     {"cache_bytes_per_s", &Profile::cacheBytes},
     {"float_ops_per_s", &Profile::floatOperations},
     {"double_ops_per_s", &Profile::doubleOperations},
     {"upload_bytes_per_s", &Profile::uploadBytes},
     {"download_bytes_per_s", &Profile::downloadBytes}});

std::string dumped(const StudyJson& json) {
    return json.dump(2, ' ', false, StudyJson::error_handler_t::replace) + "\n";
}

StudyJson measurementJson(const Study& study, const Measurement& result) {
    std::map<std::string, Number> numbers = result.parameters;
    for (std::size_t axis = 0; axis < result.position.size(); ++axis)
        numbers[study.axes[axis].name] = study.axes[axis].values[result.position[axis]];
    StudyJson parameters = StudyJson::object();
    for (const auto& [name, value] : numbers)
        parameters[name] = std::holds_alternative<Integer>(value) ? StudyJson::parse(toText(value))
                                                                  : StudyJson(toDouble(value));
    const auto& timing = result.timing;
    const auto ifTimed = [&](auto value) { return timing ? StudyJson(value) : StudyJson(); };
    const Timing times = timing.value_or(Timing());
    const auto& relative = result.relative;
    return {{"variant", result.variant},
            {"device", result.device},
            {"params", parameters},
            {"status", nameOf(result.status)},
            {"median_ns", ifTimed(times.median.count())},
            {"samples", times.samples.size()},
            {"low_ns", ifTimed(times.low.count())},
            {"high_ns", ifTimed(times.high.count())},
            {"warm_up_ns", ifTimed(times.warmUp.count())},
            {"ending", ifTimed(nameOf(times.ending))},
            {"trusted", ifTimed(times.trusted)},
            {"upload_ns", ifTimed(result.upload.count())},
            {"download_ns", ifTimed(result.download.count())},
            {"verified", result.verified},
            {"speed_up", relative ? StudyJson(relative->speedUp) : StudyJson()},
            {"verdict", relative ? StudyJson(nameOf(relative->verdict)) : StudyJson()},
            {"reason", result.reason}};
}

std::string csvCell(const StudyJson& value) {
    return value.is_string() ? csvText(value) : value.is_null() ? "" : value.dump();
}

std::string outcomeOf(const Measurement& result) {
    if (result.status != Status::Ok)
        return fmt::format("{}: {}", nameOf(result.status), result.reason);
    return result.verified ? "verified" : "ran";
}

} // namespace

ResultTable tableOf(const Study& study) {
    const bool tuning = study.kind == Study::Kind::Tuning;
    const bool wide = study.kind == Study::Kind::Variants || study.kind == Study::Kind::Sizes;
    ResultTable table{{{}}, {}, study.ranking()};
    if (!tuning)
        std::iota(table.results.begin(), table.results.end(), 0);
    table.rows.resize(1 + table.results.size());
    const auto column = [&](std::string name, char side,
                            const std::function<std::string(const Measurement&)>& cell) {
        table.alignment += side;
        table.rows.front().push_back(std::move(name));
        for (std::size_t row = 0; row < table.results.size(); ++row)
            table.rows[row + 1].push_back(cell(study.results[table.results[row]]));
    };
    const auto timed = [&](std::string name, char side,
                           const std::function<std::string(const Measurement&)>& cell) {
        column(std::move(name), side,
               [&](const Measurement& result) { return result.timing ? cell(result) : ""; });
    };
    for (std::size_t axis = 0; axis < study.axes.size(); ++axis)
        column(study.axes[axis].name, '>', [&](const Measurement& result) {
            return toText(study.axes[axis].values[result.position[axis]]);
        });
    if (wide || (study.kind == Study::Kind::Slider && study.series().size() > 1))
        column("What", '<', [&](const Measurement& result) { return study.nameOf(result); });
    // The Result column of a wide table may be out of sight.
    column("Kernels", '>', [&](const Measurement& result) {
        return result.timing ? describe(*result.timing)
                             : std::string(wide ? nameOf(result.status) : "");
    });
    if (study.kind != Study::Kind::Slider)
        timed(tuning ? "Beside the project" : "Beside the first", '<',
              [](const Measurement& result) {
                  return result.relative ? describe(*result.relative) : "";
              });
    if (wide) {
        timed("Upload", '>',
              [](const Measurement& result) { return formatDuration(result.upload); });
        timed("Download", '>',
              [](const Measurement& result) { return formatDuration(result.download); });
    }
    column("Result", '<', outcomeOf);
    timed("Passes", '<', [](const Measurement& result) {
        return fmt::format("{}, {}", formatCount(result.timing->samples.size()),
                           nameOf(result.timing->ending));
    });
    if (!tuning) {
        timed("95% interval", '<', [](const Measurement& result) {
            return formatDuration(result.timing->low) + " to " +
                   formatDuration(result.timing->high);
        });
        timed("Warm-up", '>',
              [](const Measurement& result) { return formatDuration(result.timing->warmUp); });
    }
    return table;
}

std::string csvOf(const Study& study) {
    std::vector<StudyJson> rows;
    std::set<std::string> parameters;
    for (const Measurement& result : study.results) {
        for (const auto& [name, value] :
             rows.emplace_back(measurementJson(study, result))["params"].items())
            parameters.insert(name);
    }
    std::vector<std::string> cells(parameters.begin(), parameters.end());
    StudyJson model = measurementJson(study, {});
    model.erase("params");
    for (const auto& [name, value] : model.items())
        cells.push_back(name);
    std::string text = fmt::format("{}\n", fmt::join(cells, ","));
    for (StudyJson& row : rows) {
        for (std::size_t column = 0; column < cells.size(); ++column)
            text += csvCell((column < parameters.size() ? row["params"] : row)[cells[column]]) +
                    (column + 1 < cells.size() ? "," : "\n");
    }
    return text;
}

std::string jsonOf(const Study& study) {
    StudyJson json{{"caches", study.caches == Caches::Cold ? "cold" : "warm"},
                   {"conclusions", conclusionsOf(study)},
                   {"results", StudyJson::array()}};
    for (const Measurement& result : study.results)
        json["results"].push_back(measurementJson(study, result));
    if (study.kind == Study::Kind::Tuning)
        json.update({{"best", study.best ? json["results"][*study.best] : StudyJson()},
                     {"start", study.start ? measurementJson(study, *study.start) : StudyJson()}});
    for (const BreakEven& even : breakEvensOf(study)) {
        constexpr std::array kinds{"from", "up-to", "always", "where-clear", "never"};
        json["break_even"].push_back(
            {{"name", even.name},
             {"with_transfers", even.withTransfers},
             {"leads", kinds.at(static_cast<std::size_t>(even.kind))},
             {"size", even.size > 0 ? StudyJson(even.size) : StudyJson()}});
    }
    return dumped(json);
}

std::string jsonOf(const Explanation& explanation) {
    StudyJson uses = StudyJson::array();
    for (const auto& [footprint, registers, occupancy] : explanation.kernels)
        uses.push_back({{"kernel", footprint.kernel},
                        {"local_bytes", footprint.localBytes},
                        {"private_bytes", footprint.privateBytes},
                        {"registers", registers ? StudyJson(*registers) : StudyJson()},
                        {"occupancy", occupancy ? StudyJson(*occupancy) : StudyJson()}});
    return dumped({{"conclusions", conclusionsOf(explanation)},
                   {"results", StudyJson::array({measurementJson({}, explanation.measured)})},
                   {"profile", StudyJson::parse(writeProfile(explanation.profile))},
                   {"roofline",
                    {{"operations", explanation.operations()},
                     {"counted_bytes", explanation.counts.globalBytes},
                     {"least_bytes", explanation.leastBytes}}},
                   {"resources", uses}});
}

Result<std::string> exportOf(const Study& study, const RunRecord& run,
                             const std::filesystem::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    if (ending == ".svg") {
        const std::vector<Chart> charts = chartsOf(study);
        return charts.empty()
                   ? Result<std::string>(failure("nothing was timed, so there is no chart"))
                   : draw(charts.front()).svg;
    }
    if (ending == ".csv" || ending == ".json")
        return ending == ".csv" ? csvOf(study) : jsonOf(study);
    if (ending == ".html" || ending == ".htm")
        return htmlOf(study, run);
    return failure("its name must end in .csv, .json, .svg or .html");
}

Result<std::string> exportOf(const Explanation& explanation, const RunRecord& run,
                             const std::filesystem::path& file) {
    const std::string ending = lowerCase(file.extension().string());
    if (ending == ".svg" || ending == ".json")
        return ending == ".svg" ? draw(rooflineOf(explanation)).svg : jsonOf(explanation);
    if (ending == ".html" || ending == ".htm")
        return htmlOf(explanation, run);
    return exportOf(Study{.results = {explanation.measured}}, run, file);
}

std::string writeProfile(const Profile& profile) {
    StudyJson json;
    for (const auto& [name, rate] : profileRates)
        json[name] = profile.*rate;
    json["launch_latency_ns"] = profile.launchLatency.count();
    return dumped(json);
}

Result<Profile> readProfile(std::string_view text) try {
    const StudyJson json = StudyJson::parse(text);
    Profile profile{.launchLatency = Nanoseconds(json.at("launch_latency_ns"))};
    for (const auto& [name, rate] : profileRates)
        profile.*rate = json.at(name);
    return profile;
} catch (const StudyJson::exception& error) {
    return failure(error.what());
}

} // namespace kiln
