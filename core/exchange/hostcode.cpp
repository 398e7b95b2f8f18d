#include "exchange/hostwriter.h"

#include "data/files.h"
#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace kiln {
namespace {

constexpr std::string_view signature = "A host program written by Kiln.";

std::string sourceName(std::uint32_t program) {
    return program == 0 ? "source" : "source_of_expressions";
}

void writeHeading(HostWriter& out, const char* text) {
    out.setOrigin({});
    out.write("comment", {{"text", text}});
}

/// Each parameter comes after those that it uses.
void writeParameter(HostWriter& out, const Parameter& parameter, std::set<std::string>& written) {
    if (!written.insert(parameter.name).second)
        return;
    for (const std::string& name : namesIn(parameter.value.text)) {
        if (const Parameter* used = findNamed(out.project().parameters, name))
            writeParameter(out, *used, written);
    }
    out.setOrigin({"params", parameter.name});
    if (parameter.define)
        out.write("parameter.defined", {{"name", parameter.name}});
    out.write(
        out.isRealParameter(parameter.name) ? "parameter.real" : "parameter.whole",
        {{"name", out.nameFor(parameter.name)}, {"value", out.expression(parameter.value.text)}});
}

/// A queue that names a device gets the next one of the platform.
void writeContext(HostWriter& out, const std::string& deviceCount) {
    const Plan& plan = out.plan();
    writeHeading(out, "The platform, the device, a context and the queues");
    out.write("devices", {{"count", deviceCount}});
    out.create("context", "context", "context", {{"count", deviceCount}});
    for (std::uint32_t index = 0; index < plan.queues.size(); ++index) {
        const QueueSpec* spec = findNamed(out.project().queues, plan.queues[index].name);
        out.setOrigin({"queues", plan.queues[index].name});
        out.create(
            "queue", "queue", queueName(plan, index),
            {{"device", spec != nullptr && !spec->device.empty() ? "1" : "0"},
             {"flags", out.book().say(plan.queues[index].outOfOrder ? "queue.flags.outoforder"
                                                                    : "queue.flags.inorder")}});
    }
    out.setOrigin({});
    out.write("transfers");
}

void writePrograms(HostWriter& out, const std::string& deviceCount) {
    const Plan& plan = out.plan();
    writeHeading(out, "The program and its kernels");
    for (std::uint32_t index = 0; index < plan.programs.size(); ++index) {
        const ProgramSource& program = plan.programs[index];
        if (!program.binary.empty())
            out.program().attachments.push_back(
                {"program.bin", [bytes = program.binary] { return bytes; }});
        out.setOrigin(index == 0 ? FieldPath{program.binary.empty() ? "options" : "binary"}
                                 : FieldPath());
        out.create(program.binary.empty() ? "program.source" : "program.binary", "program",
                   programName(index),
                   {{"source", sourceName(index)},
                    {"options", out.escaped(program.options)},
                    {"count", deviceCount},
                    {"file", "program.bin"},
                    {"bytes", std::to_string(program.binary.size())}});
    }
    std::set<std::string> made;
    for (const Launch* launch : plan.steps()) {
        out.setOrigin(launch->origin / "kernel");
        if (made.insert(launch->kernel).second)
            out.create("kernel", "kernel", launch->kernel + "_kernel",
                       {{"program", programName(0)}, {"function", launch->kernel}});
    }
    for (const Launch* launch : plan.allLaunches()) {
        for (std::size_t index = 0; index < launch->arguments.size(); ++index) {
            if (const auto* sampler = std::get_if<Sampler>(&launch->arguments[index]);
                sampler != nullptr && made.insert(sampler->name()).second) {
                out.setOrigin(launch->origin / "args" / launch->argumentNames[index]);
                createSampler(out, *sampler);
            }
        }
    }
}

void writeBuffers(HostWriter& out) {
    const Plan& plan = out.plan();
    writeHeading(out, "The buffers, on the host and on the device");
    for (const Buffer& buffer : plan.buffers) {
        out.setOrigin(buffer.origin / "shape");
        out.write("count",
                  {{"name", buffer.name}, {"count", out.size(productOf(buffer.shapeSpelling))}});
        out.setOrigin(buffer.origin);
        const HostArray array = createArray(out, buffer, "host");
        if (buffer.written)
            std::ignore = createArray(out, buffer, "result");
        createMemory(out, buffer.name + "_device", buffer, array.count);
    }
    writeHeading(out, "What the buffers start with");
    for (const BufferId id : plan.fillOrder) {
        out.setOrigin(plan.buffers[id].origin / "fill");
        writeContents(out, plan.buffers[id].start, plan.buffers[id],
                      arrayOf(plan.buffers[id], "host"));
    }
}

void writeMain(HostWriter& out) {
    const Plan& plan = out.plan();
    std::set<std::string> written;
    for (const Parameter& parameter : out.project().parameters)
        writeParameter(out, parameter, written);
    const std::string deviceCount = usesTwoDevices(out.project()) ? "2" : "1";
    writeContext(out, deviceCount);
    writePrograms(out, deviceCount);
    writeBuffers(out);
    if (!plan.expectations.empty())
        writeHeading(out, "What is expected");
    for (std::size_t index = 0; index < plan.expectations.size(); ++index)
        writeExpected(out, index);

    writeHeading(out, "Write the buffers, set the arguments, launch, and read the results");
    writePass(out);

    writeHeading(out, "Verify and save the results");
    out.write("verify.start");
    for (std::size_t index = 0; index < plan.expectations.size(); ++index)
        writeVerification(out, index);
    out.setOrigin({});
    for (const Buffer& buffer : plan.buffers) {
        if (const HostArray result = arrayOf(buffer, "result"); buffer.written)
            out.write("save",
                      {{"array", result.name}, {"count", result.count}, {"name", buffer.name}});
    }
    if (out.book().has("buffer.release"))
        writeHeading(out, "Release");
    out.releaseAll();
    out.write("finish", {{"verdict", plan.expectations.empty() ? "ran" : "correct"}});
}

void writeSource(HostWriter& out, std::uint32_t index) {
    const ProgramSource& program = out.plan().programs[index];
    if (!program.binary.empty())
        return;
    out.setOrigin(index == 0 ? FieldPath{"sources"} : FieldPath());
    out.write("source.open", {{"name", sourceName(index)}});
    for (const auto& part : std::views::split(
             std::string_view(program.text).substr(0, program.text.size() - 1), '\n')) {
        const std::string_view line(part.begin(), part.end());
        if (line.empty() && out.isPython())
            out.writeText("");
        else
            out.write("source.line", {{"text", out.escaped(line)}});
    }
    out.write("source.close");
}

} // namespace

