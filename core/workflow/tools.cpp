#include "workflow/tools.h"

#include "data/text.h"
#include "worker/client/process.h"

#include <QXmlStreamReader>
#include <fmt/core.h>

namespace kiln {
namespace {

bool hasStyleFileAbove(std::filesystem::path path) {
    for (std::error_code ignored; path.has_relative_path();) {
        path = path.parent_path();
        if (std::filesystem::exists(path / ".clang-format", ignored))
            return true;
    }
    return false;
}

} // namespace

Outcome<std::string> runTool(const std::filesystem::path& program,
                             std::vector<std::string> arguments, std::string_view input,
                             const std::stop_token& stop, int highestStatus) {
    constexpr std::size_t mostBytes = std::size_t{256} << 20;
    return runToEnd(program, std::move(arguments), input,
                    {std::chrono::minutes(1), mostBytes, stop})
        .and_then([&](ProcessResult result) -> Outcome<std::string> {
            if (result.exit.signal != 0 || result.exit.code > highestStatus)
                return fail(Status::Crash, Code::Crash,
                            fmt::format("{} failed: {:.400}", program.filename().string(),
                                        trimmed(result.errors)));
            return std::move(result.output);
        });
}

ToolInput::ToolInput(std::string_view bytes) {
    m_file.open();
    m_file.write(QByteArrayView(bytes).toByteArray());
    m_file.flush();
}

std::string diffOfText(const std::string& name, std::string_view from, std::string_view to,
                       int context) {
    if (from == to)
        return {};
    const ToolInput earlier(from);
    const std::string label = "--label=" + name;
    const auto diff = runTool("diff",
                              {"-a", fmt::format("-U{}", context), "--strip-trailing-cr", label,
                               label, earlier.path(), "-"},
                              to, {}, 1);
    return diff ? *diff : diff.error().diagnostics.front().message + '\n';
}

Outcome<std::vector<TextEdit>> formattingOf(const std::filesystem::path& file,
                                            std::string_view text) {
    const std::string style =
        hasStyleFileAbove(file)
            ? "file"
            : "{BasedOnStyle: LLVM, IndentWidth: 4, ColumnLimit: 100, PointerAlignment: Left, "
              "SortIncludes: Never, AllowShortFunctionsOnASingleLine: None}";
    return runTool("clang-format-19",
                   {"--output-replacements-xml", "--style=" + style,
                    "--assume-filename=" + file.string()},
                   text)
        .map([&](const std::string& xml) {
            std::vector<TextEdit> edits;
            for (QXmlStreamReader reader(QByteArray::fromStdString(xml)); !reader.atEnd();) {
                if (reader.readNext() != QXmlStreamReader::StartElement ||
                    reader.name() != u"replacement")
                    continue;
                const std::size_t offset = reader.attributes().value("offset").toULongLong();
                const std::string old(
                    text.substr(offset, reader.attributes().value("length").toULongLong()));
                edits.push_back({file, offset, old, reader.readElementText().toStdString()});
            }
            return edits;
        });
}

} // namespace kiln
