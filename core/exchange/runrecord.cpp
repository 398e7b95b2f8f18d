#include "exchange/runrecord.h"

#include <dtl/dtl.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <sstream>

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;

/// JSON holds only UTF-8, so any other text is kept as a list of its bytes.
Json textJson(const std::string& text) try {
    std::ignore = Json(text).dump();
    return text;
} catch (const Json::type_error&) {
    return Bytes(text.begin(), text.end());
}

std::string textIn(const Json& json) {
    if (json.is_string())
        return json;
    const Bytes bytes = json;
    return {bytes.begin(), bytes.end()};
}

std::vector<std::string> linesOf(const std::string& text) {
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);)
        lines.push_back(line.substr(0, line.find('\r')));
    return lines;
}

std::string diffOfText(const std::string& name, const std::string& from, const std::string& to) {
    dtl::Diff<std::string> diff(linesOf(from), linesOf(to));
    diff.onHuge();
    diff.compose();
    diff.composeUnifiedHunks();
    std::ostringstream hunks;
    diff.printUnifiedFormat(hunks);
    return hunks.view().empty() ? "" : fmt::format("--- {0}\n+++ {0}\n{1}", name, hunks.view());
}

} // namespace

std::string writeRunRecord(const RunRecord& record) {
    Json samples = Json::array();
    for (const Nanoseconds time :
         record.timing ? record.timing->samples : std::vector<Nanoseconds>())
        samples.push_back(time.count());
    Json files = Json::object();
    for (const auto& [name, text] : record.files)
        files[name] = textJson(text);
    return Json{{"format", runRecordFormat},
                {"time_ms", record.time.time_since_epoch().count()},
                {"device", record.device},
                {"verdict", record.verdict},
                {"samples_ns", samples},
                {"trusted", !record.timing || record.timing->trusted},
                {"files", files},
                {"project", textJson(record.projectText)},
                {"setup", textJson(record.setup)}}
               .dump(1, ' ', false, Json::error_handler_t::replace) +
           "\n";
}

Result<RunRecord> readRunRecord(std::string_view text) try {
    const Json json = Json::parse(text);
    if (json.at("format") != runRecordFormat)
        return failure(fmt::format("it has format {}, and this version of Kiln reads format {}",
                                   json["format"].dump(), runRecordFormat));
    RunRecord record{decltype(RunRecord::time)(std::chrono::milliseconds(json.at("time_ms"))),
                     json.at("device"), json.at("verdict")};
    Samples samples{.trusted = json.at("trusted")};
    for (const std::int64_t time : json.at("samples_ns"))
        samples.kernelTimes.emplace_back(time);
    if (!samples.kernelTimes.empty())
        record.timing = summarize(samples);
    for (const auto& [name, contents] : json.at("files").items())
        record.files[name] = textIn(contents);
    record.projectText = textIn(json.at("project"));
    record.setup = textIn(json.at("setup"));
    return record;
} catch (const Json::exception&) {
    return failure("it is not a run that Kiln saved, or it is damaged");
}

std::string diffOf(const RunRecord& from, const RunRecord& to) {
    std::map<std::string, std::pair<std::string, std::string>> files;
    for (const auto& [name, text] : from.files)
        files[name].first = text;
    for (const auto& [name, text] : to.files)
        files[name].second = text;
    std::string diff;
    for (const auto& [name, texts] : files)
        diff += diffOfText(name, texts.first, texts.second);
    return diff + diffOfText("set-up", from.setup, to.setup);
}

} // namespace kiln
