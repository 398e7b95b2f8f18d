#pragma once

#include "project/project.h"

#include <filesystem>
#include <map>

namespace kiln {

enum class HostLanguage : std::uint8_t { C, Cpp, Python };

/// `main.c`, `main.cpp` or `main.py`.
[[nodiscard]] std::string_view hostFileName(HostLanguage language);

/// A plan without errors, and the project that it came from.
struct HostInput {
    const Project& project;
    const Plan& plan;
    const std::map<std::string, Number>& parameters;
};

struct HostLine {
    std::string text;
    /// The field of the project that it carries out; empty for what every host needs.
    FieldPath origin;
};

/// A file that a host program reads: a data file turned into raw bytes, or a program binary.
struct HostAttachment {
    std::string name;
    std::function<Result<std::string>()> contents;
};

struct HostProgram {
    HostLanguage language = HostLanguage::C;
    std::vector<HostLine> lines;
    std::vector<HostAttachment> attachments;

    [[nodiscard]] std::string text() const;
};

/// A standalone program that does one pass of the plan and verifies it as Kiln does.
[[nodiscard]] HostProgram generateHost(const HostInput& input, HostLanguage language);

/// Writes the program and its attachments, and returns their paths. It replaces a program that Kiln
/// wrote, but no other.
[[nodiscard]] Result<std::vector<std::filesystem::path>>
saveHost(const HostProgram& program, const std::filesystem::path& folder);

} // namespace kiln
