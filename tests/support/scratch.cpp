#include "support/scratch.h"

#include "data/files.h"
#include "data/text.h"

#include <QLocale>
#include <QProcess>

#include <algorithm>
#include <fstream>

namespace kiln::test {
namespace {

namespace fs = std::filesystem;

/// The fields of /proc/PID/stat: id, (name), state, parent, and so on.
std::vector<std::string> statusOf(const fs::path& process) {
    std::string line;
    std::getline(std::ifstream(process / "stat"), line);
    return split(line, " ");
}

} // namespace

Scratch::Scratch() {
    std::string name = fs::temp_directory_path() / "kiln tést XXXXXX";
    m_folder = mkdtemp(name.data());
}

Scratch::~Scratch() {
    std::error_code ignored;
    fs::remove_all(m_folder, ignored);
}

fs::path Scratch::write(const std::string& name, std::string_view bytes) {
    fs::create_directories((m_folder / name).parent_path());
    std::ofstream(m_folder / name, std::ios::binary) << bytes;
    return m_folder / name;
}

std::string Scratch::read(const std::string& name) const {
    return readFile(m_folder / name, UINT32_MAX).value();
}

Environment::Environment(const char* name, const std::string& value) : m_name(name) {
    if (const char* before = std::getenv(name))
        m_before = before;
    setenv(name, value.c_str(), 1);
}

Environment::~Environment() {
    m_before ? setenv(m_name, m_before->c_str(), 1) : unsetenv(m_name);
}

GermanLocale::GermanLocale() {
    std::ignore = execute("localedef", {"-i", "de_DE", "-f", "UTF-8", m_files / "de_DE.UTF-8"});
    if (std::setlocale(LC_NUMERIC, "") == nullptr)
        throw std::runtime_error("cannot make a German locale");
    QLocale::setDefault(QLocale::German);
}

GermanLocale::~GermanLocale() {
    std::setlocale(LC_NUMERIC, "C");
    QLocale::setDefault(QLocale::c());
}

Finished execute(const std::string& program, const std::vector<std::string>& arguments,
                 const fs::path& folder) {
    QStringList words;
    for (const std::string& argument : arguments)
        words.append(QString::fromStdString(argument));
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start(QString::fromStdString(program), words);
    const bool exited =
        process.waitForFinished(300000) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Finished python(const std::string& script, const fs::path& folder) {
    return execute(KILN_PYTHON, {"-c", "import numpy as np\n" + script}, folder);
}

std::vector<int> workersOf(int parent, const std::string& name) {
    std::vector<int> found;
    for (const fs::directory_entry& process : fs::directory_iterator("/proc")) {
        const std::vector<std::string> status = statusOf(process);
        if (status.size() > 3 && status[1] == "(" + name + ")" && status[2] != "Z" &&
            status[3] == std::to_string(parent))
            found.push_back(std::stoi(status[0]));
    }
    return found;
}

bool isAlive(int process) {
    const std::vector<std::string> status = statusOf("/proc/" + std::to_string(process));
    return status.size() > 2 && status[2] != "Z";
}

fs::path examplePath(const std::string& name) {
    return fs::path(KILN_SOURCE_DIR) / "kernels/examples" / name / (name + ".kiln.toml");
}

std::vector<std::string> exampleNames() {
    std::vector<std::string> names;
    for (const fs::directory_entry& folder :
         fs::directory_iterator(fs::path(KILN_SOURCE_DIR) / "kernels/examples"))
        names.push_back(folder.path().filename());
    std::ranges::sort(names);
    return names;
}

} // namespace kiln::test
