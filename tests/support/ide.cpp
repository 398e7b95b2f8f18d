#include "support/ide.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QFileDialog>
#include <QMenuBar>
#include <QMimeData>
#include <QTreeWidget>

namespace kiln::test {
namespace {

/// Calls `answer` once a modal dialog of this type is open.
template <class Dialog>
void whenOpen(const std::function<void(Dialog&)>& answer) {
    QTimer::singleShot(10, [answer] {
        auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget());
        dialog != nullptr ? answer(*dialog) : whenOpen(answer);
    });
}

} // namespace

Ide::Ide(const std::vector<std::filesystem::path>& files, const std::filesystem::path& home)
    : m_home(home.empty() ? m_ownHome.folder() : home),
      m_settings(toQString(m_home / "settings.ini"), QSettings::IniFormat),
      m_window(m_bench, m_theme, m_settings) {
    QStringList names;
    for (const auto& file : files)
        names.append(toQString(file));
    m_window.setWindowState(Qt::WindowNoState);
    m_window.resize(1366, 768);
    m_window.start(names);
    m_window.show();
    m_window.activateWindow();
    waitFor([this] { return m_window.isActiveWindow() && m_bench.inventory() != nullptr; });
    settle();
}

void Ide::waitFor(const std::function<bool()>& condition, std::source_location place) {
    if (!QTest::qWaitFor(condition, patienceMilliseconds))
        throw std::runtime_error(std::string(place.file_name()) + ":" +
                                 std::to_string(place.line()) + " waited in vain");
}

void Ide::settle() {
    waitFor([this] { return m_bench.isSetupCurrent() || m_bench.projectFile().empty(); });
    waitFor([this] { return find<LaunchPanel>().isUpToDate(); });
    QCoreApplication::processEvents();
}

void Ide::press(const char* keys) {
    // A dialog that has closed leaves no window active where there is no window manager.
    m_window.activateWindow();
    waitFor([this] { return m_window.isActiveWindow(); });
    QTest::keySequence(m_window.focusWidget() != nullptr ? m_window.focusWidget() : &m_window,
                       QKeySequence(keys));
}

void Ide::type(const QString& text) {
    for (const QChar letter : text)
        letter == '\n' ? QTest::keyClick(m_window.focusWidget(), Qt::Key_Return)
                       : QTest::keyClicks(m_window.focusWidget(), QString(letter));
}

void Ide::click(const QString& buttonText) {
    QAbstractButton* found = nullptr;
    waitFor([&] {
        for (QAbstractButton* button : m_window.findChildren<QAbstractButton*>()) {
            if ((button->text() == buttonText || button->accessibleName() == buttonText) &&
                !button->visibleRegion().isEmpty())
                found = button;
        }
        return found != nullptr;
    });
    QTest::mouseClick(found, Qt::LeftButton);
    QCoreApplication::processEvents();
}

void Ide::drop(const std::filesystem::path& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(toQString(file))});
    QDragEnterEvent entering({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent dropping({}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(&m_window, &entering);
    QCoreApplication::sendEvent(&m_window, &dropping);
}

void Ide::choose(const QString& entry) {
    QWidget* popup = QApplication::activePopupWidget();
    QList<QAction*> actions = popup != nullptr ? popup->actions() : QList<QAction*>();
    for (const QMenu* menu : m_window.menuBar()->findChildren<QMenu*>())
        actions += menu->actions();
    for (QAction* action : actions) {
        if (action->text().remove('&') != entry)
            continue;
        action->trigger();
        if (popup != nullptr)
            popup->close();
        QCoreApplication::processEvents();
        return;
    }
    throw std::runtime_error("no menu entry " + entry.toStdString());
}

const RunReport& Ide::run() {
    press("F5");
    waitFor([this] { return !m_bench.stage(); });
    QCoreApplication::processEvents();
    return *m_bench.report();
}

void Ide::finish(const char* keys) {
    press(keys);
    waitFor([this] { return !m_bench.stage(); });
    settle();
}

void Ide::enterLesson(const QString& title) {
    press("Ctrl+6");
    auto& list = find<QTreeWidget>("Lessons");
    waitFor([&] { return list.isVisible() && list.topLevelItemCount() > 0; });
    list.setCurrentItem(list.findItems(title, Qt::MatchEndsWith | Qt::MatchRecursive).at(0));
    QTest::keyClick(&list, Qt::Key_Return);
    settle();
}

void Ide::addScene(const QString& title) {
    whenOpen<QDialog>([title](QDialog& dialog) {
        QTest::keyClicks(dialog.findChild<QLineEdit*>(), title);
        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    choose("Add Scene…");
}

void Ide::replaceInEditor(const QString& old, const QString& text) {
    editor().setFocus();
    if (!editor().findFirst(old, false, true, false, true, true, 0, 0))
        throw std::runtime_error("the editor has no " + old.toStdString());
    type(text);
}

RowWidget& Ide::field(const FieldPath& path) {
    settle();
    RowWidget* row = find<LaunchPanel>().rowAt(path);
    return row != nullptr ? *row : throw std::runtime_error("the form has no such field");
}

void Ide::setField(const FieldPath& path, const QString& text) {
    RowWidget& row = field(path);
    row.setFocus();
    if (auto* choice = row.findChild<QComboBox*>()) {
        choice->showPopup();
        choice->view()->setCurrentIndex(choice->model()->index(choice->findText(text), 0));
        QTest::keyClick(choice->view(), Qt::Key_Return);
        return;
    }
    press("Ctrl+A");
    text.isEmpty() ? press("Delete") : type(text);
}

void Ide::chooseInRowMenu(const FieldPath& path, const QString& entry) {
    field(path).findChildren<QToolButton*>().back()->click();
    choose(entry);
}

QString Ide::visibleText() {
    QCoreApplication::processEvents();
    QStringList lines;
    for (const QLabel* label : m_window.findChildren<QLabel*>()) {
        if (!label->visibleRegion().isEmpty())
            lines.append(label->text());
    }
    return lines.join('\n');
}

void Ide::answerFileDialog(const std::filesystem::path& file) {
    whenOpen<QFileDialog>([file](QFileDialog& dialog) {
        // A name that it refuses must not hang the test.
        QTimer::singleShot(std::chrono::seconds(10), &dialog, [] {
            while (QWidget* open = QApplication::activeModalWidget())
                open->close();
        });
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(toQString(file));
        QTest::keyClick(name, Qt::Key_Return);
    });
}

void Ide::answerMessageBox(QMessageBox::StandardButton button) {
    whenOpen<QMessageBox>(
        [button](QMessageBox& box) { QTest::mouseClick(box.button(button), Qt::LeftButton); });
}

} // namespace kiln::test
