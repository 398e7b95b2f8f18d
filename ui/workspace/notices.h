#pragma once

#include "editor/editortabs.h"
#include "launch/setupeditor.h"
#include "workflow/livemode.h"

namespace kiln {

/// Adds the banners above the editor that come and go by themselves: that there is no device, and
/// the offer to define macros that the source misses.
void addNotices(EditorTabs& tabs, Workbench& bench, SetupEditor& editor, LiveMode& live);

} // namespace kiln
