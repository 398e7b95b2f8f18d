#pragma once

#include "plan/device.h"

#include <filesystem>

namespace kiln {

/// `kiln/machines.toml` among the user's settings. A project can never name a command to run.
[[nodiscard]] std::filesystem::path machinesFile();

/// None if the file does not exist, or has problems.
[[nodiscard]] std::vector<Machine> readMachines(Diagnostics& problems);

} // namespace kiln
