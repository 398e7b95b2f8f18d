#pragma once

#include "language/analysis.h"

#include <QFileSystemWatcher>
#include <QObject>

#include <memory>

namespace kiln {

/// A file's bytes while it is open. They are never decoded, so saving cannot damage any.
struct OpenFile {
    std::filesystem::path path;
    /// Without the byte-order mark.
    std::string text;
    std::string savedText;
    bool hasByteOrderMark = false;
    /// Whether another program has changed the file while this text had edits.
    bool conflicted = false;
    /// Whether it is unsaved only because another program has removed the file.
    bool wasRemoved = false;

    [[nodiscard]] bool isModified() const { return text != savedText; }
    /// A draft, such as an example, has no place on disk until the user gives it one.
    [[nodiscard]] bool isDraft() const;
};

/// The files that are open, in tabs or behind the forms.
class Workspace : public QObject {
    Q_OBJECT
public:
    explicit Workspace(QObject* parent = nullptr);

    /// The file, read from disk unless it is open already.
    [[nodiscard]] Result<const OpenFile*> open(const std::filesystem::path& path);
    /// Opens files, given by name and text, as drafts in a folder of their own, which it returns.
    std::filesystem::path addDrafts(const std::map<std::string, std::string>& files);
    [[nodiscard]] const OpenFile* find(const std::filesystem::path& path) const;
    [[nodiscard]] std::vector<const OpenFile*> files() const;
    [[nodiscard]] UnsavedFiles texts() const;

    /// Opens a file with the text that it had in an earlier run of Kiln.
    void restore(const OpenFile& earlier);
    /// A file that is not open is taken to be new.
    void setText(const std::filesystem::path& path, std::string text);
    [[nodiscard]] Result<void> save(const std::filesystem::path& path);
    /// Writes `text` as `to`, with the byte-order mark of `from`, and has that take its place.
    [[nodiscard]] Result<void> saveAs(const std::filesystem::path& from,
                                      const std::filesystem::path& to, std::string text);
    /// Takes the text on disk, and drops the edits.
    void reload(const std::filesystem::path& path);
    /// Ends a conflict the other way: the next save replaces the text on disk.
    void keepEdits(const std::filesystem::path& path);
    void close(const std::filesystem::path& path);

Q_SIGNALS:
    void textChanged(const std::filesystem::path& path);
    /// A file was saved, closed or found to be in conflict.
    void stateChanged();
    void moved(const std::filesystem::path& from, const std::filesystem::path& to);

private:
    void watch(const std::filesystem::path& path);
    void noticeLoss(const std::filesystem::path& path);
    void noticeChange(const std::filesystem::path& path);
    [[nodiscard]] Result<void> write(OpenFile& file);

    std::map<std::filesystem::path, OpenFile> m_files;
    QFileSystemWatcher m_watcher;
    int m_draftsMade = 0;
};

[[nodiscard]] QString toQString(const std::filesystem::path& path);
/// Absolute, and without `.` or `..`.
[[nodiscard]] std::filesystem::path toPath(const QString& name);

} // namespace kiln
