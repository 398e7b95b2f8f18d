#pragma once

#include "project/project.h"

// Between a project and the text of its file.
namespace kiln {

/// Checks the form of the file, not what its names refer to. Problems have no file name yet.
[[nodiscard]] tl::expected<Project, Diagnostics> readProject(std::string_view text);

/// A comment for each field that has one.
using Remarks = std::vector<std::pair<FieldPath, std::string>>;

[[nodiscard]] std::string writeProject(const Project& project, const Remarks& remarks = {});

/// Changes `text`, which must be readable, so that it reads as `project`. Whatever is the same in
/// both stays as it was typed, with its comments and in its order.
[[nodiscard]] Result<std::string> rewriteProject(std::string text, const Project& project);

/// Gives each diagnostic that has a field but no place the line of that field in `text`, or of the
/// nearest one around it.
void locateFields(std::span<Diagnostic> diagnostics, std::string_view text,
                  const std::string& file);

} // namespace kiln
