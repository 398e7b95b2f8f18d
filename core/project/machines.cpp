#include "project/machines.h"

#include "data/files.h"
#include "data/text.h"
#include "project/projectfile.h"
#include "project/tablereader.h"

namespace kiln {
namespace {

constexpr Integer mostCopies = 256;

Machine readMachine(TableReader table, const std::string& name) {
    table.require("launcher");
    Machine machine{name, table.texts("launcher")};
    if (machine.command.size() == 1)
        machine.command = split(machine.command.front(), " \t");
    machine.command.push_back(table.has("worker") ? table.text("worker") : "kiln-worker");
    const Integer copies =
        table.has("copies")
            ? toInteger(parseNumber(table.expression("copies").text).value_or(0.5)).value_or(0)
            : 1;
    if (copies < 1 || copies > mostCopies)
        table.report("copies", "`copies` is a whole number from 1 to 256.");
    machine.copies = static_cast<std::uint32_t>(copies);
    return machine;
}

} // namespace

std::filesystem::path machinesFile() {
    return userFolder(UserFolder::Config) / "machines.toml";
}

std::vector<Machine> readMachines(Diagnostics& problems) {
    const std::string text = readFile(machinesFile()).value_or("");
    const auto toml = TomlText::parse(text);
    Diagnostics found;
    std::vector<Machine> machines;
    if (toml) {
        TableReader root(*toml, toml->root(), {}, found);
        for (const std::string& name : root.keys())
            machines.push_back(readMachine(root.table(name), name));
    } else {
        found.push_back(toml.error());
    }
    locateFields(found, text, machinesFile());
    for (Diagnostic& problem : found)
        problems.push_back({Severity::Warning,
                            Code::Driver,
                            problem.message,
                            {},
                            {machinesFile(), problem.location.line, problem.location.column}});
    return found.empty() ? machines : std::vector<Machine>();
}

} // namespace kiln
