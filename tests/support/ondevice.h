#pragma once

#include "support/scratch.h"
#include "workflow/run.h"

#include <gmock/gmock.h>

#include <cstring>

namespace kiln::test {

/// Every message, a line each.
[[nodiscard]] std::string messagesOf(const Diagnostics& diagnostics);

/// Tests that write `k.cl` and `k.kiln.toml`, and run them on the real device. `KILN_TEST_DEVICE`
/// chooses another than the default.
class OnDevice : public testing::Test {
protected:
    [[nodiscard]] const Device& device();
    /// Null where Oclgrind is not installed.
    [[nodiscard]] const Device* simulator();
    [[nodiscard]] WorkerPool& pool() { return m_pool; }
    [[nodiscard]] Scratch& files() { return m_files; }

    /// `project` goes below the `sources` line; without it the set-up is guessed.
    [[nodiscard]] kiln::Setup load(std::string_view source, std::string_view project = {},
                                   const Overrides& overrides = {});
    [[nodiscard]] kiln::Setup loadFile(const std::filesystem::path& file,
                                       const Overrides& overrides = {});
    RunReport run(std::string_view source, std::string_view project = {},
                  const RunControl& control = {});
    RunReport run(kiln::Setup setup, const RunControl& control = {});

    CheckReport check(std::string_view source, std::string_view project = {},
                      const CheckRequest& request = {});
    CheckReport check(const kiln::Setup& setup, const CheckRequest& request = {});

    [[nodiscard]] static Page pageOf(const RunReport& report, const std::string& buffer);

    template <class T>
    [[nodiscard]] static std::vector<T> contents(const RunReport& report,
                                                 const std::string& buffer) {
        const Bytes bytes = pageOf(report, buffer).after;
        std::vector<T> values(bytes.size() / sizeof(T));
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    }

private:
    Scratch m_files;
    WorkerPool m_pool;
    Inventory m_inventory;
};

MATCHER_P(Ended, status, std::string(nameOf(status))) {
    *result_listener << "it is " << nameOf(arg.status) << ":\n" << messagesOf(arg.diagnostics);
    return arg.status == status;
}

MATCHER(IsCorrect, "") {
    *result_listener << "it is " << nameOf(arg.status) << ":\n" << messagesOf(arg.diagnostics);
    return arg.verified();
}

MATCHER(IsClean, "") {
    *result_listener << "it is " << nameOf(arg.status) << ":\n" << messagesOf(arg.diagnostics);
    return arg.isClean() && std::ranges::all_of(arg.diagnostics, [](const Diagnostic& each) {
               return each.severity == Severity::Note;
           });
}

MATCHER_P(Says, text, std::string("say ") + text) {
    *result_listener << "they are:\n" << messagesOf(arg);
    return messagesOf(arg).find(text) != std::string::npos;
}

} // namespace kiln::test
