#include "exchange/runrecord.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kiln {
namespace {

using RecordJson = nlohmann::ordered_json;

/// JSON holds only UTF-8, so any other text is kept as a list of its bytes.
RecordJson textJson(const std::string& text) try {
    std::ignore = RecordJson(text).dump();
    return text;
} catch (const RecordJson::type_error&) {
    return Bytes(text.begin(), text.end());
}

std::string textIn(const RecordJson& json) {
    if (json.is_string())
        return json;
    const Bytes bytes = json;
    return {bytes.begin(), bytes.end()};
}

} // namespace

std::string writeRunRecord(const RunRecord& record) {
    RecordJson samples = RecordJson::array();
    for (const Nanoseconds time :
         record.timing ? record.timing->samples : std::vector<Nanoseconds>())
        samples.push_back(time.count());
    RecordJson files = RecordJson::object();
    for (const auto& [name, text] : record.files)
        files[name] = textJson(text);
    return RecordJson{{"format", runRecordFormat},
                      {"time_ms", record.time.time_since_epoch().count()},
                      {"device", record.device},
                      {"verdict", record.verdict},
                      {"samples_ns", samples},
                      {"trusted", !record.timing || record.timing->trusted},
                      {"files", files},
                      {"project", textJson(record.projectText)},
                      {"setup", textJson(record.setup)}}
               .dump(1, ' ', false, RecordJson::error_handler_t::replace) +
           "\n";
}

Result<RunRecord> readRunRecord(std::string_view text) try {
    const RecordJson json = RecordJson::parse(text);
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
} catch (const RecordJson::exception&) {
    return failure("it is not a run that Kiln saved, or it is damaged");
}

} // namespace kiln
