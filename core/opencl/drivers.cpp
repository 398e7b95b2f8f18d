#include "opencl/drivers.h"

#include "data/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

namespace kiln {
namespace {

namespace fs = std::filesystem;

struct KnownDriver {
    std::string_view name;
    std::string_view icdName;
    std::string_view library;
};

constexpr auto knownDrivers = std::to_array<KnownDriver>({
    {"NVIDIA's driver", "nvidia", "libnvidia-opencl.so.1"},
    {"AMD's driver", "amdocl64", "libamdocl64.so"},
    {"Intel's graphics driver", "intel", "intel-opencl/libigdrcl.so"},
    {"Intel's CPU runtime", "intel64", "libintelocl.so"},
    {"Mesa's Rusticl", "rusticl", "libRusticlOpenCL.so.1"},
    {"PoCL", "pocl", "libpocl.so.2"},
});

/// Debian registers no ICD file for it.
constexpr std::string_view oclgrindLibrary = "oclgrind/liboclgrind-rt-icd.so";

constexpr std::string_view libraryFolders =
    "/usr/lib/" KILN_LIBRARY_ARCHITECTURE ":/usr/lib:/usr/lib64:/usr/local/lib:"
    "/usr/local/nvidia/lib64:/opt/rocm/lib";

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

fs::path vendorsFolder() {
    const std::string chosen = environment("OPENCL_VENDOR_PATH");
    return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

std::string libraryNamedIn(const fs::path& icdFile) {
    std::string line;
    std::getline(std::ifstream(icdFile), line);
    return std::string(trimmed(line));
}

/// "libpocl" for "/usr/lib/libpocl.so.2.10.0".
std::string stemOf(std::string_view library) {
    const std::string name = fs::path(library).filename();
    return name.substr(0, name.find(".so"));
}

/// Empty if it is in none of the usual folders.
fs::path findLibrary(std::string_view library) {
    for (const fs::path folder :
         split(fmt::format("{}:{}", environment("LD_LIBRARY_PATH"), libraryFolders), ":")) {
        if (std::error_code ignored; fs::exists(folder / library, ignored))
            return folder / library;
    }
    return {};
}

} // namespace

std::vector<std::string> registeredDrivers() {
    std::vector<std::string> named = split(environment("OCL_ICD_FILENAMES"), ":");
    const fs::path chosen = environment("OCL_ICD_VENDORS");
    std::error_code ignored;
    if (chosen.empty() || fs::is_directory(chosen, ignored)) {
        const std::set<fs::path> files(
            fs::directory_iterator(chosen.empty() ? vendorsFolder() : chosen, ignored), {});
        for (const fs::path& file : files) {
            if (file.extension() == ".icd")
                named.push_back(libraryNamedIn(file));
        }
    } else if (chosen.extension() == ".icd") {
        named.push_back(
            libraryNamedIn(fs::exists(chosen, ignored) ? chosen : vendorsFolder() / chosen));
    } else {
        named.push_back(chosen);
    }
    // Whoever names the drivers wants no others.
    if (chosen.empty() && environment("OPENCL_VENDOR_PATH").empty())
        named.push_back(findLibrary(oclgrindLibrary));
    // One driver may be named twice, once with its folder or version.
    std::vector<std::string> libraries;
    for (const std::string& library : named) {
        if (!library.empty() && std::ranges::count(libraries, stemOf(library), stemOf) == 0)
            libraries.push_back(library);
    }
    return libraries;
}

Diagnostics unregisteredDrivers(std::span<const std::string> registered) {
    std::error_code ignored;
    const fs::path chosen = environment("OCL_ICD_VENDORS");
    const fs::path vendors = fs::is_directory(chosen, ignored) ? chosen : vendorsFolder();
    Diagnostics notes;
    for (const KnownDriver& driver : knownDrivers) {
        const fs::path library = findLibrary(driver.library);
        if (library.empty() || std::ranges::count(registered, stemOf(driver.library), stemOf) > 0)
            continue;
        notes.push_back(
            {Severity::Note, Code::Driver,
             fmt::format(
                 "{} is installed but not registered with the OpenCL loader. To use it, run "
                 "`echo {} | sudo tee {}.icd`.",
                 driver.name, library.string(), (vendors / driver.icdName).string())});
    }
    return notes;
}

} // namespace kiln
