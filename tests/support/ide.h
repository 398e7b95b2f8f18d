#pragma once

#include "launch/launchpanel.h"
#include "support/scratch.h"
#include "workspace/mainwindow.h"

#include <QMessageBox>
#include <QTest>

#include <source_location>

namespace kiln::test {

/// Only a test that fails waits this long, so it allows for a machine that is very busy.
constexpr int patienceMilliseconds = 120'000;

/// The real window with fresh settings, driven by keys and clicks.
class Ide {
public:
    /// With a `home`, it has the settings and the data that others have left there.
    explicit Ide(const std::vector<std::filesystem::path>& files = {},
                 const std::filesystem::path& home = {});

    [[nodiscard]] Workbench& bench() { return m_bench; }
    [[nodiscard]] MainWindow& window() { return m_window; }
    [[nodiscard]] CodeEditor& editor() { return *find<EditorTabs>().currentEditor(); }

    /// The first widget of this type, and with this accessible name if one is given.
    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name = {}) {
        for (QWidget* widget : m_window.findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(widget);
                found != nullptr && (name.isEmpty() || found->accessibleName() == name))
                return *found;
        }
        throw std::runtime_error("no widget " + name.toStdString());
    }

    /// Handles events until the condition holds, and throws if it never does.
    static void waitFor(const std::function<bool()>& condition,
                        std::source_location place = std::source_location::current());
    /// Until the set-up and the forms reflect every edit.
    void settle();

    /// To whichever widget has the focus, so shortcuts work too.
    void press(const char* keys);
    void type(const QString& text);
    void click(const QString& buttonText);
    /// Chooses a menu entry, from the menu bar or from a menu that is open.
    void choose(const QString& entry);
    /// Onto the window.
    void drop(const std::filesystem::path& file);
    /// Presses F5 and waits for the end of the run.
    const RunReport& run();

    /// Presses keys that start a job, and waits until its result is on show.
    void finish(const char* keys);

    /// By the end of its title.
    void enterLesson(const QString& title);
    void addScene(const QString& title);

    /// Selects the first `old` in the editor and types over it.
    void replaceInEditor(const QString& old, const QString& text);
    [[nodiscard]] RowWidget& field(const FieldPath& path);
    void setField(const FieldPath& path, const QString& text);
    void chooseInRowMenu(const FieldPath& path, const QString& entry);
    /// The text of every label that can be seen, a line each.
    [[nodiscard]] QString visibleText();

    /// Has the next file dialog take this name, or the next message box this button.
    static void answerFileDialog(const std::filesystem::path& file);
    static void answerMessageBox(QMessageBox::StandardButton button);

private:
    Scratch m_ownHome;
    std::filesystem::path m_home;
    Environment m_data{"XDG_DATA_HOME", m_home};
    Environment m_machines{"XDG_CONFIG_HOME", m_home};
    QSettings m_settings;
    Theme m_theme{Theme::Mode::Light};
    Workbench m_bench;
    MainWindow m_window;
};

} // namespace kiln::test
