#pragma once

#include "lessons/lesson.h"

// A lesson as one file, which is a ZIP archive of its folder.
namespace kiln {

constexpr std::string_view handoutEnding = ".kilnlesson";

[[nodiscard]] Result<std::string> packHandout(const LessonFiles& files);
/// It takes the lesson from whichever folder of the archive holds it.
[[nodiscard]] Result<LessonFiles> unpackHandout(std::string_view bytes);

/// Why a lesson cannot have so many files of so many bytes, if it cannot.
[[nodiscard]] Result<void> checkLessonSize(std::size_t files, std::uint64_t bytes);

} // namespace kiln
