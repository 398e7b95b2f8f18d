#pragma once

#include "data/compare.h"
#include "data/fill.h"
#include "data/image.h"
#include "plan/program.h"
#include "plan/shape.h"

#include <functional>

// A plan is a project resolved and validated for one device: plain values, ready to execute.
namespace kiln {

/// A position in `Plan::buffers`.
using BufferId = std::uint32_t;

/// The project's expressions behind some numbers. Only exported host code reads them, so that it
/// can follow the parameters too.
using Spelling = std::vector<std::string>;

/// "(N) * (M + 1)"
[[nodiscard]] std::string productOf(const Spelling& factors);

struct ValueArgument {
    Bytes bytes;
    DataType type;
    Spelling spelling; ///< One per component; empty where the bytes must do.
    bool operator==(const ValueArgument&) const = default;
};

struct BufferArgument {
    BufferId buffer = 0;
    bool read = true;
    bool written = true;
    /// Passes an image's pixels as a plain buffer, which is how expressions see them.
    bool flat = false;
    bool operator==(const BufferArgument&) const = default;
};

struct NullArgument {
    bool operator==(const NullArgument&) const = default;
};

struct LocalArgument {
    std::uint64_t bytes = 0;
    std::string spelling;
    bool operator==(const LocalArgument&) const = default;
};

/// In a launch that computes contents, the buffer that receives them.
struct ResultArgument {
    bool flat = false;
    bool operator==(const ResultArgument&) const = default;
};

using Argument = std::variant<ValueArgument, BufferArgument, NullArgument, LocalArgument, Sampler,
                              ResultArgument>;

struct Launch {
    std::uint32_t program = 0; ///< A position in `Plan::programs`.
    std::string kernel;
    LaunchShape shape;
    std::vector<Argument> arguments;
    FieldPath origin;
    std::vector<std::string> argumentNames;
    Spelling globalSpelling;
    Spelling localSpelling;
    Spelling offsetSpelling;
    /// Whether the kernel takes one more argument: a `uint` that counts the pass's launches from 1.
    bool numbered = false;
    bool operator==(const Launch&) const = default;
};

/// Marks every element as never written.
struct Poison {
    bool operator==(const Poison&) const = default;
};

/// These bytes, over and over to the end.
struct Pattern {
    Bytes bytes;
    bool operator==(const Pattern&) const = default;
};

struct DataFile {
    std::string path;
    /// Changes when the file does, so that a worker reads it again.
    std::int64_t stamp = 0;
    bool operator==(const DataFile&) const = default;
};

/// One way to fill an array. A launch sees the other buffers' starting contents.
using Recipe = std::variant<Poison, Pattern, RandomReals, RandomIntegers, DataFile, Launch>;

struct FieldRecipe {
    std::uint32_t field = 0; ///< A position in `DataType::fields`.
    Recipe recipe;
    bool operator==(const FieldRecipe&) const = default;
};

/// How to make what a buffer holds: as a whole, and then single fields of a struct over that.
struct Contents {
    Recipe whole;
    std::vector<FieldRecipe> fields;

    [[nodiscard]] std::vector<const Launch*> launches() const;
    bool operator==(const Contents&) const = default;
};

struct Image {
    ImageKind kind = ImageKind::Plane;
    ImageFormat format;
    bool operator==(const Image&) const = default;
};

enum class KernelAccess : std::uint8_t { ReadWrite, ReadOnly, WriteOnly };
enum class HostPointer : std::uint8_t { None, Allocate, Use };
enum class Transfer : std::uint8_t { Copy, Map };

/// OpenCL's memory flags, and how the host reaches the buffer.
struct MemoryOptions {
    KernelAccess access = KernelAccess::ReadWrite;
    HostPointer hostPointer = HostPointer::None;
    Transfer transfer = Transfer::Copy;
    bool operator==(const MemoryOptions&) const = default;
};

struct Buffer {
    std::string name;
    DataType type;
    Extent shape; ///< Rows first.
    Contents start;
    std::optional<Image> image;
    MemoryOptions memory;
    /// Whether any command on the device may look at it, and whether any may change it.
    bool read = false;
    bool written = false;
    FieldPath origin;
    Spelling shapeSpelling;
    /// Whether the project says what it starts with.
    bool hasFill = false;
    /// The checker's own memory has no copy on the host and no start, and counts as neither read
    /// nor written. A `BytesQuery` reads it.
    bool deviceOnly = false;

    [[nodiscard]] std::uint64_t elements() const { return volumeOf(shape); }
    [[nodiscard]] std::uint64_t bytes() const { return volumeOf(Extent{elements(), type.size}); }
    [[nodiscard]] bool startsPoisoned() const {
        return std::holds_alternative<Poison>(start.whole);
    }
    /// "C[3][17]"
    [[nodiscard]] std::string nameOfElement(std::uint64_t element) const;
    /// Reads one flat index, or one index per dimension: "3, 17" or "[3][17]".
    [[nodiscard]] Result<std::uint64_t> elementNamed(std::string_view text) const;

