#include "manual.h"

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

namespace kiln::cli {
namespace {

std::string roff(const std::string& text) {
    return "\\&" + boost::replace_all_copy(text, "-", "\\-");
}

std::string optionWordsOf(const CLI::App& command) {
    std::string words;
    for (const CLI::Option* option : command.get_options()) {
        for (const std::string& name : option->get_lnames())
            words += " --" + name;
    }
    return words;
}

} // namespace

std::string manPageOf(const CLI::App& program) {
    std::string page =
        fmt::format(".TH KILN\\-CLI 1\n.SH NAME\nkiln\\-cli \\- {}\n.SH SYNOPSIS\n.B "
                    "kiln\\-cli\n.I COMMAND\n[OPTION...]\n.SH COMMANDS\n",
                    program.get_description());
    for (const CLI::App* command : program.get_subcommands({})) {
        page += fmt::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
        for (const CLI::Option* option : command->get_options(
                 [&](const CLI::Option* each) { return each != command->get_help_ptr(); }))
            page += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(option->get_name(false, true)),
                                option->get_type_size() > 0 ? roff(option->get_type_name()) : "",
                                roff(option->get_description()));
    }
    return page + fmt::format(".SH EXIT STATUS\n{}\n.SH SEE ALSO\n.BR kiln (1),\nand the manual in "
                              "/usr/share/doc/kiln\n",
                              roff(program.get_footer()));
}

std::string bashCompletionOf(const CLI::App& program) {
    std::string commands;
    std::string cases;
    for (const CLI::App* command : program.get_subcommands({})) {
        commands += command->get_name() + " ";
        cases += fmt::format("        {}) words='{}' ;;\n", command->get_name(),
                             optionWordsOf(*command));
    }
    return fmt::format(R"(_kiln_cli() {{
    local word=${{COMP_WORDS[COMP_CWORD]}} words=
    if ((COMP_CWORD == 1)); then
        words='{}--help --version'
    elif [[ ${{COMP_WORDS[COMP_CWORD-1]}} == --device ]]; then
        words='cpu gpu'
    elif [[ $word == -* ]]; then
        case ${{COMP_WORDS[1]}} in
{}        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _kiln_cli kiln-cli
)",
                       commands, cases);
}

} // namespace kiln::cli
