#pragma once

#include "lab/labpanel.h"
#include "workspace/docks.h"
#include "workspace/filecommands.h"

#include <QToolBar>

namespace kiln {

/// Shows only the code and chosen panels, in large type, and steps through a project's scenes.
class Presenter : public QObject {
public:
    /// For the panels other than the lab.
    struct Stagehand {
        /// Notes in a scene what they show.
        std::function<void(Scene&)> note;
        /// Has one show that again, with something to show if it has nothing.
        std::function<void(const Scene&, const QString& panel)> restore;
    };

    Presenter(QMainWindow& window, Workbench& bench, Docks& docks, EditorTabs& tabs,
              FileCommands& files, LabPanel& lab, Stagehand stagehand);
    Presenter(const Presenter&) = delete;
    Presenter& operator=(const Presenter&) = delete;
    ~Presenter() override;

    [[nodiscard]] bool isOn() const { return !m_layout.isEmpty(); }
    void toggle();
    void leave();
    /// Asks for a title and the panels to show, and adds the scene after the others.
    void addScene();
    void editScenes();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    [[nodiscard]] std::optional<std::vector<Scene>> loadScenes();
    [[nodiscard]] Scene sceneNow() const;
    void showScene(int index);
    void scaleType(double factor);

    QMainWindow& m_window;
    Workbench& m_bench;
    Docks& m_docks;
    EditorTabs& m_tabs;
    FileCommands& m_files;
    LabPanel& m_lab;
    Stagehand m_stagehand;
    QToolBar* m_bar = new QToolBar;
    Label* m_title = new Label;
    Label* m_verdict = new Label;
    Label* m_place = new Label({}, &Colors::dim);
    std::filesystem::path m_folder;
    std::vector<Scene> m_scenes;
    int m_index = 0;
    /// The layout to go back to; empty unless presenting.
    QByteArray m_layout;
    Qt::WindowStates m_windowState;
};

} // namespace kiln
