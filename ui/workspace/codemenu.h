#pragma once

#include "workspace/menus.h"

namespace kiln {

/// Makes the Code menu, and the editor's helpers that its entries call.
void addCodeMenu(const MenuTargets& to);

/// Lists every entry of the window's menus, to be found by typing.
void showCommandPalette(QMainWindow& window);

} // namespace kiln
