#include "workflow/commandline.h"

#include <QRegularExpression>
#include <QStringList>

#include <wordexp.h>

namespace kiln {

Result<std::vector<std::string>> wordsOf(const std::string& commandLine) {
    wordexp_t split{};
    if (wordexp(commandLine.c_str(), &split, WRDE_NOCMD) != 0)
        return failure("close every quote, and put a command with `|`, `<`, `>`, `;` or `&` into "
                       "`sh -c '…'`.");
    std::vector<std::string> words(split.we_wordv, split.we_wordv + split.we_wordc);
    wordfree(&split);
    return words;
}

std::string commandLineOf(const std::vector<std::string>& words) {
    static const QRegularExpression plain(R"(^[\w./=:,+@%-]+\z)");
    QStringList quoted;
    for (const std::string& word : words) {
        QString text = QString::fromStdString(word);
        quoted.append(plain.match(text).hasMatch() ? text
                                                   : "'" + text.replace("'", R"('\'')") + "'");
    }
    return quoted.join(' ').toStdString();
}

} // namespace kiln
