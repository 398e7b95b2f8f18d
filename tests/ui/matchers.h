#pragma once

#include "support/ide.h"
#include "support/ondevice.h"

inline void PrintTo(const QString& text, std::ostream* stream) {
    *stream << text.toStdString();
}

namespace kiln::test {

MATCHER_P(Shows, text, std::string("shows ") + text) {
    return arg.contains(QString(text));
}

/// In the first buffer of a run.
inline double largestIn(const RunReport& report, Scalar scalar) {
    return toDouble(loadNumber(scalar, report.pass()->buffers.at(0).summaries.at(0).maximum));
}

} // namespace kiln::test
