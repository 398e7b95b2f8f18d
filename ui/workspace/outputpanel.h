#pragma once

#include "common/lazypanel.h"
#include "editor/codeeditor.h"
#include "workflow/workbench.h"

namespace kiln {

/// What the kernels print, as they print it, and the driver's log in its own words.
class OutputPanel : public LazyPanel {
public:
    explicit OutputPanel(Workbench& bench);

protected:
    void refresh() override;

private:
    void take(const Printed& printed);
    /// Shows all that the last run printed, or only what the work-item in the field did.
    void filter();
    void clear();

    Workbench& m_bench;
    Segments* m_page;
    CodeEditor* m_text = new CodeEditor(Syntax::Plain);
    QLineEdit* m_item = new QLineEdit;
    QString m_filterNote;
    Label* m_note = new Label({}, &Colors::dim);
    std::string m_printed;
    std::uint64_t m_dropped = 0;
    std::size_t m_lineLength = 0;
    /// How much of `m_printed` the editor holds; nothing if it holds something else.
    std::optional<std::size_t> m_shown;
};

} // namespace kiln
