#pragma once

#include "workflow/background.h"
#include "workflow/workspace.h"

#include <QLockFile>
#include <QTimer>

namespace kiln {

struct OpenTab {
    std::filesystem::path file;
    /// The project that it runs by, if that is not the one beside it.
    std::filesystem::path project;
    std::int64_t caret = 0;
    std::int64_t topLine = 0;
    bool isInFront = false;
};

/// Keeps a window's tabs, drafts and unsaved texts among the user's data, for the next start,
/// however this one ends. Each window has a journal of its own, which it locks.
class Recovery : public QObject {
    Q_OBJECT
public:
    static constexpr int format = 1;

    Recovery(Workspace& workspace, std::function<std::vector<OpenTab>()> tabs);

    struct Restored {
        std::vector<OpenTab> tabs;
        std::vector<std::filesystem::path> unsaved;
    };

    /// Takes over the journal of a window that is gone: one with unsaved texts or else, unless
    /// `onlyUnsaved`, the newest. The workspace then has the tabs' files open.
    [[nodiscard]] Restored restore(bool onlyUnsaved);
    /// Has the journal written soon. Changes to the workspace do that by themselves.
    void noteChange();
    /// The last word, once the user has saved or dropped every edit.
    void finish();

Q_SIGNALS:
    void failed(const std::string& reason);

private:
    void write(bool withEdits);

    Workspace& m_workspace;
    std::function<std::vector<OpenTab>()> m_tabs;
    std::filesystem::path m_journal;
    std::unique_ptr<QLockFile> m_lock;
    QTimer m_pause;
    bool m_finished = false;
    bool m_failing = false;
    Background m_writer;
};

} // namespace kiln
