#pragma once

#include "check/recording.h"

// A recording's values as text.
namespace kiln::check {

/// "3.5", "(1, 2)", "{x = 1, n = 2}" or, of several, "[1, 2, …]". What is not known is "?".
[[nodiscard]] std::string formatValue(const DataType& type, ByteView bytes, ByteView known = {});

/// A pointer is shown by what it points to: "&a[12]".
[[nodiscard]] std::string formatVariable(const Instrumented& program,
                                         const syntax::Variable& variable, ByteView bytes,
                                         ByteView known = {});

/// "sum = 3.5", "a[17] is 0.5", "c[1000] is out of bounds"; empty if there is nothing to say.
[[nodiscard]] std::string describe(const Instrumented& program, const Recording::Entry& entry);
/// One step of a work-item, for listing them all.
struct Step {
    Location line;
    std::uint32_t depth = 0;
    std::string code;
    std::vector<std::string> effects;
};

[[nodiscard]] std::vector<Step> listSteps(const Recording& recording, std::uint32_t item);

} // namespace kiln::check
