#pragma once

#include "debugger/debugcommands.h"
#include "theme/theme.h"
#include "workspace/docks.h"
#include "workspace/filecommands.h"
#include "workspace/runbar.h"

namespace kiln {

class CodeCommands;
class LessonPanel;
class PortCommands;
class ReferencePanel;
class LiveMode;
class Presenter;
class TracePanel;

/// What the menus act on.
struct MenuTargets {
    QMainWindow& window;
    Workbench& bench;
    SetupEditor& setupEditor;
    EditorTabs& tabs;
    FileCommands& files;
    Docks& docks;
    Theme& theme;
    QSettings& settings;
    RunActions actions;
    DebugCommands& debug;
    LiveMode& live;
    LessonPanel& lessons;
    Presenter& presenter;
    CodeCommands& code;
    PortCommands& port;
    ReferencePanel& reference;
    TracePanel& trace;
};

/// Fills the window's menu bar, and applies the settings that its entries keep.
void createMenus(const MenuTargets& targets);

/// The theme that the menu last chose.
[[nodiscard]] Theme::Mode savedThemeMode(const QSettings& settings);

} // namespace kiln
