#include "measure/profile.h"

#include "measure/station.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace kiln {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t loadsPerItem = 16;
constexpr std::uint64_t cachedLoadsPerItem = 1024;
constexpr std::uint64_t chains = 12;
constexpr std::uint64_t roundsPerItem = 1024;

/// On a CPU, a work-item has wide vectors and a stretch of its own. On a GPU, neighbours take
/// neighbouring elements. Results depend on `a`, which is all zeros, so nothing can be left out.
constexpr std::string_view probes = R"(
#define EACH(DO) DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(10) DO(11)
#define KEEP(value) if ((value).s0 + (value).s1 == 1) a[0] = 1

size_t place(int j) {
    return ON_CPU ? get_global_id(0) * LOADS + j
                  : (get_group_id(0) * LOADS + j) * get_local_size(0) + get_local_id(0);
}

float2 folded(WIDE v) {
#if ON_CPU
    const float4 part = v.lo.lo + v.lo.hi + v.hi.lo + v.hi.hi;
    return part.lo + part.hi;
#else
    return v.lo + v.hi;
#endif
}

__kernel void load(__global WIDE* a) {
    WIDE sum = 0;
#pragma unroll
    for (int j = 0; j < LOADS; ++j)
        sum += a[place(j)];
    KEEP(folded(sum));
}

__kernel void copy(__global WIDE* a) {
    for (int j = 0; j < LOADS; ++j)
        a[place(j) + get_global_size(0) * LOADS] = a[place(j)];
}

__kernel void reload(__global WIDE* a) {
    const uint stride = ON_CPU ? 1 : 32, mask = 16384 / sizeof(WIDE) - 1 + (uint)a[0].s0;
    WIDE sums[8] = {0, 0, 0, 0, 0, 0, 0, 0};
    for (uint j = 0; j < CACHED_LOADS; j += 8) {
        __global const WIDE* from = a + ((j * stride + get_local_id(0)) & mask);
#pragma unroll
        for (int part = 0; part < 8; ++part)
            sums[part] += from[part * stride];
    }
    KEEP(folded(sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]));
}

// The chains must not decay, as denormal numbers are slow on some CPUs.
#define START(n) REAL x##n = first + n;
#define ADVANCE(n) x##n = x##n * factor + first;
#define ADD(n) + x##n
#define PEAK(Scalar) \
    const REAL first = ((__global REAL*)a)[get_local_id(0)], factor = first + (Scalar)1; \
    EACH(START) \
    _Pragma("unroll 16") for (int j = 0; j < ROUNDS; ++j) { EACH(ADVANCE) } \
    if (a[0] == 1) ((__global REAL*)a)[get_local_id(0)] = EACH(ADD);

#define REAL FLOATS
__kernel void floats(__global float* a) { PEAK(float) }
#undef REAL

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL DOUBLES
__kernel void doubles(__global float* a) { PEAK(double) }
#endif

__kernel void empty(__global float* a) {}
)";

class Prober {
public:
    Prober(const Device& device, const Watch& watch)
        : m_device(device),
          m_watch(watch),
          m_station(device.address),
          m_onCpu(device.type == DeviceType::Cpu),
          m_group(std::min<std::uint64_t>(m_onCpu ? 32 : 256, device.limits.groupItems)) {
        const std::uint64_t room =
            std::bit_floor(std::min(device.limits.bufferBytes, device.limits.globalBytes / 4));
        Plan plan{
            .programs = {{fmt::format(
                "#define ON_CPU {:d}\n#define WIDE {}\n#define FLOATS {}\n#define DOUBLES {}\n"
                "#define LOADS {}\n#define CACHED_LOADS {}\n#define ROUNDS {}\n{}",
                m_onCpu, m_onCpu ? "float16" : "float4", m_onCpu ? "float16" : "float",
                m_onCpu ? "double8" : "double", loadsPerItem, cachedLoadsPerItem, roundsPerItem,
                probes)}},
            .fillOrder = {1},
            .queues = {{"main", device.address.index}}};
        const DataType bytes = DataType::of({Scalar::UChar});
        plan.buffers = {{.name = "large",
                         .type = bytes,
                         .shape = {std::min(room, std::uint64_t{m_onCpu ? 512U : 2048U} << 20)},
                         .start = {Pattern()},
                         .deviceOnly = true},
                        {.name = "moved",
                         .type = bytes,
                         .shape = {std::min(room, std::uint64_t{128} << 20)},
                         .start = {Pattern{Bytes(1)}},
                         .written = true}};
        m_plan = std::make_shared<const Plan>(std::move(plan));
    }

