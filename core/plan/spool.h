#pragma once

#include "plan/event.h"

#include <array>

// What the capture layer writes from inside a program, and Kiln reads once that has ended: a file
// of records for each process. A record is a `Head`, one of the other structs and a tail of bytes,
// padded to eight. Queues, programs, kernels, names and commands are numbered in their order, from
// 0.
namespace kiln::spool {

/// The folder to write into.
constexpr auto folderVariable = "KILN_CAPTURE_FOLDER";
/// `KERNEL:NUMBER`: the launch, from 1, whose arguments and buffers are wanted.
constexpr auto launchVariable = "KILN_CAPTURE_LAUNCH";
/// In that folder: how many launches of the wanted kernel all processes have made.
constexpr auto counterFile = "launches";
constexpr std::int32_t unknownError = 1;
constexpr auto ending = ".spool";
constexpr std::uint32_t none = UINT32_MAX;

/// Unlike a `bool`, it may hold any byte that a stray store has left.
using Flag = std::uint8_t;

enum class Kind : std::uint8_t {
    End,
    Name,
    Queue,
    Program,
    Kernel,
    Call,
    Command,
    Times,
    Argument,
    Extracted,
    NoRoom
};

/// Its kind is stored last, so a record that a crash cuts short reads as the end.
struct alignas(8) Head {
    std::uint32_t size = 0;
    Kind kind = Kind::End;
};

[[nodiscard]] constexpr std::size_t padded(std::size_t size) {
    return (size + alignof(Head) - 1) / alignof(Head) * alignof(Head);
}

/// The tail is a function's name.
struct Name {
    static constexpr Kind kind = Kind::Name;
};

/// The tail is the device's name.
struct Queue {
    static constexpr Kind kind = Kind::Queue;
    std::uint64_t device = 0;
    Flag inOrder = 1;
};

/// The tail is the source, if it was made from one.
struct Program {
    static constexpr Kind kind = Kind::Program;
};

/// The tail is the name.
struct Kernel {
    static constexpr Kind kind = Kind::Kernel;
    std::uint32_t program = none;
};

/// By the steady clock. A build's tail is its options.
struct Call {
    static constexpr Kind kind = Kind::Call;
    Nanoseconds start{};
    Nanoseconds end{};
    std::uint64_t bytes = 0;
    std::uint32_t name = 0;
    std::uint32_t thread = 0;
    std::uint32_t program = none;
    /// OpenCL's code, or `unknownError` where the program did not ask for it.
    std::int32_t error = 0;
};

/// The tail is the numbers of the commands that it waits for.
struct Command {
    static constexpr Kind kind = Kind::Command;
    Call call;
    std::uint32_t queue = 0;
    std::uint32_t kernel = none;
    EventKind work = EventKind::Kernel;
    /// A marker or a barrier, which has no work.
    Flag isMarker = 0;
    Flag blocks = 0;
    std::uint8_t dimensions = 0;
    /// Zeros where none were given.
    std::array<std::uint64_t, 3> global{};
    std::array<std::uint64_t, 3> local{};
    std::array<std::uint64_t, 3> offset{};
};

/// By the device's clock.
struct Times {
    static constexpr Kind kind = Kind::Times;
    std::uint32_t command = 0;
    Timestamps times;
};

/// One of the wanted launch's. The tail is a value's bytes. The contents of memory are in files.
struct Argument {
    static constexpr Kind kind = Kind::Argument;
    enum class Type : std::uint8_t { Unknown, Value, NoValue, Memory, Sampler };

    Type type = Type::Unknown;
    std::uint64_t size = 0;
    /// The first argument that has the same memory.
    std::uint32_t memory = 0;
    /// Of an image: width, height and depth, and its format.
    std::array<std::uint64_t, 3> region{};
    std::uint32_t order = 0;
    std::uint32_t channel = 0;
    Flag normalized = 0;
    Flag linear = 0;
    std::uint32_t addressing = 0;
};

[[nodiscard]] inline std::string contentsFile(std::uint32_t memory, bool after) {
    return std::to_string(memory) + (after ? "-after.bin" : "-before.bin");
}

/// It follows the arguments. The tail is the process's working folder.
struct Extracted {
    static constexpr Kind kind = Kind::Extracted;
    std::uint32_t command = 0;
};

/// The disk is full, and nothing follows.
struct NoRoom {
    static constexpr Kind kind = Kind::NoRoom;
};

} // namespace kiln::spool
