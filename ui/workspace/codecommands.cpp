#include "workspace/codecommands.h"

#include "common/quickpick.h"
#include "data/text.h"
#include "workflow/tools.h"

#include <QMouseEvent>

namespace kiln {
namespace {

QString placeInWords(const Location& place) {
    return QString("%1:%2")
        .arg(toQString(std::filesystem::path(place.file).filename()))
        .arg(place.line);
}

} // namespace

CodeCommands::CodeCommands(Workbench& bench, EditorTabs& tabs, FileCommands& files)
    : m_bench(bench),
      m_tabs(tabs),
      m_files(files),
      m_notice(tabs.addBanner()),
      m_fixButtons(bench, tabs, [this](const Fix& fix) { apply(fix.edits); }) {
    connect(&bench, &Workbench::revised, m_notice, &QWidget::hide);
    connect(&tabs, &EditorTabs::currentChanged, this, [this] {
        m_notice->hide();
        if (const CodeEditor* editor = m_tabs.currentSource())
            editor->viewport()->installEventFilter(this);
    });
}

template <class Question, class Done>
void CodeCommands::askAtCaret(const Question& question, const Done& done) {
    const CodeEditor* editor = m_tabs.currentSource();
    auto texts = m_bench.programOf(m_tabs.currentFile());
    m_notice->hide();
    if (editor == nullptr || !texts)
        return;
    m_assistant.ask(
        std::move(*texts),
        [question,
         place = Position{m_tabs.currentFile(), static_cast<std::size_t>(editor->caret())}](
            LanguageService& service) { return question(service, place); },
        [this, done, revision = m_bench.revision()](const auto& answer) {
            if (revision == m_bench.revision())
                done(answer);
        });
}

void CodeCommands::jumpTo(const Location& place) {
    if (const CodeEditor* editor = m_tabs.currentEditor())
        m_trail.push_back(
            {m_tabs.currentFile(), static_cast<std::uint32_t>(editor->caretLine() + 1),
             static_cast<std::uint32_t>(
                 editor->caret() -
                 editor->SendScintilla(CodeEditor::SCI_POSITIONFROMLINE, editor->caretLine()) +
                 1)});
    if (CodeEditor* editor = m_files.openText(place.file))
        editor->goTo(place.line, place.column);
}

void CodeCommands::goBack() {
    if (m_trail.empty())
        return;
    const std::size_t rest = m_trail.size() - 1;
    jumpTo(Location(m_trail.back()));
    m_trail.resize(rest);
}

void CodeCommands::goToDefinition() {
    askAtCaret(
        [](LanguageService& service, const Position& place) { return service.definition(place); },
        [this](const std::optional<Location>& found) {
            found ? jumpTo(*found)
                  : say(tr("The sources define no name that stands here. F1 explains a built-in."));
        });
}

void CodeCommands::findReferences() {
    askAtCaret(
        [](LanguageService& service, const Position& place) { return service.references(place); },
        [this](const std::vector<Occurrence>& found) {
            std::vector<QuickPick::Choice> choices;
            choices.reserve(found.size());
            for (const Occurrence& each : found)
                choices.push_back({{qs(each.line), placeInWords(each.location)},
                                   [this, place = each.location] { jumpTo(place); }});
            found.empty() ? say(tr("Put the caret on a name, to list where it is used."))
                          : QuickPick::choose(*m_tabs.window(), qs(counted(found.size(), "place")),
                                              std::move(choices));
        });
}

void CodeCommands::goToSymbol() {
    std::vector<QuickPick::Choice> choices;
    for (const OutlineEntry& entry :
         m_bench.setup() ? m_bench.setup()->analysis.outline : std::vector<OutlineEntry>())
        choices.push_back(
            {{qs(entry.name), qs(nameOf(entry.kind)) + ", " + placeInWords(entry.location)},
             [this, place = entry.location] { jumpTo(place); }});
    QuickPick::choose(*m_tabs.window(), tr("Go to a symbol"), std::move(choices));
}

void CodeCommands::rename() {
    const CodeEditor* editor = m_tabs.currentSource();
    if (editor == nullptr || !isIdentifier(editor->wordAtCaret()))
        return say(tr("Put the caret on a name, to rename it."));
    const QString old = qs(editor->wordAtCaret());
    QuickPick::ask(
        *m_tabs.window(), tr("Rename %1 everywhere").arg(old), old, [this](const QString& typed) {
            askAtCaret(
                [name = typed.toStdString()](LanguageService& service, const Position& place) {
                    return service.rename(place, name);
                },
                [this](const Result<std::vector<TextEdit>>& edits) {
                    edits ? apply(*edits) : say(sentence(edits.error()));
                });
        });
}

void CodeCommands::chooseFix() {
    const CodeEditor* editor = m_tabs.currentSource();
    std::vector<QuickPick::Choice> here;
    std::vector<QuickPick::Choice> all;
    for (const Diagnostic& problem : editor != nullptr ? m_bench.problems() : Diagnostics()) {
        for (const Fix& fix : problem.fixes) {
            all.push_back({{qs(fix.title), placeInWords(problem.location)},
                           [this, fix] { apply(fix.edits); }});
            if (problem.location.file == m_tabs.currentFile() &&
                std::cmp_equal(problem.location.line, editor->caretLine() + 1))
                here.push_back(all.back());
        }
    }
    if (here.size() == 1)
        here.front().action();
    else if (all.empty())
        say(tr("No problem has a fix."));
    else
        QuickPick::choose(*m_tabs.window(), tr("Choose a fix"), here.empty() ? all : here);
}

void CodeCommands::format() {
    if (const CodeEditor* editor = m_tabs.currentSource())
        askAtCaret(
            [text = std::string(editor->bytes())](LanguageService&, const Position& place) {
                return formattingOf(place.file, text);
            },
            [this](const Outcome<std::vector<TextEdit>>& edits) {
                edits ? apply(*edits) : say(sentence(edits.error().diagnostics.front().message));
            });
}

/// Makes all of the edits, or none.
void CodeCommands::apply(const std::vector<TextEdit>& edits) {
    std::map<std::string, std::vector<TextEdit>> byFile;
    for (const TextEdit& edit : edits)
        byFile[edit.file].push_back(edit);
    Workspace& workspace = m_bench.workspace();
    for (auto& [file, own] : byFile) {
        const bool wasOpen = workspace.find(file) != nullptr;
        const auto open = workspace.open(file);
        // Clang has read that one from disk.
        for (TextEdit& edit : own)
            edit.offset -= open && !wasOpen && (*open)->hasByteOrderMark ? byteOrderMark.size() : 0;
        if (!open || !fits(own, file, (*open)->text))
            return say(open ? tr("The text has changed since. Try again.")
                            : sentence(open.error()));
    }
    const std::filesystem::path front = m_tabs.currentFile();
    for (const auto& [file, own] : byFile)
        m_tabs.show(file)->apply(own);
    m_tabs.show(front);
}

bool CodeCommands::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* click =
        event->type() == QEvent::MouseButtonRelease ? static_cast<QMouseEvent*>(event) : nullptr;
    if (click != nullptr && click->button() == Qt::LeftButton &&
        click->modifiers() == Qt::ControlModifier &&
        click->pos().x() > m_tabs.currentEditor()->marginsWidth())
        goToDefinition();
    return false;
}

} // namespace kiln
