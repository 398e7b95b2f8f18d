#include "lessons/assignment.h"

#include <boost/algorithm/hex.hpp>
#include <nlohmann/json.hpp>

// As JSON text, because its parser neither recurses nor believes a length that it is told.
namespace kiln {
namespace {

using Wire = nlohmann::json;

constexpr std::size_t mostFindingsKept = 20;
constexpr std::size_t longestFinding = 1000;

template <class Range>
std::string hexOf(const Range& bytes) {
    std::string text;
    boost::algorithm::hex(bytes, std::back_inserter(text));
    return text;
}

template <class Range>
Range fromHex(const Wire& text) {
    Range bytes;
    boost::algorithm::unhex(text.get_ref<const std::string&>(), std::back_inserter(bytes));
    return bytes;
}

/// Nothing in it can steer a terminal.
std::string printable(std::string text) {
    text.resize(std::min(text.size(), longestFinding));
    std::ranges::replace_if(
        text, [](char letter) { return std::iscntrl(static_cast<unsigned char>(letter)) != 0; },
        ' ');
    return text;
}

std::string onWire(const Wire& json) {
    return json.dump(-1, ' ', false, Wire::error_handler_t::replace);
}

} // namespace

std::string encode(const Assignment& assignment) {
    Wire files = Wire::object();
    for (const auto& [name, text] : assignment.files)
        files[name] = hexOf(text);
    Wire trials = Wire::array();
    for (const AssignedTrial& trial : assignment.trials) {
        Wire ports = Wire::array();
        for (const Port& port : trial.ports)
            ports.push_back({port.step, port.argument, port.name, port.type, port.shape, port.bytes,
                             hexOf(port.start), port.wanted, port.unwritten});
        trials.push_back({trial.project, trial.source, ports});
    }
    return onWire({assignment.kind, files, assignment.answerName, trials, assignment.recordsGroup,
                   assignment.timeLimit.count(),
                   assignment.writerOf ? Wire(*assignment.writerOf) : Wire()});
}

Result<Assignment> decodeAssignment(std::string_view text) try {
    const Wire json = Wire::parse(text);
    Assignment assignment{json.at(0), {}, json.at(2), {}, json.at(4), Nanoseconds(json.at(5))};
    for (const auto& [name, contents] : json.at(1).items())
        assignment.files[name] = fromHex<std::string>(contents);
    for (const Wire& each : json.at(3)) {
        AssignedTrial& trial =
            assignment.trials.emplace_back(AssignedTrial{each.at(0), each.at(1)});
        for (const Wire& port : each.at(2))
            trial.ports.push_back({port.at(0), port.at(1), port.at(2), port.at(3), port.at(4),
                                   port.at(5), fromHex<Bytes>(port.at(6)), port.at(7), port.at(8)});
    }
    if (!json.at(6).is_null())
        assignment.writerOf = {json[6].at(0), json[6].at(1)};
    return assignment;
} catch (const std::exception&) {
    return failure("that is no assignment");
}

std::string encode(const Attempts& attempts) {
    Wire json = Wire::array();
    for (const Attempted& attempt : attempts) {
        Wire findings = Wire::array();
        for (const Diagnostic& each : attempt.diagnostics)
            findings.push_back({each.code, each.message, each.location.file, each.location.line,
                                each.location.column});
        Wire results = Wire::array();
        for (const Bytes& bytes : attempt.results)
            results.push_back(hexOf(bytes));
        Wire figures = Wire::array();
        for (const Figure& figure : attempt.figures)
            figures.push_back({figure.value, figure.where, figure.line});
        json.push_back({nameOf(attempt.status), findings, results, figures, attempt.writer,
                        attempt.writerLine});
    }
    return onWire(json);
}

Result<Attempts> decodeAttempts(std::string_view text) try {
    Attempts attempts;
    for (const Wire& each : Wire::parse(text)) {
        Attempted& attempt = attempts.emplace_back(
            Attempted{.status = statusNamed(each.at(0).get<std::string>()).value(),
                      .writer = each.at(4),
                      .writerLine = each.at(5)});
        for (const Wire& finding : each.at(1)) {
            if (attempt.diagnostics.size() < mostFindingsKept)
                attempt.diagnostics.push_back(
                    {Severity::Error,
                     std::min(finding.at(0).get<Code>(), Code::Lesson),
                     printable(finding.at(1)),
                     {},
                     {printable(finding.at(2)), finding.at(3), finding.at(4)}});
        }
        for (const Wire& bytes : each.at(2))
            attempt.results.push_back(fromHex<Bytes>(bytes));
        for (std::size_t demand = 0; demand < attempt.figures.size(); ++demand) {
            const Wire& figure = each.at(3).at(demand);
            attempt.figures.at(demand) = {figure.at(0), printable(figure.at(1)), figure.at(2)};
        }
    }
    return attempts;
} catch (const std::exception&) {
    return failure("the process that ran it ended without a result");
}

} // namespace kiln
