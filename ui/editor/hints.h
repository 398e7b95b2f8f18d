#pragma once

#include "common/choicelist.h"
#include "editor/editortabs.h"

namespace kiln {

/// What the editor in front says of a name under the pointer, and of the call that is being typed.
class Hints : public Overlay {
public:
    Hints(QWidget& window, Workbench& bench, EditorTabs& tabs);

    /// Of the name at the caret, or else of the call around it.
    void explain();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Subject : std::uint8_t { None, Call, Name };

    void follow();
    void helpWithCall();
    void describeName(long position, bool orCall);
    void present(const QString& codeHtml, const std::string& explanation, long position);
    void dismiss();

    Workbench& m_bench;
    EditorTabs& m_tabs;
    QPointer<CodeEditor> m_editor;
    QLabel* m_code = new QLabel;
    Label* m_explanation = new Label({}, &Colors::dim);
    Subject m_subject = Subject::None;
    /// The start of the name, or the caret in the call.
    long m_position = 0;
    Assistant m_assistant;
};

} // namespace kiln
