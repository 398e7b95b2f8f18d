#include "launch/setupeditor.h"

#include "common/widgets.h"
#include "data/datafile.h"
#include "data/text.h"
#include "workflow/document.h"

#include <QScopedValueRollback>
#include <QUndoStack>

namespace kiln {
namespace {

namespace fs = std::filesystem;

class TextChange : public QUndoCommand {
public:
    TextChange(std::function<void(const std::string&)> set, std::string before, std::string after,
               FieldPath field)
        : m_set(std::move(set)),
          m_before(std::move(before)),
          m_after(std::move(after)),
          m_field(std::move(field)) {}

    void undo() override { m_set(m_before); }
    void redo() override { m_set(m_after); }
    [[nodiscard]] int id() const override { return m_field.empty() ? -1 : 0; }

    bool mergeWith(const QUndoCommand* other) override {
        const auto* later = static_cast<const TextChange*>(other);
        if (later->m_field == m_field)
            m_after = later->m_after;
        return later->m_field == m_field;
    }

private:
    std::function<void(const std::string&)> m_set;
    std::string m_before;
    std::string m_after;
    FieldPath m_field;
};

} // namespace

SetupEditor::SetupEditor(Workbench& bench) : m_bench(bench) {
    connect(&bench, &Workbench::setupChanged, this, &SetupEditor::follow);
    // Text that changes by other means has its own undo, and the forms' would wipe it out.
    connect(&bench.workspace(), &Workspace::textChanged, this, [this](const fs::path& file) {
        if (const auto stack = m_stacks.find(file); stack != m_stacks.end() && !m_editing)
            stack->second->clear();
    });
    connect(&bench.workspace(), &Workspace::stateChanged, this, [this] {
        for (const auto& [file, stack] : m_stacks) {
            if (m_bench.workspace().find(file) == nullptr)
                stack->clear();
        }
    });
}

void SetupEditor::follow() {
    const auto& setup = m_bench.setup();
    m_project = setup && setup->readable ? std::optional(setup->project) : std::nullopt;
    QUndoStack*& stack = m_stacks[m_bench.projectFile()];
    if (stack == nullptr)
        stack = new QUndoStack(&m_history);
    m_history.setActiveStack(stack);
    Q_EMIT changed();
}

void SetupEditor::edit(const ProjectEdit& change, const FieldPath& field) {
    if (!m_project)
        return;
    Project next = *m_project;
    change(next);
    if (next != *m_project)
        store(next, field);
    Q_EMIT changed();
}

void SetupEditor::store(const Project& project, const FieldPath& field) {
    const fs::path file = m_bench.projectFile();
    const auto text = projectTextFor(m_bench.workspace(), file, project);
    if (!text) {
        Q_EMIT refused(sentence(text.error()));
        return;
    }
    m_project = project;
    const OpenFile* open = m_bench.workspace().find(file);
    const auto set = [this, file](const std::string& contents) {
        const QScopedValueRollback editing(m_editing, true);
        m_bench.workspace().setText(file, contents);
    };
    if (const std::string before = open != nullptr ? open->text : ""; before != *text)
        m_history.activeStack()->push(new TextChange(set, before, *text, field));
}

void SetupEditor::writeOut() {
    const auto& setup = m_bench.setup();
    if (m_project && m_bench.isSetupCurrent() && !setup->projectText.empty() &&
        setup->hasProgram() && !hasErrors(setup->analysis.diagnostics))
        store(Project(*m_project), {});
}

void SetupEditor::fillFromFile(const std::string& buffer, const fs::path& file) {
    const Buffer* planned =
        m_bench.setup() ? findNamed(m_bench.setup()->plan.buffers, buffer) : nullptr;
    if (planned == nullptr)
        return;
    // A large table or picture takes a while to read.
    m_background.start(
        [file, type = planned->type] { return shapeOfDataFile(file, type); },
        [this, buffer, file, project = m_bench.projectFile()](const Result<Shape>& shape) {
            if (project != m_bench.projectFile())
                return;
            // A file that does not fit is named all the same, and the run says why not.
            edit([&](Project& edited) {
                useDataFile(edited, buffer, pathInProject(file, project.parent_path()),
                            shape.value_or(Shape()));
            });
            if (!shape)
                Q_EMIT refused(sentence(shape.error()));
            else if (const BufferSpec* spec =
                         m_project ? findNamed(m_project->buffers, buffer) : nullptr;
                     spec != nullptr && spec->shape.size() == 1 && shape->size() == 2)
                Q_EMIT refused(tr("%1 has %2 columns, and all of them fill %3, row after row. For "
                                  "one column, save it as a file of its own.")
                                   .arg(toQString(file.filename()), QString::number(shape->back()),
                                        qs(buffer)));
        });
}

} // namespace kiln