std::string_view hostFileName(HostLanguage language) {
    constexpr std::array<std::string_view, 3> names{"main.c", "main.cpp", "main.py"};
    return names.at(static_cast<std::size_t>(language));
}

std::string HostProgram::text() const {
    std::string all;
    for (const HostLine& line : lines)
        all.append(line.text).push_back('\n');
    return all;
}

HostProgram generateHost(const HostInput& input, HostLanguage language) {
    // What stands above the main function depends on what that uses, so it is written second.
    HostWriter out(input, language);
    writeMain(out);
    const std::vector<std::string> helpers = out.book().helpersFor(out.program().text());
    std::vector<HostLine>& lines = out.program().lines;
    const std::vector<HostLine> body = std::exchange(lines, {});

    out.indent(-1);
    out.setOrigin({});
    out.write("head");
    for (std::uint32_t index = 0; index < input.plan.programs.size(); ++index)
        writeSource(out, index);
    lines.insert(lines.end(), out.declarations().begin(), out.declarations().end());
    out.setOrigin({});
    for (const std::string& helper : helpers)
        out.writeText((out.isPython() ? "\n" : "") + helper + "\n");
    out.write("main.open");
    lines.insert(lines.end(), body.begin() + (body.front().text.empty() ? 1 : 0), body.end());
    out.write("main.close");
    return std::move(out.program());
}

Result<std::vector<std::filesystem::path>> saveHost(const HostProgram& program,
                                                    const std::filesystem::path& folder) {
    constexpr std::size_t headLength = 100;
    const std::filesystem::path main = folder / hostFileName(program.language);
    std::error_code error;
    if (std::filesystem::exists(main, error) &&
        readFile(main).value_or("").substr(0, headLength).find(signature) == std::string::npos)
        return failure(fmt::format(
            "{} is not one of Kiln's, and is left as it is. Export into another folder.",
            main.string()));
    if (std::filesystem::create_directories(folder, error); error)
        return failure(fmt::format("cannot make {}: {}.", folder.string(), error.message()));

    std::vector<HostAttachment> files = program.attachments;
    files.push_back({main.filename(), [&] { return program.text(); }});
    std::vector<std::filesystem::path> written;
    for (const HostAttachment& file : files) {
        const auto contents = file.contents();
        if (!contents)
            return failure(contents.error());
        if (const auto saved = writeFile(written.emplace_back(folder / file.name), *contents);
            !saved)
            return failure(
                fmt::format("cannot write {}: {}.", written.back().string(), saved.error()));
    }
    return written;
}

} // namespace kiln
