#pragma once

#include <filesystem>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace kiln::test {

/// A folder that goes with the test. Its name has a space and an accent, as users' folders do.
class Scratch {
public:
    Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch();

    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
    [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
        return m_folder / name;
    }
    std::filesystem::path write(const std::string& name, std::string_view bytes);
    [[nodiscard]] std::string read(const std::string& name) const;

private:
    std::filesystem::path m_folder;
};

/// Sets an environment variable, which workers inherit, until it goes.
class Environment {
public:
    Environment(const char* name, const std::string& value);
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    ~Environment();

private:
    const char* m_name;
    std::optional<std::string> m_before;
};

/// Has this process and its children write numbers with a decimal comma, until it goes.
class GermanLocale {
public:
    GermanLocale();
    GermanLocale(const GermanLocale&) = delete;
    GermanLocale& operator=(const GermanLocale&) = delete;
    ~GermanLocale();

private:
    Scratch m_files;
    Environment m_folder{"LOCPATH", m_files.folder()};
    Environment m_name{"LC_ALL", "de_DE.UTF-8"};
};

struct Finished {
    int status = 0;
    std::string output;
    std::string errors;

    friend std::ostream& operator<<(std::ostream& stream, const Finished& finished) {
        return stream << "status " << finished.status << ":\n"
                      << finished.output << finished.errors;
    }
};

[[nodiscard]] Finished execute(const std::string& program,
                               const std::vector<std::string>& arguments,
                               const std::filesystem::path& folder = {});
/// Runs a script with the system's Python, which has NumPy and PyOpenCL.
[[nodiscard]] Finished python(const std::string& script, const std::filesystem::path& folder);

/// The living processes of this name that `parent` started.
[[nodiscard]] std::vector<int> workersOf(int parent, const std::string& name = "kiln-worker");
[[nodiscard]] bool isAlive(int process);

[[nodiscard]] std::filesystem::path examplePath(const std::string& name);
[[nodiscard]] std::vector<std::string> exampleNames();

} // namespace kiln::test
