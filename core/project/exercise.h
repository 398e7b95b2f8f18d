#pragma once

#include "project/project.h"

// The `[lesson]` table of a lesson's project file, which the project itself ignores.
namespace kiln {

/// What an answer may be held to, besides its result.
enum class Demand : std::uint8_t { GlobalReads, Steps, Transactions, BankTurns };
constexpr std::array<std::string_view, 4> demandNames{"global_reads", "steps", "transaction_ratio",
                                                      "bank_ratio"};

struct Question {
    std::string text;
    std::vector<std::string> choices;
    /// A position among the choices.
    std::size_t answer = 0;
    std::string why;
};

struct Exercise {
    /// The part of the course that it belongs to.
    std::string part;
    /// For each trial, the parameters that differ from the project's.
    std::vector<std::vector<Parameter>> trials;
    std::vector<std::pair<Demand, Expression>> limits;
    std::vector<Question> questions;
};

constexpr std::size_t mostTrials = 16;

[[nodiscard]] tl::expected<Exercise, Diagnostics> readExercise(std::string_view text);

} // namespace kiln
