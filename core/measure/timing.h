#pragma once

#include "plan/outcome.h"

// What can be said from samples of a kernel's time.
namespace kiln {

/// Why sampling stopped.
enum class Ending : std::uint8_t { Settled, OutOfTime, TimerTooCoarse, ClearlySlower };

[[nodiscard]] std::string_view nameOf(Ending ending);

/// The kernels' time per pass, over warmed passes that each start from the same buffer contents.
struct Timing {
    Nanoseconds median{};
    /// The median's 95% confidence interval; with fewer than six samples, their range.
    Nanoseconds low{};
    Nanoseconds high{};
    /// Half the range between the quartiles, as a share of the median.
    double spread = 0;
    /// In ascending order.
    std::vector<Nanoseconds> samples;
    /// False where the host's clock had to stand in for the driver's.
    bool trusted = true;
    Ending ending = Ending::OutOfTime;
    /// The pass before them, which is not among them.
    Nanoseconds warmUp{};
};

[[nodiscard]] Timing summarize(const Samples& samples);

/// "1.24 ms ± 2%"
[[nodiscard]] std::string describe(const Timing& timing);
/// "median of 31 passes, 1.22 ms to 1.25 ms; settled"
[[nodiscard]] std::string describeSampling(const Timing& timing);

/// Code that is the same can differ by this factor for as long as a process lives, by where it and
/// its buffers happen to lie.
constexpr double leastGap = 1.03;

enum class Speed : std::uint8_t { Faster, Slower, Unclear };

[[nodiscard]] std::string_view nameOf(Speed speed);

/// How one thing does beside another that took turns with it.
struct Relative {
    /// The other's time over this one's, and its 99% confidence interval.
    double speedUp = 1;
    double low = 1;
    double high = 1;
    Speed verdict = Speed::Unclear;
};

/// Both have one time for each round.
[[nodiscard]] Relative relate(std::span<const Nanoseconds> own, std::span<const Nanoseconds> other);

/// "2.4× faster", "12% slower", "unclear"
[[nodiscard]] std::string describe(const Relative& relative);
/// "2.4× faster", or "12% slower" for a ratio near 1.
[[nodiscard]] std::string describeSpeedUp(double ratio);

} // namespace kiln
