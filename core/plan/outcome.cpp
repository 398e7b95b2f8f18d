#include "plan/outcome.h"

namespace kiln {

std::string_view nameOf(Status status) {
    constexpr std::array<std::string_view, 9> names{"no-device", "invalid", "build-error",
                                                    "fault",     "crash",   "timeout",
                                                    "mismatch",  "stopped", "ok"};
    return names.at(static_cast<std::size_t>(status));
}

std::optional<Status> statusNamed(std::string_view name) {
    for (int status = 0; status <= static_cast<int>(Status::Ok); ++status) {
        if (nameOf(static_cast<Status>(status)) == name)
            return static_cast<Status>(status);
    }
    return std::nullopt;
}

Code codeOf(Status status) {
    constexpr std::array codes{Code::NoDevice,    Code::Project, Code::Compiler,
                               Code::OutOfBounds, Code::Crash,   Code::Timeout,
                               Code::Mismatch,    Code::Usage,   Code::Usage};
    return codes.at(static_cast<std::size_t>(status));
}

tl::unexpected<Failure> fail(Status status, Code code, std::string message, FieldPath field) {
    return tl::unexpected(
        Failure{status, {{Severity::Error, code, std::move(message), std::move(field)}}});
}

std::string_view describe(Stage stage) {
    constexpr std::array<std::string_view, 13> phrases{"starting the driver",
                                                       "building the program",
                                                       "filling the buffers",
                                                       "computing fills and expected values",
                                                       "running the kernel",
                                                       "verifying the result",
                                                       "checking the kernel",
                                                       "recording a work-group",
                                                       "measuring the device",
                                                       "comparing",
                                                       "tuning",
                                                       "marking",
                                                       "timing the kernel"};
    return phrases.at(static_cast<std::size_t>(stage));
}

int exitStatusOf(Status status) {
    switch (status) {
    case Status::Ok:
        return 0;
    case Status::Invalid:
        return 2;
    case Status::NoDevice:
        return 3;
    default:
        return 1;
    }
}

} // namespace kiln
