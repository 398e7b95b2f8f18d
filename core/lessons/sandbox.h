#pragma once

#include "plan/outcome.h"

#include <filesystem>
#include <stop_token>

namespace kiln {

/// Runs `kiln-cli` under bubblewrap: with no network, no device, an empty home of its own, and of
/// this machine's files only programs and libraries.
class Sandbox {
public:
    /// Says why not, if nothing can be confined here. `hidden` folders stay out of sight even if
    /// they lie among the libraries.
    [[nodiscard]] static Result<Sandbox> open(std::span<const std::filesystem::path> hidden);

    /// Gives its standard output. Any thread may call it.
    [[nodiscard]] Outcome<std::string> run(const std::string& command, std::string_view input,
                                           Nanoseconds limit, const std::stop_token& stop) const;

    /// For the process inside: caps its memory, and the size and number of what it makes.
    static void limitThisProcess();

private:
    std::vector<std::string> m_arguments;
};

} // namespace kiln
