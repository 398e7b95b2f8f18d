#include "exchange/scenes.h"

#include "data/text.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace kiln {

std::string writeScenes(std::span<const Scene> scenes) {
    using Json = nlohmann::ordered_json;
    Json list = Json::array();
    for (const Scene& scene : scenes)
        list.push_back({{"title", scene.title},
                        {"file", scene.file},
                        {"top_line", scene.topLine},
                        {"line", scene.line},
                        {"views", scene.views},
                        {"page", scene.lab.page},
                        {"slider", scene.lab.slider},
                        {"values", scene.lab.values},
                        {"swept", scene.lab.swept},
                        {"kernels", scene.compare.kernels},
                        {"over", scene.compare.parameter},
                        {"sizes", scene.compare.sizes},
                        {"cores", scene.compare.byCores},
                        {"buffer", scene.buffers.buffer},
                        {"buffer_as", scene.buffers.way}});
    return Json{{"format", scenesFormat}, {"scenes", list}}.dump(2, ' ', false,
                                                                 Json::error_handler_t::replace) +
           "\n";
}

Result<std::vector<Scene>> readScenes(std::string_view text) try {
    std::vector<Scene> scenes;
    if (trimmed(text).empty())
        return scenes;
    const auto json = nlohmann::json::parse(text);
    if (json.at("format") != scenesFormat)
        return failure(fmt::format(
            "it has another format than {}, which this version of Kiln reads", scenesFormat));
    for (const auto& each : json.at("scenes"))
        scenes.push_back(
            {each.at("title"),
             each.at("file"),
             each.value("top_line", 1),
             each.value("line", 1),
             each.at("views"),
             {each.value("page", ""), each.value("slider", ""),
              each.value("values", std::map<std::string, double>()), each.value("swept", false)},
             {each.value("kernels", std::vector<std::string>()), each.value("over", ""),
              each.value("sizes", ""), each.value("cores", false)},
             {each.value("buffer", ""), each.value("buffer_as", "")}});
    return scenes;
} catch (const nlohmann::json::exception& error) {
    const std::string_view reason = error.what();
    return failure(std::string(reason.substr(reason.find("] ") + 2)));
}

} // namespace kiln
