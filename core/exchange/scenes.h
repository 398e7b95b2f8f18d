#pragma once

#include "data/basics.h"

#include <map>

namespace kiln {

constexpr int scenesFormat = 1;

/// How the lab stands.
struct LabView {
    std::string page;
    /// The slider whose values the chart runs over, and all that are away from the project's value.
    std::string slider;
    std::map<std::string, double> values;
    /// Whether all of that slider's values have been run.
    bool swept = false;
    bool operator==(const LabView&) const = default;
};

/// What is to be compared.
struct CompareView {
    /// None for the project and its variants.
    std::vector<std::string> kernels;
    /// A parameter with its sizes as they are typed; empty for one size.
    std::string parameter;
    std::string sizes;
    bool byCores = false;
    bool operator==(const CompareView&) const = default;
};

/// Which buffer is on show, and how: "table", "heat map".
struct BuffersView {
    std::string buffer;
    std::string way;
    bool operator==(const BuffersView&) const = default;
};

/// One step of a presentation.
struct Scene {
    std::string title;
    /// By its path from the project's folder.
    std::string file;
    /// The first in sight and the caret's, counting from 1.
    int topLine = 1;
    int line = 1;
    /// The titles of the panels beside the code.
    std::vector<std::string> views;
    LabView lab;
    CompareView compare;
    BuffersView buffers;
    bool operator==(const Scene&) const = default;
};

[[nodiscard]] std::string writeScenes(std::span<const Scene> scenes);
/// An empty text has none.
[[nodiscard]] Result<std::vector<Scene>> readScenes(std::string_view text);

} // namespace kiln
