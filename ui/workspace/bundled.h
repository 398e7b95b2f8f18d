#pragma once

#include <QString>

#include <map>
#include <vector>

namespace kiln {

/// An example or a template that comes with Kiln. It opens as a draft, so it is never overwritten.
struct Bundled {
    QString title;
    /// The resource of its source; if a project file lies beside that, the whole folder belongs to
    /// it.
    QString source;

    /// By name.
    [[nodiscard]] std::map<std::string, std::string> files() const;
};

/// In an order for learning.
[[nodiscard]] const std::vector<Bundled>& examples();
[[nodiscard]] const std::vector<Bundled>& templates();

} // namespace kiln
