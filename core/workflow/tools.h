#pragma once

#include "plan/outcome.h"

#include <QTemporaryFile>

#include <filesystem>
#include <stop_token>

// Programs that work on text for Kiln: diff, clang-format and objdump.
namespace kiln {

/// What the program writes. An exit status above `highestStatus` is a failure.
[[nodiscard]] Outcome<std::string> runTool(const std::filesystem::path& program,
                                           std::vector<std::string> arguments,
                                           std::string_view input, const std::stop_token& stop = {},
                                           int highestStatus = 0);

/// A file that holds these bytes while it lasts.
class ToolInput {
public:
    explicit ToolInput(std::string_view bytes);
    [[nodiscard]] std::string path() const { return m_file.fileName().toStdString(); }

private:
    QTemporaryFile m_file;
};

/// A unified diff, with so many lines around each change.
[[nodiscard]] std::string diffOfText(const std::string& name, std::string_view from,
                                     std::string_view to, int context = 3);

/// What clang-format would change: by the `.clang-format` above the file, or else in Kiln's style.
[[nodiscard]] Outcome<std::vector<TextEdit>> formattingOf(const std::filesystem::path& file,
                                                          std::string_view text);

} // namespace kiln
