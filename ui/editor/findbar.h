#pragma once

#include "common/widgets.h"
#include "editor/codeeditor.h"

#include <QPointer>

namespace kiln {

/// Find, replace and go to line, for whichever editor is in front.
class FindBar : public QWidget {
public:
    FindBar();

    void setEditor(CodeEditor* editor) { m_editor = editor; }
    /// Starts from the selected text.
    void open(bool withReplace);
    void openForLine();
    void findNext(bool backward);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Selects the first match between two positions, which may run backwards.
    bool select(long from, long to);
    [[nodiscard]] long search(long from, long to) const;
    void findFrom(long position, bool backward);
    void replace(bool all);
    void showPages(bool find, bool replace, bool line);

    QPointer<CodeEditor> m_editor;
    QLineEdit* m_wanted = new QLineEdit;
    QLineEdit* m_replacement = new QLineEdit;
    QLineEdit* m_line = new QLineEdit;
    QToolButton* m_matchCase;
    QToolButton* m_wholeWords;
    QToolButton* m_pattern;
    Label* m_outcome = new Label({}, &Colors::dim);
    QWidget* m_findRow = new QWidget;
    QWidget* m_replaceRow = new QWidget;
    QWidget* m_lineRow = new QWidget;
};

} // namespace kiln
