#pragma once

#include "launch/form.h"
#include "workflow/workbench.h"

#include <QUndoGroup>

namespace kiln {

/// Every change that the window makes to the set-up goes through here. It becomes an edit of the
/// project file's text, and can be undone.
class SetupEditor : public QObject {
    Q_OBJECT
public:
    explicit SetupEditor(Workbench& bench);

    /// The active project with all edits so far, which the set-up may not reflect yet. Null while
    /// there is none that can be edited.
    [[nodiscard]] const Project* project() const { return m_project ? &*m_project : nullptr; }

    /// Edits of the same `field` that follow each other are undone together.
    void edit(const ProjectEdit& change, const FieldPath& field = {});
    void fillFromFile(const std::string& buffer, const std::filesystem::path& file);
    /// Puts what the forms show into the project's text, if it has one, as before saving.
    void writeOut();

    [[nodiscard]] QUndoGroup& history() { return m_history; }

Q_SIGNALS:
    void changed();
    void refused(const QString& reason);

private:
    void follow();
    void store(const Project& project, const FieldPath& field);

    Workbench& m_bench;
    std::optional<Project> m_project;
    QUndoGroup m_history;
    std::map<std::filesystem::path, QUndoStack*> m_stacks;
    bool m_editing = false;
    Background m_background;
};

} // namespace kiln
