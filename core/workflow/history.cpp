#include "workflow/history.h"

#include "data/files.h"
#include "workflow/tools.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {

namespace fs = std::filesystem;

std::string diffOf(const RunRecord& from, const RunRecord& to) {
    std::map<std::string, std::pair<std::string, std::string>> files;
    for (const auto& [name, text] : from.files)
        files[name].first = text;
    for (const auto& [name, text] : to.files)
        files[name].second = text;
    std::string diff;
    for (const auto& [name, texts] : files)
        diff += diffOfText(name, texts.first, texts.second);
    const bool typed = !from.projectText.empty() && !to.projectText.empty();
    const auto part = typed ? &RunRecord::projectText : &RunRecord::setup;
    return diff + diffOfText("set-up", from.*part, to.*part);
}

RunRecord recordOf(const Setup& setup, std::string device, std::string verdict,
                   std::optional<Timing> timing) {
    RunRecord record{
        std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now()),
        std::move(device),
        std::move(verdict),
        std::move(timing),
        {},
        setup.projectText,
        writeProject(setup.project)};
    for (const fs::path& file : setup.analysis.files)
        record.files[file.lexically_proximate(setup.projectFile.parent_path())] =
            setup.texts.at(file);
    return record;
}

Result<RunRecord> loadRunRecord(const fs::path& file) {
    return readFile(file, UINT32_MAX).and_then(readRunRecord);
}

UnsavedFiles textsOf(const RunRecord& record, const fs::path& projectFile) {
    UnsavedFiles texts;
    for (const auto& [name, text] : record.files)
        texts[(projectFile.parent_path() / name).lexically_normal()] = text;
    return texts;
}

// The name must stay the same in every release, so it has a hash that Kiln defines.
History::History(const fs::path& projectFile)
    : m_folder(userFolder(UserFolder::Data) / "history" /
               fmt::format("{}-{:016x}", projectFile.stem().stem().string(),
                           defaultSeed(projectFile.string()))) {}

fs::path History::fileOf(Id run) const {
    return m_folder / fmt::format("{:016}.json", run.time_since_epoch().count());
}

std::vector<fs::path> History::files() const {
    std::error_code ignored;
    std::vector<fs::path> found(fs::directory_iterator(m_folder, ignored), {});
    std::erase_if(found, [](const fs::path& file) { return file.extension() != ".json"; });
    std::ranges::sort(found);
    return found;
}

std::vector<RunRecord> History::runs() const {
    std::vector<RunRecord> records;
    for (const fs::path& file : files()) {
        if (auto record = loadRunRecord(file))
            records.push_back(std::move(*record));
    }
    return records;
}

Result<void> History::add(const RunRecord& record) const {
    std::error_code ignored;
    fs::create_directories(m_folder, ignored);
    return writeFile(fileOf(record.time), writeRunRecord(record)).map([&] {
        std::vector<fs::path> old = files();
        old.resize(old.size() - std::min(old.size(), runsKept));
        if (const auto pinned = baseline())
            std::erase(old, fileOf(*pinned));
        for (const fs::path& file : old)
            fs::remove(file, ignored);
    });
}

std::optional<History::Id> History::baseline() const {
    const auto time =
        toInteger(parseNumber(readFile(m_folder / "baseline").value_or("")).value_or(0.5));
    return time ? std::optional(Id(std::chrono::milliseconds(*time))) : std::nullopt;
}

Result<void> History::pin(std::optional<Id> run) const {
    return writeFile(m_folder / "baseline",
                     run ? std::to_string(run->time_since_epoch().count()) : "");
}

} // namespace kiln
