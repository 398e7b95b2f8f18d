#include "data/files.h"

#include "data/units.h"

#include <fmt/core.h>

#include <array>
#include <fstream>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

tl::unexpected<std::string> systemFailure() {
    return failure(std::generic_category().message(errno));
}

Result<void> writeAndSync(const fs::path& file, const std::function<void(std::ostream&)>& write) {
    std::ofstream stream(file, std::ios::binary);
    if (stream)
        write(stream);
    stream.close();
    if (!stream)
        return systemFailure();
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const Result<void> synced =
        fdatasync(descriptor) == 0 || errno == EINVAL ? Result<void>() : systemFailure();
    close(descriptor);
    return synced;
}

} // namespace

Result<std::string> readFile(const fs::path& file, std::uint64_t largest) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    if (error)
        return failure(error.message());
    if (size > largest)
        return failure(
            fmt::format("it has {}, and the limit is {}", formatBytes(size), formatBytes(largest)));
    std::string bytes(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
        return systemFailure();
    return bytes;
}

Result<void> writeFile(const fs::path& file, const std::function<void(std::ostream&)>& write) {
    std::error_code error;
    const fs::file_status old = fs::status(file, error);
    if (fs::exists(old) && !fs::is_regular_file(old))
        return writeAndSync(file, write);
    if (fs::exists(old) && access(file.c_str(), W_OK) != 0)
        return systemFailure();

    const fs::path target = fs::exists(old) ? fs::canonical(file, error) : file;
    const fs::path draft =
        fs::path(target).replace_filename(fmt::format(".kiln-{}-{}", getpid(), gettid()));
    Result<void> written = writeAndSync(draft, write);
    if (written && fs::exists(old))
        fs::permissions(draft, old.permissions(), error);
    if (written && std::rename(draft.c_str(), target.c_str()) != 0)
        written = systemFailure();
    fs::remove(draft, error);
    return written;
}

Result<void> writeFile(const fs::path& file, std::string_view bytes) {
    return writeFile(file, [bytes](std::ostream& stream) { stream << bytes; });
}

Result<MappedFile> MappedFile::open(const fs::path& file) {
    std::error_code error;
    MappedFile mapped;
    mapped.m_size = fs::file_size(file, error);
    if (error)
        return failure(error.message());
    if (mapped.m_size == 0)
        return mapped;
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return systemFailure();
    void* bytes = mmap(nullptr, mapped.m_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return systemFailure();
    mapped.m_bytes = {static_cast<char*>(bytes),
                      [size = mapped.m_size](char* start) { munmap(start, size); }};
    return mapped;
}

void MappedFile::forgetBefore(std::size_t offset) {
    constexpr std::size_t stride = std::size_t{2} << 20;
    for (; m_forgotten + stride <= std::min(offset, m_size); m_forgotten += stride)
        madvise(m_bytes.get() + m_forgotten, stride, MADV_DONTNEED);
}

Result<std::int64_t> stampOf(const fs::path& file) {
    std::error_code error;
    const std::uint64_t size = fs::file_size(file, error);
    const auto changed = error ? fs::file_time_type() : fs::last_write_time(file, error);
    if (error)
        return failure(error.message());
    return changed.time_since_epoch().count() ^ static_cast<std::int64_t>(size);
}

std::filesystem::path userFolder(UserFolder kind) {
    constexpr std::array<std::pair<const char*, const char*>, 3> places{
        {{"XDG_CONFIG_HOME", ".config"},
         {"XDG_DATA_HOME", ".local/share"},
         {"XDG_CACHE_HOME", ".cache"}}};
    const auto& [variable, usual] = places.at(static_cast<std::size_t>(kind));
    const char* chosen = std::getenv(variable);
    const char* home = std::getenv("HOME");
    return (chosen != nullptr && *chosen == '/'
                ? chosen
                : std::filesystem::path(home != nullptr ? home : "/") / usual) /
           "kiln";
}

Result<std::filesystem::path> privateTempFolder(const std::string& name) {
    std::error_code error;
    const auto folder =
        std::filesystem::temp_directory_path(error) / ("kiln-" + std::to_string(getuid()));
    if (error)
        return failure(error.message());
    mkdir(folder.c_str(), S_IRWXU);
    if (struct stat status{}; lstat(folder.c_str(), &status) != 0 || status.st_uid != getuid() ||
                              status.st_mode != (S_IFDIR | S_IRWXU))
        return failure(folder.string() + " is not this user's alone");
    std::filesystem::create_directory(folder / name, error);
    if (error)
        return failure(error.message());
    return folder / name;
}

std::uint64_t hostMemory() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

} // namespace kiln
