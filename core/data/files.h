#pragma once

#include "data/basics.h"

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <memory>

namespace kiln {

/// Sources and project files are no larger than this.
constexpr std::uint64_t largestTextFile = std::uint64_t{16} << 20;

/// The file's bytes as they are. An error is the system's reason, without the file's name.
[[nodiscard]] Result<std::string> readFile(const std::filesystem::path& file,
                                           std::uint64_t largest = largestTextFile);

/// A file that may be larger than memory, to be read once from its start.
class MappedFile {
public:
    [[nodiscard]] static Result<MappedFile> open(const std::filesystem::path& file);

    [[nodiscard]] std::string_view bytes() const { return {m_bytes.get(), m_size}; }
    /// Gives back the memory of what has been read.
    void forgetBefore(std::size_t offset);

private:
    std::shared_ptr<char> m_bytes;
    std::size_t m_size = 0;
    std::size_t m_forgotten = 0;
};

/// Replaces the file in one step, or leaves it whole. It follows links and keeps permissions.
[[nodiscard]] Result<void> writeFile(const std::filesystem::path& file,
                                     const std::function<void(std::ostream&)>& write);
[[nodiscard]] Result<void> writeFile(const std::filesystem::path& file, std::string_view bytes);

/// A number that changes whenever the file does.
[[nodiscard]] Result<std::int64_t> stampOf(const std::filesystem::path& file);
enum class UserFolder : std::uint8_t { Config, Data, Cache };

/// Kiln's folder of that kind, by the XDG rules. It need not exist.
[[nodiscard]] std::filesystem::path userFolder(UserFolder kind);

/// A folder among the temporary files that is this user's alone, and so may name code to run. It is
/// the same for every process, as one that is killed could not remove its own.
[[nodiscard]] Result<std::filesystem::path> privateTempFolder(const std::string& name);

/// The bytes of memory that this computer has.
[[nodiscard]] std::uint64_t hostMemory();

} // namespace kiln