    Profile measure() {
        const std::uint64_t bytes = m_plan->buffers[0].bytes();
        const std::uint64_t vector = m_onCpu ? 64 : 16;
        const std::uint64_t busy = m_device.computeUnits * m_group * (m_onCpu ? 128 : 64);
        const auto peak = [&](const char* kernel, std::uint64_t lanes) {
            return bestRate(launch(kernel, busy),
                            busy * roundsPerItem * chains * 2 * (m_onCpu ? lanes : 1));
        };
        timeline({FillBuffer{0, Bytes(64)}});
        Profile profile{
            std::max(bestRate(launch("load", bytes / vector / loadsPerItem), bytes),
                     bestRate(launch("copy", bytes / vector / loadsPerItem / 2), bytes)),
            bestRate(launch("reload", busy), busy * cachedLoadsPerItem * vector),
            peak("floats", 16)};
        if (std::ranges::count(m_device.dialect.extensions, "cl_khr_fp64") > 0)
            profile.doubleOperations = peak("doubles", 8);
        profile.uploadBytes = bestRate({WriteBuffer{1}}, m_plan->buffers[1].bytes());
        profile.downloadBytes = bestRate({ReadBuffer{1}}, m_plan->buffers[1].bytes());
        Samples waits;
        while (waits.kernelTimes.size() < 51) {
            const Timestamps times = timeline(launch("empty", m_group)).events.front().times;
            waits.kernelTimes.push_back(times.start - times.queued);
        }
        profile.launchLatency = summarize(waits).median;
        return profile;
    }

private:
    [[nodiscard]] Command launch(const char* kernel, std::uint64_t items) const {
        return {Launch{0, kernel, {{items}, {m_group}}, {BufferArgument{0}}}};
    }

    Timeline timeline(Command command) {
        return m_station.tryOut({m_plan, {m_plan->programs.front(), {std::move(command)}}}, m_watch)
            .value()
            .timeline;
    }

    double bestRate(const Command& command, std::uint64_t amount) {
        Nanoseconds best = Nanoseconds::max();
        Nanoseconds spent{};
        for (int pass = 0; pass < 4 || (pass < 40 && spent < 150ms); ++pass) {
            const Nanoseconds time =
                std::max(1ns, timeline(command).events.front().times.duration());
            best = std::min(best, time);
            spent += time;
        }
        return static_cast<double>(amount) / std::chrono::duration<double>(best).count();
    }

    const Device& m_device;
    const Watch& m_watch;
    Station m_station;
    bool m_onCpu;
    std::uint64_t m_group;
    std::shared_ptr<const Plan> m_plan;
};

} // namespace

Outcome<Profile> measureProfile(const Device& device, const Watch& watch) try {
    if (device.isSimulator())
        return fail(Status::Invalid, Code::Usage,
                    "a simulator's speed says nothing. Choose a real device.");
    return Prober(device, watch).measure();
} catch (const tl::bad_expected_access<Failure>& failed) {
    return tl::unexpected(failed.error());
}

std::string formatByteRate(double perSecond) {
    return formatRate(static_cast<std::uint64_t>(perSecond), 1s);
}

std::string formatFlops(double perSecond) {
    std::string text = formatByteRate(perSecond);
    return text.replace(text.find("B/s"), 1, "FLOP");
}

std::vector<DeviceFact> summarize(const Profile& profile) {
    return {{"Memory", formatByteRate(profile.memoryBytes), "read plus written, past the caches"},
            {"Nearest cache", formatByteRate(profile.cacheBytes), "loads of the same 16 KiB"},
            {"Float peak", formatFlops(profile.floatOperations), "multiply-adds, counted twice"},
            {"Double peak",
             profile.doubleOperations > 0 ? formatFlops(profile.doubleOperations) : "none", ""},
            {"Upload", formatByteRate(profile.uploadBytes), "from ordinary host memory"},
            {"Download", formatByteRate(profile.downloadBytes), ""},
            {"Launch latency", formatDuration(profile.launchLatency), "from queued to started"}};
}

} // namespace kiln
