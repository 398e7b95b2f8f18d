#pragma once

#include "workflow/setup.h"
#include "workflow/workspace.h"

// Changes to the open files that take more than setting a text.
namespace kiln {

/// The text that the project file needs in order to hold `project`.
[[nodiscard]] Result<std::string> projectTextFor(const Workspace& workspace,
                                                 const std::filesystem::path& projectFile,
                                                 const Project& project);

/// Saves a file under another name. A source takes the project beside it along, and a project
/// keeps pointing at the same files.
[[nodiscard]] Result<void> saveFileAs(Workspace& workspace, const std::filesystem::path& from,
                                      const std::filesystem::path& to);

/// How a project in `folder` names a file: relative to itself, unless the file lies far away.
[[nodiscard]] std::string pathInProject(const std::filesystem::path& file,
                                        const std::filesystem::path& folder);

/// Fills a buffer from a data file of this shape. Sizes that are parameters take the file's, so
/// that the launch and the other buffers follow. An empty shape leaves the buffer's as it is.
void useDataFile(Project& project, const std::string& buffer, const std::string& path,
                 const Extent& shape);

} // namespace kiln
