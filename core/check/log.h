#pragma once

#include <array>
#include <cstdint>

// The formats that a checked kernel and the host share. check/runtime has the other side.
namespace kiln::check {

/// What an access does; 0 only asks whether a stretch is within bounds.
enum Operation : std::uint8_t {
    Reads = 1,
    Writes = 2,
    Atomic = 4,
    /// By an asynchronous copy, which is not ordered with any work-item's own accesses.
    ByGroup = 8,
    /// Of a struct, whose padding is never written.
    Padded = 16,
};

/// A site has one tally for each. `Main` is whatever the site itself guards against.
enum class FaultKind : std::uint8_t { Main, Race, Unwritten };
constexpr std::uint32_t faultKinds = 3;

/// Beside a sampler travel these flags, as clang numbers them.
constexpr std::int64_t normalizedSampler = 0x1;
constexpr std::int64_t addressedSampler = 0xE;

struct Report {
    std::uint32_t tally;
    std::uint32_t launch;
    /// The group's number, followed by as many bits as a local id needs.
    std::uint32_t item;
    std::uint32_t region;
    /// The local size, at 20 bits a dimension.
    std::uint64_t groupShape;
    std::uint64_t first;
    std::uint64_t second;
};

struct Tally {
    std::uint32_t launch;
    std::uint32_t items;
    std::uint32_t lowest;
    std::uint32_t unused;
    Report report;
};

constexpr std::uint32_t reportsKept = 4096;

/// The log goes on with the tallies, and then with how many bytes into each region a bad access
/// reached.
struct LogHead {
    std::uint32_t reportCount;
    std::uint32_t outOfEpochs;
    std::uint32_t recordedLaunch;
    std::uint32_t unused;
    std::uint64_t recordedShape;
    std::array<Report, reportsKept> reports;
};

constexpr std::uint32_t hashBits = 12;
constexpr std::uint32_t mostSites = 65535;

/// A mark says which launch, site and work-item last wrote a granule; 0 that nothing has.
constexpr std::uint32_t markLaunchShift = 46;
constexpr std::uint32_t markSiteShift = 30;
constexpr std::uint64_t markOfHost = ~std::uint64_t{0};

/// The tape begins with one length for each work-item; the rest is shared out evenly.
constexpr std::uint32_t tapeWords = 8 << 20;
constexpr std::uint32_t cutShort = 1U << 31;
constexpr std::uint32_t entryFlagShift = 16;
constexpr std::uint32_t entryWordsShift = 17;
constexpr std::uint32_t largestRecordedValue = 16384;

/// A survey has the turns of no more groups than this.
constexpr std::uint32_t mostOrderedGroups = 1 << 20;

/// With printf, a checked kernel first prints these round its three global ids.
constexpr char printTagStart = '\036';
constexpr char printTagEnd = '\037';

} // namespace kiln::check
