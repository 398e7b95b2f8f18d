#include "findings.h"

#include "check/values.h"
#include "exchange/studyfiles.h"
#include "workflow/verdict.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kiln::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Range, class Convert>
Json listOf(const Range& items, Convert convert) {
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(convert(item));
    return list;
}

Json numberJson(const Number& number) {
    const auto* whole = std::get_if<Integer>(&number);
    if (whole == nullptr)
        return toDouble(number);
    return *whole < 0 ? Json(static_cast<std::int64_t>(*whole))
                      : Json(static_cast<std::uint64_t>(*whole));
}

Json diagnosticJson(const Diagnostic& diagnostic) {
    Json json{{"file", diagnostic.location.file},     {"line", diagnostic.location.line},
              {"column", diagnostic.location.column}, {"severity", nameOf(diagnostic.severity)},
              {"code", nameOf(diagnostic.code)},      {"message", diagnostic.message}};
    if (const auto& witness = diagnostic.witness)
        json.update({{"launch", witness->item.launch}, {"work_item", witness->item.id}});
    for (const Fix& fix : diagnostic.fixes)
        json["fixes"].push_back(
            {{"title", fix.title}, {"edits", listOf(fix.edits, [](const TextEdit& edit) {
                                        return Json{{"file", edit.file},
                                                    {"offset", edit.offset},
                                                    {"old", edit.old},
                                                    {"new", edit.text}};
                                    })}});
    return json;
}

Json deviceJson(const Device& device) {
    Json properties = Json::object();
    for (const Property& property : device.properties)
        properties[property.name] =
            std::visit([](const auto& value) { return Json(value); }, property.value);
    return {{"name", device.name},
            {"type", nameOf(device.type)},
            {"platform", device.platform},
            {"driver", device.address.driver},
            {"properties", properties}};
}

Json kernelJson(const Kernel& kernel) {
    return {{"name", kernel.name},
            {"file", kernel.location.file},
            {"line", kernel.location.line},
            {"args", listOf(kernel.arguments, [](const KernelArgument& argument) {
                 return Json{{"name", argument.name},
                             {"type", argument.typeName},
                             {"space", nameOf(argument.space)}};
             })}};
}

Json eventJson(const Event& event) {
    Json json{{"name", event.what->name},
              {"kind", nameOf(event.what->kind)},
              {"queue", event.what->queue},
              {"queued_ns", event.times.queued.count()},
              {"submit_ns", event.times.submit.count()},
              {"start_ns", event.times.start.count()},
              {"end_ns", event.times.end.count()},
              {"bytes", event.what->bytes},
              {"trusted", event.trusted}};
    if (event.what->kind == EventKind::Kernel) {
        json["global"] = event.what->shape.global;
        json["local"] = event.what->shape.local.empty() ? Json() : Json(event.what->shape.local);
    }
    return json;
}

Json buffersJson(const Plan& plan, const Pass& pass) {
    Json list = Json::array();
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        const Buffer& buffer = plan.buffers[id];
        Json& json = list.emplace_back(Json{{"name", buffer.name},
                                            {"type", buffer.type.name},
                                            {"shape", buffer.shape},
                                            {"changed", pass.buffers[id].changed}});
        if (const auto plain = buffer.type.plain()) {
            const Summary& summary = pass.buffers[id].summaries.front();
            const auto bound = [&](const Bytes& bytes) {
                return bytes.empty() ? Json() : numberJson(loadNumber(plain->scalar, bytes));
            };
            json.update({{"min", bound(summary.minimum)},
                         {"max", bound(summary.maximum)},
                         {"nans", summary.nans},
                         {"unwritten", summary.unwritten}});
        }
        if (const auto verdict = verdictOn(plan, pass, id))
            json["verified"] = verdict->right;
    }
    return list;
}

Json resultJson(const RunReport& report) {
    Json parameters = Json::object();
    for (const auto& [name, value] : report.setup->parameters)
        parameters[name] = numberJson(value);
    Json json{{"variant", "default"},
              {"device", report.device},
              {"params", parameters},
              {"status", nameOf(report.status)},
              {"median_ns", report.timing ? Json(report.timing->median.count()) : Json()},
              {"samples", report.timing ? report.timing->samples.size() : 0}};
    if (report.firstPass) {
        json.update({{"build_ns", report.firstPass->build.duration.count()},
                     {"first_launch_ns", report.firstPass->timeline.launchDelay().count()},
                     {"transfer_ns", report.pass()->timeline.transferTime().count()}});
    }
    return json;
}

