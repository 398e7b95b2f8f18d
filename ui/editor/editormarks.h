#pragma once

#include "check/checker.h"
#include "check/debugger.h"
#include "editor/codeeditor.h"

namespace kiln {

/// What the checker and the debugger add to an editor: breakpoints and counts in its margin, the
/// present line, and values after the lines' ends. It lies over the text, and takes no input.
class EditorMarks : public QWidget {
public:
    /// The editor's own, made when first asked for.
    [[nodiscard]] static EditorMarks& of(CodeEditor& editor);

    /// Lines count from 1. Breakpoints move with their lines.
    [[nodiscard]] std::map<std::uint32_t, std::string> breakpoints() const;
    void setBreakpoint(std::uint32_t line, std::string condition);
    void toggleBreakpoint(std::uint32_t line);

    /// `line` is 0 if the debugger is not in this file.
    void showStep(std::uint32_t line, std::vector<check::Debugger::Remark> remarks);
    [[nodiscard]] const std::vector<check::Debugger::Remark>& remarks() const { return m_remarks; }
    void showCounts(std::map<std::uint32_t, check::Counts> counts);

protected:
    void paintEvent(QPaintEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    explicit EditorMarks(CodeEditor& editor);
    void applyTheme();
    void paintAfter(QPainter& painter, std::uint32_t line, const QString& text, const QColor& color,
                    std::map<std::uint32_t, int>& ends) const;
    [[nodiscard]] QString tipAt(QPoint position) const;

    CodeEditor& m_editor;
    /// By the handles of their markers.
    std::map<int, std::string> m_conditions;
    std::vector<check::Debugger::Remark> m_remarks;
    std::map<std::uint32_t, check::Counts> m_counts;
};

} // namespace kiln
