#include "lab/labpanel.h"
#include "ui/matchers.h"

#include <fmt/core.h>

#include <csignal>
#include <random>

#include <malloc.h>
#include <unistd.h>

namespace kiln::test {
namespace {

using namespace testing;
using namespace std::chrono_literals;

constexpr std::array misdeeds{"",
                              "",
                              "",
                              "",
                              "c[i + 99] = 0;",
                              "*(__global volatile int*)(size_t)i = 0;",
                              "while (((__global volatile int*)c)[i] != 0) {}",
                              R"(for (int j = 0; j < 9999; ++j) printf("%d flood flood\n", j);)",
                              "oops"};

/// Random things that a user does, to three kernels that write their own number.
class Soaker {
public:
    explicit Soaker(unsigned seed) : m_random(seed) {
        for (const char* name : {"a", "b", "c"}) {
            m_files.write(fmt::format("{}.kiln.toml", name), fmt::format(R"(sources = ["{}.cl"]
params.WG = {{ value = 8, sweep = [1, 4, 8, 16] }}
buffers.c.shape = [64]
steps = [{{ kernel = "k", global = [64], local = ["WG"], args = {{ c = "c" }} }}])",
                                                                         name));
            Source& source = m_sources[m_files / fmt::format("{}.cl", name)];
            source.saved = source.typed = {++m_stamp};
            m_ide.drop(m_files.write(fmt::format("{}.cl", name), source.saved.text()));
        }
        m_ide.press("Ctrl+PgDown");
        m_ide.press("Ctrl+W"); // The example.
        m_ide.bench().setTimeLimit(400ms);
    }

    void act() {
        constexpr std::array keys{"F5",           "F5",          "F5",      "F5",          "F7",
                                  "F6",           "Shift+F5",    "Ctrl+F5", "Ctrl+PgDown", "Alt+4",
                                  "Alt+5",        "Alt+8",       "Ctrl+4",  "Ctrl+5",      "Ctrl+7",
                                  "Ctrl+Shift+C", "Ctrl+Shift+N"};
        constexpr std::array deeds{&Soaker::edit,  &Soaker::edit,        &Soaker::edit,
                                   &Soaker::save,  &Soaker::closeOrOpen, &Soaker::switchDevice,
                                   &Soaker::slide, &Soaker::killWorker};
        const std::size_t choice = below(keys.size() + deeds.size());
        choice < keys.size() ? m_ide.press(keys.at(choice))
                             : (this->*deeds.at(choice - keys.size()))();
        QTest::qWait(static_cast<int>(below(10) == 0 ? below(200) : below(5)));
        std::ranges::copy(workersOf(getpid()), std::inserter(workers, workers.end()));
        verify();
    }

    /// From whatever state it is in, a sound kernel must give its result.
    void recover() {
        m_ide.press("Shift+F5");
        m_ide.drop(m_sources.begin()->first);
        retype({++m_stamp});
        m_ide.bench().setTimeLimit(30s);
        m_ide.bench().selectDevice(0);
        m_ide.settle();
        EXPECT_THAT(m_ide.run(), Ended(Status::Ok));
        verify();
        m_ide.bench().setTimeLimit(400ms);
    }

    std::set<int> workers;
    int currentResults = 0;

private:
    struct Version {
        int stamp = 0;
        std::size_t misdeed = 0;

        [[nodiscard]] std::string line() const {
            return fmt::format("c[i] = {}; {}", stamp, misdeeds.at(misdeed));
        }
        [[nodiscard]] std::string text() const {
            return fmt::format("__kernel void k(__global int* c) {{\n    const int i = "
                               "get_global_id(0);\n    {}\n}}\n",
                               line());
        }
    };
    struct Source {
        Version typed;
        Version saved;
    };

    std::size_t below(std::size_t end) { return m_random() % end; }
    EditorTabs& tabs() { return m_ide.find<EditorTabs>(); }

    void retype(Version version) {
        Version& typed = m_sources.at(tabs().currentFile()).typed;
        m_ide.replaceInEditor(qs(typed.line()), qs(version.line()));
        typed = version;
    }