Json countsJson(const check::LineCounts& line) {
    const check::Counts& counts = line.counts;
    return {{"file", line.line.file},
            {"line", line.line.line},
            {"loads", counts.loads},
            {"stores", counts.stores},
            {"global_bytes", counts.globalBytes},
            {"local_bytes", counts.localBytes},
            {"float_ops", counts.floatOperations},
            {"integer_ops", counts.integerOperations}};
}

Json markJson(const Marked& mark, const Device& device) {
    return {{"variant", mark.file},
            {"file", mark.file},
            {"device", device.name},
            {"params", Json::object()},
            {"status", nameOf(mark.status)},
            {"median_ns", Json()},
            {"samples", 0},
            {"passed", mark.status == Status::Ok},
            {"trials", mark.trials},
            {"trials_passed", mark.trialsPassed},
            {"diagnostics", listOf(mark.diagnostics, diagnosticJson)}};
}

Json siteJson(const check::WarpSite& site) {
    return {{"file", site.line.file},       {"line", site.line.line},    {"code", site.code},
            {"action", site.action()},      {"requests", site.requests}, {"cost", site.cost.actual},
            {"least_cost", site.cost.least}};
}

Json stepJson(const check::Step& step) {
    return {{"file", step.line.file},
            {"line", step.line.line},
            {"depth", step.depth},
            {"code", step.code},
            {"effects", step.effects}};
}

} // namespace

void printJson(const Findings& findings) {
    const bool verified = findings.status == Status::Ok && !findings.runs.empty() &&
                          std::ranges::all_of(findings.runs, &RunReport::verified);
    Json json{
        {"status", nameOf(findings.status)},
        {"verified", verified},
        {"diagnostics", listOf(findings.diagnostics, diagnosticJson)},
        {"devices", listOf(findings.devices, deviceJson)},
        {"kernels", listOf(findings.kernels, kernelJson)},
        {"events", Json::array()},
        {"results", listOf(findings.runs, resultJson)},
        {"written", listOf(findings.written, [](const auto& file) { return file.string(); })}};
    if (!findings.runs.empty()) {
        const RunReport& report = findings.runs.front();
        json.update({{"printf", report.printed.text}, {"build_log", report.buildLog}});
        if (const Pass* pass = report.pass())
            json.update({{"events", listOf(pass->timeline.events, eventJson)},
                         {"buffers", buffersJson(report.setup->plan, *pass)}});
    }
    if (!findings.checks.empty()) {
        json["clean"] = std::ranges::all_of(findings.checks, &CheckReport::isClean);
        if (const auto& checked = findings.checks.front().checked)
            json.update({{"check_ns", checked->duration.count()},
                         {"counts", listOf(checked->counts, countsJson)}});
    }
    if (const auto& study = findings.study) {
        json.update(Json::parse(jsonOf(*study)));
        json["verified"] =
            findings.status == Status::Ok &&
            (study->best || std::ranges::any_of(study->results, &Measurement::verified));
    }
    if (findings.explanation)
        json.update(Json::parse(jsonOf(*findings.explanation)));
    for (std::size_t index = 0; index < findings.profiles.size(); ++index)
        json["devices"][index]["profile"] = Json::parse(writeProfile(findings.profiles[index]));
    for (const Listing& listing : findings.listings)
        json["listings"].push_back({{"title", listing.title},
                                    {"lines", listOf(listing.lines, [](const Listing::Line& line) {
                                         return Json{{"text", line.text},
                                                     {"file", line.source.file},
                                                     {"line", line.source.line}};
                                     })}});
    if (findings.trace)
        json["trace"] = Json::parse(jsonOf(*findings.trace));
    if (findings.otherTrace)
        json["against"] = Json::parse(jsonOf(*findings.otherTrace));
    if (findings.exitStatus)
        json["exit_status"] = *findings.exitStatus;
    if (!findings.marks.empty()) {
        json["results"] = listOf(findings.marks, [&](const Marked& mark) {
            return markJson(mark, findings.devices.front());
        });
        json["verified"] = findings.status == Status::Ok;
    }
    if (const auto& debugger = findings.debugger; debugger && findings.model)
        json.update({{"model", findings.model->describe()},
                     {"sites", listOf(check::warpSitesOf(debugger->recording(), *findings.model),
                                      siteJson)}});
    else if (debugger)
        json["steps"] = listOf(check::listSteps(debugger->recording(), debugger->item()), stepJson);
    fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

} // namespace kiln::cli