    bool operator==(const Buffer&) const = default;
};

/// Uploads the starting contents.
struct WriteBuffer {
    BufferId buffer = 0;
    bool operator==(const WriteBuffer&) const = default;
};

struct ReadBuffer {
    BufferId buffer = 0;
    bool operator==(const ReadBuffer&) const = default;
};

struct CopyBuffer {
    BufferId from = 0;
    BufferId to = 0;
    bool operator==(const CopyBuffer&) const = default;
};

struct FillBuffer {
    BufferId buffer = 0;
    Bytes pattern;
    bool operator==(const FillBuffer&) const = default;
};

/// From here on, each name stands for the other's memory.
struct SwapBuffers {
    BufferId one = 0;
    BufferId other = 0;
    bool operator==(const SwapBuffers&) const = default;
};

/// Ends a loop after a round that leaves the first number of `buffer` equal to `value`.
struct StopCondition {
    BufferId buffer = 0;
    Bytes value;
    bool operator==(const StopCondition&) const = default;
};

struct Command;

struct Loop {
    std::uint64_t count = 0;
    /// One body for all rounds, or one for each where the commands depend on the index.
    std::vector<std::vector<Command>> bodies;
    std::optional<StopCondition> until;
    std::string countSpelling;
    std::string index;

    [[nodiscard]] const std::vector<Command>& body(std::uint64_t round) const {
        return bodies.at(bodies.size() == 1 ? 0 : round);
    }
    bool operator==(const Loop&) const;
};

/// A command waits for earlier ones that use a buffer which either of the two changes. Otherwise
/// commands on different queues, or on an out-of-order one, may overlap.
struct Command {
    std::variant<WriteBuffer, Launch, ReadBuffer, CopyBuffer, FillBuffer, SwapBuffers, Loop> action;
    std::uint32_t queue = 0; ///< A position in `Plan::queues`.
    /// The name by which later commands wait for this one, and those that it waits for.
    std::string name;
    std::vector<std::string> after;
    FieldPath origin;

    /// What it does to buffers; for a loop, what all its commands do.
    [[nodiscard]] std::vector<BufferArgument> uses() const;
    bool operator==(const Command&) const = default;
};

struct Queue {
    std::string name;
    std::uint32_t device = 0; ///< As in `DeviceAddress::index`.
    bool outOfOrder = false;
    bool operator==(const Queue&) const = default;
};

/// That the numbers of a buffer add up to those of another array.
struct SumTerms {
    ElementType type;
    std::uint64_t count = 1;
    std::string countSpelling;
    bool operator==(const SumTerms&) const = default;
};

struct Expectation {
    BufferId buffer = 0;
    /// The buffer's elements, or with `sum` the terms.
    Contents contents;
    std::optional<SumTerms> sum;
    Tolerances tolerances;
    FieldPath origin;
    /// In place of `contents`: what the plan's own commands leave, which other steps are held to.
    bool ofOwnResult = false;
    bool operator==(const Expectation&) const = default;
};

/// No pass has more commands than this, loops counted in full.
constexpr std::uint64_t mostCommands = 200000;

struct Plan {
    /// The user's program, then any that Kiln generated for expressions.
    std::vector<ProgramSource> programs;
    std::vector<Buffer> buffers;
    /// The buffers in an order in which each one's start needs only those before it.
    std::vector<BufferId> fillOrder;
    std::vector<Queue> queues;
    /// One pass.
    std::vector<Command> commands;
    std::vector<Expectation> expectations;

    /// The launches of one pass; a loop's are listed once per body.
    [[nodiscard]] std::vector<const Launch*> steps() const;
    /// The steps, and the launches that compute contents.
    [[nodiscard]] std::vector<const Launch*> allLaunches() const;
    /// The first loop that is in no other, which is the one that can be played.
    [[nodiscard]] const Command* firstLoop() const;
    /// The index of the buffer's first expectation that is about its elements and not their sum.
    [[nodiscard]] std::optional<std::size_t> elementExpectation(BufferId buffer) const;
    bool operator==(const Plan&) const = default;
};

/// Another program and commands for the buffers of a plan.
struct Steps {
    ProgramSource program;
    std::vector<Command> commands;

    /// Gives each launch the kernel whose name `rename` makes of its own.
    void renameKernels(const std::function<std::string(const std::string&)>& rename);
};

/// Whether a build also does the compile that the driver would do at the first launch.
enum class Ahead : std::uint8_t { No, InBackground, Fully };

/// Whether a pass makes the plan's uploads and downloads, or only those that verifying it needs.
enum class Transfers : std::uint8_t { AsPlanned, Fewest };

/// Calls `visit` on every command, and on those in loops.
void forEachCommand(std::span<const Command> commands,
                    const std::function<void(const Command&)>& visit);

} // namespace kiln
