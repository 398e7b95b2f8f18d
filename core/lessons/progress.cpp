#include "lessons/progress.h"

#include <nlohmann/json.hpp>

namespace kiln {

std::string writeProgress(const Progress& progress) {
    auto lessons = nlohmann::json::object();
    for (const auto& [name, standing] : progress)
        lessons[name] = {{"passed", standing.passed}, {"hints", standing.hints}};
    return nlohmann::json{{"format", progressFormat}, {"lessons", lessons}}.dump(
               1, ' ', false, nlohmann::json::error_handler_t::replace) +
           "\n";
}

Result<Progress> readProgress(std::string_view text) try {
    const auto json = nlohmann::json::parse(text);
    if (json.at("format") != progressFormat)
        return failure("it is from a newer Kiln");
    Progress progress;
    for (const auto& [name, standing] : json.at("lessons").items())
        progress[name] = {standing.at("passed"), standing.at("hints")};
    return progress;
} catch (const nlohmann::json::exception&) {
    return failure("it is damaged");
}

} // namespace kiln
