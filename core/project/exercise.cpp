#include "project/exercise.h"

#include "project/tablereader.h"

#include <fmt/core.h>

#include <algorithm>

namespace kiln {
namespace {

Question readQuestion(TableReader& table) {
    for (const char* key : {"ask", "choices", "answer"})
        table.require(key);
    Question question{table.text("ask"), table.texts("choices"), 0, table.text("why")};
    question.answer =
        std::ranges::find(question.choices, table.text("answer")) - question.choices.begin();
    if (table.has("answer") && question.answer == question.choices.size())
        table.report("answer", "the answer must be one of the choices, word for word.");
    return question;
}

Exercise readLessonTable(TableReader table) {
    Exercise exercise{table.text("part")};
    table.eachTable("trials", [&](TableReader& trial) {
        std::vector<Parameter>& parameters = exercise.trials.emplace_back();
        for (const std::string& name : trial.keys())
            parameters.push_back({name, trial.expression(name)});
    });
    if (exercise.trials.size() > mostTrials)
        table.report("trials", fmt::format("a lesson has at most {} trials.", mostTrials));
    exercise.trials.resize(std::max<std::size_t>(exercise.trials.size(), 1));
    TableReader limits = table.table("at_most");
    for (std::size_t demand = 0; demand < demandNames.size(); ++demand) {
        if (const std::string key(demandNames.at(demand)); limits.has(key))
            exercise.limits.emplace_back(static_cast<Demand>(demand), limits.expression(key));
    }
    table.eachTable("questions",
                    [&](TableReader& each) { exercise.questions.push_back(readQuestion(each)); });
    return exercise;
}

} // namespace

tl::expected<Exercise, Diagnostics> readExercise(std::string_view text) {
    const auto toml = TomlText::parse(text);
    if (!toml)
        return tl::unexpected(Diagnostics{toml.error()});
    Diagnostics problems;
    TableReader root(*toml, toml->root(), {}, problems);
    root.ignoreRest();
    Exercise exercise = readLessonTable(root.table("lesson"));
    if (!problems.empty())
        return tl::unexpected(problems);
    return exercise;
}

} // namespace kiln
