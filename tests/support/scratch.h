#pragma once

#include <filesystem>
#include <optional>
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

struct Finished {
    int status = 0;
    std::string output;
    std::string errors;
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
