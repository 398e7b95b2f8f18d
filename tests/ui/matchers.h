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

} // namespace kiln::test
