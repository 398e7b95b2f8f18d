#include "workflow/recordings.h"

#include "data/files.h"

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include <set>

namespace kiln {
namespace {

std::string spellingOf(const FillSpec& fill) {
    return std::visit(
        Overloaded{[](const DefaultFill&) { return std::string(); },
                   [](const RandomFill& random) { return joinExpressions(random.range); },
                   [](const CodeFill& code) { return code.code; },
                   [](const FileFill& file) {
                       return std::filesystem::path(file.path).filename().string();
                   },
                   [](const auto& given) { return joinExpressions(given.numbers); }},
        fill);
}

Result<RecordedTimes> readRecorded(const std::filesystem::path& file, const UnsavedFiles& open) {
    std::error_code ignored;
    const Result<std::string> text = open.contains(file)                      ? open.at(file)
                                     : std::filesystem::exists(file, ignored) ? readFile(file)
                                                                              : "";
    return text.and_then(RecordedTimes::read).map_error([&](const std::string& reason) {
        return fmt::format("cannot use {}: {}.", file.filename().string(), reason);
    });
}

} // namespace

std::uint64_t identityOf(const Setup& setup) {
    if (!setup.hasProgram())
        return 0;
    std::string text = setup.project.options;
    for (const std::filesystem::path& file : setup.analysis.files)
        text += "|" +
                boost::erase_all_copy(setup.texts.contains(file) ? setup.texts.at(file) : "", "\r");
    for (const auto& [name, value] : setup.parameters)
        text += fmt::format("|{}={}", name, toText(value));
    for (const BufferSpec& buffer : setup.project.buffers)
        text += fmt::format("|{}[{}]={}", buffer.name, joinExpressions(buffer.shape),
                            spellingOf(buffer.fill.whole));
    forEachStep(setup.project.steps, [&](const Step& step, const FieldPath&) {
        if (const auto* repeat = std::get_if<RepeatStep>(&step.action))
            text += "|repeat " + repeat->count.text;
        if (const auto* launch = std::get_if<LaunchStep>(&step.action)) {
            text += fmt::format("|{}({})({})", launch->kernel, joinExpressions(launch->global),
                                joinExpressions(launch->local));
            for (const ArgumentSpec& argument : launch->arguments)
                text += fmt::format(" {}={}", argument.name, argument.word());
        }
    });
    return defaultSeed(text);
}

std::filesystem::path companionOf(const std::filesystem::path& projectFile, std::string_view kind) {
    std::filesystem::path bare = projectFile.stem();
    bare = bare.extension() == ".kiln" ? bare.stem() : bare;
    return projectFile.parent_path() / fmt::format("{}.{}.json", bare.string(), kind);
}

Result<RecordedTimes> recordedTimesOf(const Setup& setup) {
    return readRecorded(companionOf(setup.projectFile, "recorded"), setup.texts);
}

Result<std::filesystem::path> keepAsRecorded(const Setup& setup,
                                             std::span<const Measurement> results) {
    std::filesystem::path file = companionOf(setup.projectFile, "recorded");
    if (std::error_code ignored; !std::filesystem::is_directory(file.parent_path(), ignored))
        return failure("save the project first, as recorded results lie beside it.");
    return readRecorded(file, {}).and_then([&](RecordedTimes times) {
        for (const Measurement& result : results)
            times.add(result,
                      std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
        return writeFile(file, times.write())
            .map([&] { return file; })
            .map_error([&](const std::string& reason) {
                return fmt::format("cannot write {}: {}.", file.string(), reason);
            });
    });
}

void addRecorded(Study& study, const Setup& setup) {
    const auto times = recordedTimesOf(setup);
    if (!times)
        return study.diagnostics.push_back({Severity::Warning, Code::File, times.error()});
    std::set<std::pair<std::string, std::vector<std::size_t>>> done;
    for (const Measurement& live : std::vector(study.results)) {
        if (!done.emplace(live.variant, live.position).second)
            continue;
        for (Measurement recorded : times->of(live.identity, study.devices)) {
            if (live.hasTransfers() && !recorded.hasTransfers())
                continue;
            std::tie(recorded.variant, recorded.parameters, recorded.position) =
                std::tie(live.variant, live.parameters, live.position);
            study.results.push_back(std::move(recorded));
            ++study.planned;
        }
    }
}

} // namespace kiln
