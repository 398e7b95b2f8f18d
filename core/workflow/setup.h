#pragma once

#include "plan/outcome.h"
#include "project/planner.h"
#include "project/projectfile.h"
#include "project/sources.h"

#include <algorithm>

namespace kiln {

/// What the command line can say over a project.
struct Overrides {
    std::string kernel;
    /// `NAME=VALUE`, for a parameter or a scalar argument.
    std::vector<std::string> values;
    /// `NAME=VALUE,VALUE...`, for a parameter.
    std::vector<std::string> sweeps;
    /// `NAME` or `NAME=VALUE`.
    std::vector<std::string> macros;
    std::vector<std::filesystem::path> includeFolders;
};

struct SetupRequest {
    /// A source or a project file, as an absolute path.
    std::filesystem::path file;
    UnsavedFiles unsaved;
    Overrides overrides;
    /// Whether a project follows its kernels' signatures, as it must while they are being edited.
    /// Otherwise a gap in it is an error.
    bool adapt = false;
    /// Stand in for the kernels while the source has errors, so that the forms hold still.
    std::vector<Kernel> lastGoodKernels;
};

/// Everything that follows from the files, short of asking a device.
struct Setup {
    std::filesystem::path projectFile;
    /// Empty where the project is all guessed.
    std::string projectText;
    /// False if the project file could not be read; then all else is empty.
    bool readable = false;
    Project project;
    Remarks guesses;
    SourceSet sources;
    Dialect dialect;
    Analysis analysis;
    /// The text of each of the analysis's files, and of any others that were open.
    UnsavedFiles texts;
    Plan plan;
    std::map<std::string, Number> parameters;
    /// With the project and its files; the compiler's are in `analysis`.
    Diagnostics problems;
    std::vector<MacroOffer> offers;

    /// Whether there is a program to hand to a driver.
    [[nodiscard]] bool hasProgram() const { return !plan.programs.empty(); }
    [[nodiscard]] bool reads(const std::filesystem::path& file) const {
        return std::ranges::count(analysis.files, file) > 0;
    }
    /// Those of the first variant that has this source, if the program itself does not.
    [[nodiscard]] SourceSet sourcesWith(const std::filesystem::path& file) const;
    /// Gives places to diagnostics that so far name only a field.
    void locate(std::span<Diagnostic> diagnostics) const;
};

[[nodiscard]] bool isProjectFile(const std::filesystem::path& file);
/// `a.kiln.toml` for `a.cl`; a project file is its own.
[[nodiscard]] std::filesystem::path projectFileFor(const std::filesystem::path& file);

[[nodiscard]] Setup loadSetup(const SetupRequest& request, const Target& target);

/// The set-up of another project in the same place, such as a variant or a configuration. `texts`
/// go before those of `base`. Launches follow their kernels' signatures.
[[nodiscard]] Setup deriveSetup(const Setup& base, Project project, const Target& target,
                                UnsavedFiles texts = {});

/// Why a set-up cannot be run, if it cannot, as far as that is known without a driver.
[[nodiscard]] std::optional<Failure> obstacleTo(const Setup& setup);

/// Makes a project of one launch run another kernel; its arguments then follow the new signature.
/// Of several launches it keeps those of `kernel`, and drops the expectations, which were for all.
[[nodiscard]] Result<void> chooseKernel(Project& project, const std::string& kernel);

} // namespace kiln
