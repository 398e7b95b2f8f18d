#include "workflow/workspace.h"

#include "data/files.h"
#include "data/text.h"

#include <QFile>
#include <QTimer>
#include <fmt/core.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// No such folder exists, so nothing on disk is mistaken for a part of a draft.
constexpr std::string_view draftsFolder = "/kiln-drafts/";

Result<OpenFile> readFromDisk(const fs::path& path) {
    const auto text = readFile(path).and_then([](std::string bytes) -> Result<std::string> {
        if (bytes.find('\0') != std::string::npos)
            return failure("it is not UTF-8 text");
        return bytes;
    });
    if (!text)
        return failure(fmt::format("Cannot open {}: {}.", path.string(), text.error()));
    const bool marked = text->starts_with(byteOrderMark);
    const std::string body = text->substr(marked ? byteOrderMark.size() : 0);
    return OpenFile{path, body, body, marked};
}

} // namespace

QString toQString(const fs::path& path) {
    return QFile::decodeName(path.c_str());
}

fs::path toPath(const QString& name) {
    return fs::absolute(QFile::encodeName(name).toStdString()).lexically_normal();
}

bool OpenFile::isDraft() const {
    return path.native().starts_with(draftsFolder);
}

Workspace::Workspace(QObject* parent) : QObject(parent) {
    connect(&m_watcher, &QFileSystemWatcher::fileChanged, this,
            [this](const QString& name) { noticeChange(toPath(name)); });
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, [this](const QString& folder) {
        for (const OpenFile* file : files()) {
            if (toQString(file->path.parent_path()) == folder &&
                !m_watcher.files().contains(toQString(file->path)))
                noticeChange(fs::path(file->path));
        }
    });
}

/// The folder too, to see a file that was removed come back.
void Workspace::watch(const fs::path& path) {
    for (const QString& name : {toQString(path), toQString(path.parent_path())}) {
        if (QFile::exists(name))
            m_watcher.addPath(name);
    }
}

void Workspace::restore(const OpenFile& earlier) {
    const fs::path& path = earlier.path;
    OpenFile& file = m_files[path] =
        earlier.isDraft() ? earlier : readFromDisk(path).value_or(OpenFile{path});
    if (earlier.isDraft()) {
        m_draftsMade = std::max(m_draftsMade, toQString(path.parent_path().filename()).toInt());
    } else {
        file.conflicted =
            !file.text.empty() && file.text != earlier.savedText && file.text != earlier.text;
        file.text = earlier.text;
        watch(path);
    }
    Q_EMIT stateChanged();
}

void Workspace::keepEdits(const fs::path& path) {
    OpenFile& file = m_files.at(path);
    file.savedText = readFromDisk(path).value_or(OpenFile()).text;
    file.conflicted = false;
    Q_EMIT stateChanged();
}

/// The text is now nowhere else, so it counts as unsaved.
void Workspace::noticeLoss(const fs::path& path) {
    const auto file = m_files.find(path);
    if (file == m_files.end() || QFile::exists(toQString(path)) || file->second.savedText.empty())
        return;
    file->second.wasRemoved = !file->second.isModified();
    file->second.savedText.clear();
    Q_EMIT stateChanged();
}

Result<const OpenFile*> Workspace::open(const fs::path& path) {
    if (const OpenFile* file = find(path))
        return file;
    return readFromDisk(path).map([&](OpenFile file) -> const OpenFile* {
        watch(path);
        return &(m_files[path] = std::move(file));
    });
}

fs::path Workspace::addDrafts(const std::map<std::string, std::string>& files) {
    fs::path folder = fmt::format("{}{}", draftsFolder, ++m_draftsMade);
    for (const auto& [name, text] : files)
        m_files[folder / name] = {folder / name, text, text};
    return folder;
}

const OpenFile* Workspace::find(const fs::path& path) const {
    const auto found = m_files.find(path);
    return found != m_files.end() ? &found->second : nullptr;
}

std::vector<const OpenFile*> Workspace::files() const {
    std::vector<const OpenFile*> all;
    all.reserve(m_files.size());
    for (const auto& [path, file] : m_files)
        all.push_back(&file);
    return all;
}

UnsavedFiles Workspace::texts() const {
    UnsavedFiles all;
    for (const auto& [path, file] : m_files) {
        // A file that is empty and unchanged may not exist, and then must not hide one that
        // appears.
        if (file.isModified() || !file.text.empty() || file.isDraft())
            all[path] = file.text;
    }
    return all;
}

void Workspace::setText(const fs::path& path, std::string text) {
    OpenFile& file = m_files.try_emplace(path, OpenFile{path}).first->second;
    if (file.text == text)
        return;
    file.text = std::move(text);
    file.wasRemoved = false;
    Q_EMIT textChanged(path);
}

Result<void> Workspace::write(OpenFile& file) {
    if (const auto written = writeFile(
            file.path, fmt::format("{}{}", file.hasByteOrderMark ? byteOrderMark : "", file.text));
        !written)
        return failure(fmt::format("Cannot save {}: {}. Your text is still here.",
                                   file.path.string(), written.error()));
    file.savedText = file.text;
    file.conflicted = false;
    file.wasRemoved = false;
    watch(file.path);
    return {};
}

Result<void> Workspace::save(const fs::path& path) {
    return write(m_files.at(path)).map([this] { Q_EMIT stateChanged(); });
}

Result<void> Workspace::saveAs(const fs::path& from, const fs::path& to, std::string text) {
    OpenFile copy{to, std::move(text), "", m_files.at(from).hasByteOrderMark};
    return write(copy).map([&] {
        const auto old = m_files.extract(from); // `from` may lie in it.
        m_files[to] = std::move(copy);
        Q_EMIT moved(old.key(), to);
        Q_EMIT textChanged(to);
        Q_EMIT stateChanged();
    });
}

void Workspace::reload(const fs::path& path) {
    if (auto fresh = readFromDisk(path); fresh && m_files.contains(path)) {
        m_files[path] = std::move(*fresh);
        Q_EMIT textChanged(path);
        Q_EMIT stateChanged();
    }
}

void Workspace::close(const fs::path& path) {
    if (m_watcher.files().contains(toQString(path)))
        m_watcher.removePath(toQString(path));
    m_files.erase(fs::path(path));
    Q_EMIT stateChanged();
}

void Workspace::noticeChange(const fs::path& path) {
    const auto file = m_files.find(path);
    const auto fresh = file != m_files.end() ? readFromDisk(path) : failure("");
    // Some programs remove a file in order to write it anew.
    if (constexpr std::chrono::milliseconds patience{300}; !fresh)
        return QTimer::singleShot(patience, this, [this, path] { noticeLoss(path); });
    // Editors save by replacing the file, which ends the watch on it.
    watch(path);
    if (fresh->text == file->second.savedText)
        return;
    if (!file->second.isModified() || file->second.wasRemoved || fresh->text == file->second.text)
        return reload(path);
    file->second.conflicted = true;
    Q_EMIT stateChanged();
}

} // namespace kiln
