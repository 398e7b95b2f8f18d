#pragma once

#include "lessons/lesson.h"

namespace kiln {

/// The bytes of a `.kilnlesson`. It refuses to leave out a solution without which no answer could
/// be marked.
[[nodiscard]] Result<std::string> handoutOf(const Lesson& lesson, bool withSolution);

} // namespace kiln
