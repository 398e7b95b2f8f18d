#include "workflow/recovery.h"

#include "data/files.h"

#include <QCborArray>
#include <QCborMap>
#include <QDir>
#include <QUuid>

namespace kiln {
namespace {

namespace fs = std::filesystem;

/// No more typing than this is lost.
constexpr std::chrono::milliseconds journalPause{250};

fs::path journalFolder() {
    return userFolder(UserFolder::Data) / "recovery";
}

/// Null while a window that runs has the journal.
std::unique_ptr<QLockFile> lockOn(const fs::path& journal) {
    auto lock = std::make_unique<QLockFile>(toQString(journal) + ".lock");
    lock->setStaleLockTime(0);
    return lock->tryLock() ? std::move(lock) : nullptr;
}

QCborValue cborOf(const std::string& bytes) {
    return QByteArray::fromStdString(bytes);
}

std::string bytesAt(const QCborValue& map, const char* key) {
    return map[QLatin1String(key)].toByteArray().toStdString();
}

struct Journal {
    fs::path path;
    std::unique_ptr<QLockFile> lock;
    std::vector<OpenTab> tabs;
    std::vector<OpenFile> files;

    [[nodiscard]] bool hasEdits() const {
        return std::ranges::any_of(files, &OpenFile::isModified);
    }
};

QByteArray encodeJournal(std::span<const OpenTab> tabs, std::span<const OpenFile> files) {
    QCborArray tabList;
    for (const OpenTab& tab : tabs)
        tabList.append(QCborMap{{"file", cborOf(tab.file)},
                                {"project", cborOf(tab.project)},
                                {"caret", qint64{tab.caret}},
                                {"top_line", qint64{tab.topLine}},
                                {"in_front", tab.isInFront}});
    QCborArray fileList;
    for (const OpenFile& file : files)
        fileList.append(QCborMap{{"path", cborOf(file.path)},
                                 {"text", cborOf(file.text)},
                                 {"saved", cborOf(file.savedText)}});
    return QCborValue(
               QCborMap{{"format", Recovery::format}, {"tabs", tabList}, {"files", fileList}})
        .toCbor();
}

/// Newest first. One that cannot be read is left out, and left alone.
std::vector<Journal> abandonedJournals() {
    std::vector<Journal> journals;
    for (const QFileInfo& entry :
         QDir(toQString(journalFolder())).entryInfoList({"*.cbor"}, QDir::Files, QDir::Time)) {
        Journal journal{toPath(entry.filePath())};
        journal.lock = lockOn(journal.path);
        QCborParserError error;
        const QCborValue all = QCborValue::fromCbor(
            QByteArray::fromStdString(journal.lock ? readFile(journal.path, UINT32_MAX).value_or("")
                                                   : ""),
            &error);
        if (error.error != QCborError::NoError || all[QLatin1String("format")] != Recovery::format)
            continue;
        for (const auto& tab : all[QLatin1String("tabs")].toArray())
            journal.tabs.push_back({bytesAt(tab, "file"), bytesAt(tab, "project"),
                                    tab[QLatin1String("caret")].toInteger(),
                                    tab[QLatin1String("top_line")].toInteger(),
                                    tab[QLatin1String("in_front")].toBool()});
        for (const auto& file : all[QLatin1String("files")].toArray())
            journal.files.push_back(
                {bytesAt(file, "path"), bytesAt(file, "text"), bytesAt(file, "saved")});
        journals.push_back(std::move(journal));
    }
    return journals;
}

} // namespace

Recovery::Recovery(Workspace& workspace, std::function<std::vector<OpenTab>()> tabs)
    : m_workspace(workspace),
      m_tabs(std::move(tabs)),
      m_journal(journalFolder() /
                (QUuid::createUuid().toString(QUuid::Id128).toStdString() + ".cbor")) {
    std::error_code ignored;
    fs::create_directories(journalFolder(), ignored);
    fs::permissions(journalFolder(), fs::perms::owner_all, ignored);
    m_lock = lockOn(m_journal);
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, [this] { write(true); });
    connect(&workspace, &Workspace::textChanged, this, &Recovery::noteChange);
    connect(&workspace, &Workspace::stateChanged, this, &Recovery::noteChange);
}

Recovery::Restored Recovery::restore(bool onlyUnsaved) {
    std::vector<Journal> journals = abandonedJournals();
    std::ranges::stable_sort(journals, std::greater(), &Journal::hasEdits);
    Restored restored;
    if (!journals.empty() && (journals.front().hasEdits() || !onlyUnsaved)) {
        Journal& taken = journals.front();
        m_journal = taken.path;
        m_lock = std::move(taken.lock);
        for (const OpenFile& file : taken.files) {
            m_workspace.restore(file);
            if (m_workspace.find(file.path)->isModified())
                restored.unsaved.push_back(file.path);
        }
        std::ranges::copy_if(
            taken.tabs, std::back_inserter(restored.tabs),
            [this](const OpenTab& tab) { return m_workspace.open(tab.file).has_value(); });
    }
    for (const Journal& journal : journals) {
        if (std::error_code ignored; journal.lock && !journal.hasEdits())
            fs::remove(journal.path, ignored);
    }
    return restored;
}

void Recovery::noteChange() {
    if (!m_pause.isActive() && !m_finished)
        m_pause.start(journalPause);
}

void Recovery::finish() {
    m_finished = true;
    m_pause.stop();
    write(false);
    m_writer.wait();
}

void Recovery::write(bool withEdits) {
    std::vector<OpenFile> files;
    for (const OpenFile* file : m_workspace.files()) {
        if (file->isDraft() || (withEdits && file->isModified()))
            files.push_back(
                {file->path, withEdits ? file->text : file->savedText, file->savedText});
    }
    m_writer.start(
        [journal = m_journal, tabs = m_tabs(), files = std::move(files)] {
            return writeFile(journal, encodeJournal(tabs, files).toStdString());
        },
        [this](const Result<void>& written) {
            if (!std::exchange(m_failing, !written) && !written)
                Q_EMIT failed("unsaved edits would not outlast a crash, for Kiln cannot write to " +
                              journalFolder().string() + ": " + written.error() + ".");
        });
}

} // namespace kiln
