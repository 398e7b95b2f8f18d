#pragma once

#include "common/lazypanel.h"
#include "common/selection.h"
#include "editor/codeeditor.h"
#include "exchange/hostcode.h"
#include "workflow/workbench.h"

namespace kiln {

/// The set-up as a host program, kept up to date, with the lines of the selected field lit.
class HostCodePanel : public LazyPanel {
public:
    HostCodePanel(Workbench& bench, Selection& selection);

protected:
    void refresh() override;

private:
    void highlight();
    void exportFiles();

    Workbench& m_bench;
    Selection& m_selection;
    Segments* m_language;
    CodeEditor* m_text = new CodeEditor(Syntax::Cpp);
    Label* m_note = new Label({}, &Colors::dim);
    HostProgram m_program;
    Background m_background;
};

} // namespace kiln
