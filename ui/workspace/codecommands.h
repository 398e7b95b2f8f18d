#pragma once

#include "editor/fixbuttons.h"
#include "workspace/filecommands.h"

namespace kiln {

/// The commands that move about a program by its names, and that change it as a whole.
class CodeCommands : public QObject {
public:
    CodeCommands(Workbench& bench, EditorTabs& tabs, FileCommands& files);

    void goToDefinition();
    void goBack();
    void findReferences();
    void goToSymbol();
    void rename();
    /// Of the problems on the caret's line, or else of all.
    void chooseFix();
    void format();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// Asks about the place of the caret, and drops an answer that comes after an edit.
    template <class Question, class Done>
    void askAtCaret(const Question& question, const Done& done);
    void jumpTo(const Location& place);
    void apply(const std::vector<TextEdit>& edits);
    void say(const QString& text) { m_notice->present(Severity::Note, text); }

    Workbench& m_bench;
    EditorTabs& m_tabs;
    FileCommands& m_files;
    Banner* m_notice;
    FixButtons m_fixButtons;
    std::vector<Location> m_trail;
    Assistant m_assistant;
};

} // namespace kiln
