#pragma once

#include "common/choicelist.h"
#include "editor/editortabs.h"

namespace kiln {

/// Offers names and snippets while a word is being typed in the editor in front.
class Completer : public Overlay {
    Q_OBJECT
public:
    Completer(QWidget& window, Workbench& bench, EditorTabs& tabs);

    /// As typing does, but also where nothing has been typed.
    void offer();

Q_SIGNALS:
    void shown();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void prepare();
    void noteTyping(int character);
    void request(bool asked);
    void narrow();
    void accept();
    void dismiss();
    [[nodiscard]] std::string typed() const;

    Workbench& m_bench;
    EditorTabs& m_tabs;
    QPointer<CodeEditor> m_editor;
    ChoiceList* m_list = new ChoiceList(tr("Completions"));
    Label* m_explanation = new Label({}, &Colors::dim);
    /// Where the word begins that is being completed.
    std::optional<long> m_start;
    bool m_asked = false;
    std::vector<Completion> m_all;
    std::vector<const Completion*> m_shown;
    std::vector<std::string> m_preparedFor;
    Assistant m_assistant;
};

} // namespace kiln