    void edit() {
        if (m_sources.contains(tabs().currentFile()))
            retype({++m_stamp, below(misdeeds.size())});
    }

    void save() {
        m_ide.press("Ctrl+S");
        if (const auto source = m_sources.find(tabs().currentFile()); source != m_sources.end())
            source->second.saved = source->second.typed;
    }

    void closeOrOpen() {
        const std::filesystem::path file =
            std::next(m_sources.begin(), static_cast<int>(below(m_sources.size())))->first;
        if (file != tabs().currentFile())
            return m_ide.drop(file);
        Source& source = m_sources.at(file);
        const bool keeps = below(2) == 0;
        if (source.typed.stamp != source.saved.stamp)
            Ide::answerMessageBox(keeps ? QMessageBox::Save : QMessageBox::Discard);
        m_ide.press("Ctrl+W");
        source.typed = source.saved = keeps ? source.typed : source.saved;
    }

    void switchDevice() {
        QTest::keyClick(&m_ide.find<QComboBox>("Device"),
                        below(3) == 0 ? Qt::Key_Down : Qt::Key_Up);
    }

    void slide() {
        m_ide.press("Ctrl+5");
        QCoreApplication::processEvents();
        for (QSlider* slider : m_ide.find<LabPanel>().findChildren<QSlider*>()) {
            if (!slider->isVisible())
                continue;
            const auto somewhere = [&] {
                return QPoint(static_cast<int>(below(slider->width())), slider->height() / 2);
            };
            QTest::mousePress(slider, Qt::MiddleButton, {}, somewhere());
            QTest::mouseMove(slider, somewhere());
            return QTest::mouseRelease(slider, Qt::MiddleButton);
        }
    }

    void killWorker() {
        if (const std::vector<int> alive = workersOf(getpid()); !alive.empty())
            kill(alive[below(alive.size())], SIGKILL);
    }

    void verify() {
        for (const auto& [file, source] : m_sources) {
            ASSERT_EQ(m_files.read(file.filename()), source.saved.text());
            if (const CodeEditor* editor = tabs().editorOf(file)) {
                ASSERT_EQ(editor->bytes(), source.typed.text());
            }
        }
        const auto& report = m_ide.bench().report();
        const auto source = m_sources.find(tabs().currentFile());
        const QString verdict = m_ide.find<Label>("Verdict").text();
        if (source == m_sources.end() || !verdict.startsWith("ran") ||
            verdict.contains("changed since"))
            return;
        ++currentResults;
        ASSERT_EQ(largestIn(*report, Scalar::Int), source->second.typed.stamp)
            << verdict.toStdString();
    }

    std::mt19937 m_random;
    int m_stamp = 0;
    Environment m_devices{"POCL_DEVICES", "pthread basic"};
    Scratch m_files;
    std::map<std::filesystem::path, Source> m_sources;
    Ide m_ide;
};

std::int64_t heapMegabytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>((heap.uordblks + heap.hblkhd) >> 20);
}

/// `KILN_SOAK_SEED` gives other actions.
TEST(Soak, TwoThousandActionsAmongCrashesLoseNothingAndLeaveNothing) {
    const char* seed = std::getenv("KILN_SOAK_SEED");
    std::set<int> workers;
    {
        Soaker soaker(seed != nullptr ? std::stoul(seed) : 1);
        std::vector<std::int64_t> heap;
        for (int action = 1; action <= 2000 && !HasFailure(); ++action) {
            SCOPED_TRACE(action);
            soaker.act();
            if (action % 250 == 0) {
                soaker.recover();
                heap.push_back(heapMegabytes());
            }
        }
        ASSERT_THAT(heap, SizeIs(8));
        EXPECT_LT(heap.back(), heap[1] + 30) << PrintToString(heap);
        workers = soaker.workers;
        fmt::print("{} workers; {} current results; heap in MiB {}\n", workers.size(),
                   soaker.currentResults, PrintToString(heap));
    }
    Ide::waitFor([&] { return std::ranges::none_of(workers, isAlive); });
    EXPECT_THAT(workersOf(getpid()), IsEmpty());
}

} // namespace
} // namespace kiln::test
