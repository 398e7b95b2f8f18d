#include "lessons/handout.h"

#include "data/units.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>

namespace kiln {

Result<void> checkLessonSize(std::size_t files, std::uint64_t bytes) {
    if (files > mostLessonFiles || bytes > largestLesson)
        return failure(fmt::format("a lesson has at most {} files, of {} in all", mostLessonFiles,
                                   formatBytes(largestLesson)));
    return {};
}

Result<std::string> packHandout(const LessonFiles& files) {
    std::string bytes;
    const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(),
                                                                      archive_write_free);
    archive_write_set_format_zip(zip.get());
    archive_write_set_bytes_in_last_block(zip.get(), 1);
    archive_write_open(
        zip.get(), &bytes, nullptr,
        [](archive*, void* target, const void* data, std::size_t size) -> la_ssize_t {
            static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
            return static_cast<la_ssize_t>(size);
        },
        nullptr);
    for (const auto& [name, text] : files) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
            archive_entry_new(), archive_entry_free);
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
        archive_entry_set_size(entry.get(), std::ssize(text));
        if (archive_write_header(zip.get(), entry.get()) < ARCHIVE_WARN ||
            archive_write_data(zip.get(), text.data(), text.size()) < 0)
            return failure(archive_error_string(zip.get()));
    }
    archive_write_close(zip.get());
    return bytes;
}

Result<LessonFiles> unpackHandout(std::string_view bytes) {
    const std::unique_ptr<archive, decltype(&archive_read_free)> zip(archive_read_new(),
                                                                     archive_read_free);
    const auto damaged = failure("it is no lesson's folder or ZIP archive, or it is damaged");
    archive_read_support_format_zip(zip.get());
    if (archive_read_open_memory(zip.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
        return damaged;
    LessonFiles all;
    std::uint64_t total = 0;
    archive_entry* entry = nullptr;
    for (int status = 0; (status = archive_read_next_header(zip.get(), &entry)) != ARCHIVE_EOF;) {
        if (status < ARCHIVE_WARN || archive_entry_pathname(entry) == nullptr)
            return damaged;
        const auto path = std::filesystem::path(archive_entry_pathname(entry)).lexically_normal();
        if (path.is_absolute() || std::ranges::count(path, "..") > 0)
            return failure(
                fmt::format("its file {} would lie outside the lesson's folder", path.string()));
        if (archive_entry_filetype(entry) != AE_IFREG)
            continue;
        std::string& text = all[path];
        std::array<char, 65536> chunk{};
        for (la_ssize_t got = 1; got != 0;) {
            got = archive_read_data(zip.get(), chunk.data(), chunk.size());
            if (got < 0)
                return damaged;
            if (const auto fits = checkLessonSize(all.size(), total += got); !fits)
                return failure(fits.error());
            text.append(chunk.data(), got);
        }
    }
    const auto main = std::ranges::find_if(all, [](const auto& file) {
        return std::filesystem::path(file.first).filename() == lessonProject;
    });
    const std::string folder =
        main == all.end() ? "" : main->first.substr(0, main->first.rfind(lessonProject));
    LessonFiles files;
    for (auto& [path, text] : all) {
        if (path.starts_with(folder))
            files[path.substr(folder.size())] = std::move(text);
    }
    return files;
}

} // namespace kiln
