#include "workspace/hostcodepanel.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

namespace kiln {

HostCodePanel::HostCodePanel(Workbench& bench, Selection& selection)
    : m_bench(bench),
      m_selection(selection),
      m_language(new Segments({"C", "C++", "PyOpenCL"}, [this] { invalidate(); })) {
    m_text->setReadOnly(true);
    m_text->setAccessibleName(tr("Host code"));
    m_text->SendScintilla(CodeEditor::SCI_SETUNDOCOLLECTION, 0);
    stack(content(),
          {row({m_language, m_note, nullptr,
                iconButton("copy", tr("Copy the program"),
                           [this] { QApplication::clipboard()->setText(qs(m_program.text())); }),
                iconButton("save", tr("Export to a folder…"), [this] { exportFiles(); })}),
           m_text});
    connect(&bench, &Workbench::setupChanged, this, &LazyPanel::invalidate);
    connect(&selection, &Selection::fieldChanged, this, &HostCodePanel::highlight);
}

void HostCodePanel::refresh() {
    const auto setup = m_bench.setup();
    if (!setup || hasErrors(setup->problems) || hasErrors(setup->analysis.diagnostics))
        return showEmpty(tr("No host code yet"),
                         setup
                             ? tr("It appears once the errors under Problems are mended.")
                             : tr("Open a kernel to see a C, C++ or Python program that runs it."));
    m_background.start(
        [setup, language = static_cast<HostLanguage>(m_language->current())] {
            return generateHost({setup->project, setup->plan, setup->parameters}, language);
        },
        [this, setup](const HostProgram& program) {
            if (setup != m_bench.setup())
                return;
            const bool afresh = m_program.lines.empty() || m_program.language != program.language;
            m_program = program;
            if (afresh)
                m_text->setSyntax(program.language == HostLanguage::Python ? Syntax::Python
                                                                           : Syntax::Cpp);
            m_text->replaceBytes(program.text());
            showContent();
            const auto main = std::ranges::find_if(
                program.lines, [](const HostLine& line) { return line.text.find(" main(") == 3; });
            if (afresh)
                m_text->setFirstVisibleLine(static_cast<int>(main - program.lines.begin()));
            highlight();
        });
}

void HostCodePanel::highlight() {
    // The lines of the field itself, or else those of the nearest thing around it that has any.
    std::vector<int> lines;
    for (FieldPath field = m_selection.field(); lines.empty() && !field.empty();
         field.resize(field.size() > 2 ? field.size() - 1 : 0)) {
        for (int line = 0; line < std::ssize(m_program.lines); ++line) {
            if (isWithin(m_program.lines[line].origin, field))
                lines.push_back(line);
        }
    }
    m_text->highlightLines(lines);
    m_text->scrollToAnyOf(lines);
    m_note->setText(lines.empty() ? tr("Choose a field or an event to light its lines.")
                                  : QString());
}

void HostCodePanel::exportFiles() {
    const QString folder = QFileDialog::getExistingDirectory(this, tr("Export Host Code"));
    if (folder.isEmpty())
        return;
    m_background.start(
        [program = m_program, path = toPath(folder)] { return saveHost(program, path); },
        [this](const Result<std::vector<std::filesystem::path>>& files) {
            m_note->setText(files ? tr("Wrote %1").arg(toQString(files->back()))
                                  : sentence(files.error()));
        });
}

} // namespace kiln
