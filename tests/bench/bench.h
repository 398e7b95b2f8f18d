#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace kiln::bench {

/// In milliseconds.
using Samples = std::vector<double>;

[[nodiscard]] double timeOf(const std::function<void()>& work);
[[nodiscard]] double medianOf(Samples samples);
/// Prints the median and the range, and with a `peer` how many times faster this is.
void report(const std::string& what, const Samples& samples, const Samples& peer = {});

/// The most memory that a process has had resident, in MB.
[[nodiscard]] double peakMemoryOf(int process);

/// Handles events, without polling, until the condition holds or the time has passed.
void handleEventsUntil(const std::function<bool()>& condition);
void handleEventsFor(std::chrono::milliseconds time);

/// The longest that the UI thread has spent on one event since the last call.
[[nodiscard]] double takeLongestStall();

void editLoop();
void startUp();
void stalls();
void typing();
void arrays();
void checks();
void checkDelay();
void debugging();
void verdicts();
void profiling();
void tuning();
void sliders();
void ladders();
void warpModel();
void capturing();
void traces();
void guessing();
void wide();

} // namespace kiln::bench
