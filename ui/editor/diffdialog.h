#pragma once

#include "common/banner.h"
#include "plan/diagnostic.h"

namespace kiln {

struct DiffReview {
    QString title;
    QString summary;
    std::string diff;
    /// At lines of the diff.
    Diagnostics remarks;
    /// The first is the default. Cancel is added.
    std::vector<Banner::Answer> answers;
};

/// Shows a change before it is made. It returns at once.
void reviewDiff(QWidget& window, const DiffReview& review);

} // namespace kiln
