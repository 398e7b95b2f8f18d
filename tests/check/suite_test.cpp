#include "data/files.h"
#include "data/text.h"
#include "support/ondevice.h"

#include <fmt/core.h>

#include <set>
#include <sstream>

// Each file in tests/faults holds its project, a faulty kernel and a correct twin. The lines that
// must be reported end in `// fault: CODE`.
namespace kiln::test {
namespace {

namespace fs = std::filesystem;

const fs::path suiteFolder = fs::path(KILN_SOURCE_DIR) / "tests/faults";

std::vector<std::string> caseNames() {
    std::set<std::string> names;
    for (const fs::directory_entry& file : fs::directory_iterator(suiteFolder))
        names.insert(file.path().stem());
    return {names.begin(), names.end()};
}

std::set<std::string> markedIn(const std::string& source) {
    constexpr std::string_view marker = "// fault: ";
    std::set<std::string> marked;
    std::istringstream lines(source);
    int number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (const std::size_t at = line.find(marker); at != std::string::npos)
            marked.insert(fmt::format("{} {}", number, line.substr(at + marker.size())));
    }
    return marked;
}

std::set<std::string> reportedIn(const CheckReport& report) {
    std::set<std::string> reported;
    for (const Diagnostic& found : report.diagnostics) {
        if (found.code != Code::Compiler && found.code != Code::Suspicious)
            reported.insert(fmt::format("{} {}", found.location.line, nameOf(found.code)));
    }
    return reported;
}

class Fault : public OnDevice, public testing::WithParamInterface<std::string> {
protected:
    kiln::Setup version(bool faulty) {
        constexpr std::string_view opening = "/* project";
        const std::size_t begin = m_source.find(opening) + opening.size();
        return load(m_source, m_source.substr(begin, m_source.find("*/", begin) - begin),
                    {.macros = {faulty ? "FAULTY=1" : "FAULTY=0"}});
    }

    [[nodiscard]] const std::string& source() const { return m_source; }

private:
    std::string m_source = readFile(suiteFolder / (GetParam() + ".cl")).value();
};

TEST_P(Fault, IsFoundWhereOclgrindFindsItAndItsTwinIsClean) {
    const CheckReport twin = check(version(false));
    EXPECT_THAT(twin, Ended(Status::Ok));
    EXPECT_THAT(reportedIn(twin), testing::IsEmpty()) << messagesOf(twin.diagnostics);

    const std::set<std::string> marked = markedIn(source());
    // Whatever the checker promises, a barrier that can hang is not for a display's GPU.
    if (device().type != DeviceType::Cpu && marked.begin()->ends_with("barrier"))
        return;
    const CheckReport faulty = check(version(true));
    EXPECT_THAT(faulty, Ended(Status::Fault));
    EXPECT_EQ(reportedIn(faulty), marked) << messagesOf(faulty.diagnostics);

    if (simulator() == nullptr || source().find("// oracle:") != std::string::npos)
        return;
    // Oclgrind goes on to report what follows from a fault, so it is asked only for that kind.
    const CheckRequest sameKind{{faulty.diagnostics.front().code}};
    const CheckReport oracle = checkSetup(std::make_shared<kiln::Setup>(version(true)),
                                          *simulator(), pool(), sameKind, {});
    EXPECT_EQ(reportedIn(oracle), reportedIn(faulty)) << messagesOf(oracle.diagnostics);
}

INSTANTIATE_TEST_SUITE_P(Suite, Fault, testing::ValuesIn(caseNames()), [](const auto& each) {
    std::string name = each.param;
    std::ranges::replace(name, '-', '_');
    return name;
});

} // namespace
} // namespace kiln::test
