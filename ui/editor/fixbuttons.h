#pragma once

#include "editor/editortabs.h"

namespace kiln {

/// A button at the end of each line in sight that has a problem with a fix.
class FixButtons : public QObject {
public:
    FixButtons(Workbench& bench, EditorTabs& tabs, std::function<void(const Fix&)> apply);

private:
    void follow();
    void collect();
    void place();

    Workbench& m_bench;
    EditorTabs& m_tabs;
    std::function<void(const Fix&)> m_apply;
    QPointer<CodeEditor> m_editor;
    /// By line, from 0.
    std::map<int, Fix> m_fixes;
    std::map<int, QPointer<QPushButton>> m_buttons;
};

} // namespace kiln
