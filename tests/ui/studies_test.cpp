#include "measure/studying.h"
#include "studies/comparepanel.h"
#include "studies/historypanel.h"
#include "studies/tunepanel.h"
#include "studies/whypanel.h"
#include "ui/matchers.h"

#include <QMenu>

namespace kiln::test {
namespace {

using testing::HasSubstr;

class Measuring : public testing::Test {
protected:
    std::filesystem::path project() {
        files.write(
            "k.kiln.toml",
            "sources = ['k.cl']" +
                doublingProject(
                    "ROUNDS = { value = 3000, sweep = [90000, 80000, 70000, 60000, 50000, 10] }"));
        return files.write("k.cl", doubling);
    }

    /// The panel's table as text, a line for each row, once all is done.
    template <class Shown>
    std::string tableOf() {
        auto& panel = ide.find<Shown>();
        Ide::waitFor([&] { return !ide.bench().stage() && panel.isUpToDate(); });
        const QAbstractItemModel& model = *panel.template findChild<QTreeView*>()->model();
        std::string text;
        for (int row = 0; row < model.rowCount(); ++row) {
            for (int column = 0; column < model.columnCount(); ++column)
                text += model.index(row, column).data().toString().toStdString() + " ";
            text += "\n";
        }
        return text;
    }

    void tickKernel(const QString& name) {
        QTimer::singleShot(0, [this, name] { ide.choose(name); });
        ide.click("Kernels");
    }

    Scratch files;
    Ide ide{{project()}};
};

TEST_F(Measuring, TicksSeveralKernelsInOneVisitToTheMenu) {
    ide.press("Ctrl+1");
    QStringList ticked;
    QTimer::singleShot(0, [&] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        for (QAction* action : menu->actions()) {
            if (action->text() == "adding" || action->text() == "tripling")
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
        }
        for (const QAction* action : menu->actions()) {
            if (action->isChecked() && menu->isVisible())
                ticked.append(action->text());
        }
        menu->close();
    });
    ide.click("Kernels");
    EXPECT_EQ(ticked.join(' ').toStdString(), "k adding tripling");
}

TEST_F(Measuring, ComparesKernelsOverSizesAndExportsTheResult) {
    ide.press("Ctrl+1");
    tickKernel("adding");
    tickKernel("tripling");
    ide.click("Start Comparing");
    EXPECT_THAT(tableOf<ComparePanel>(), testing::ContainsRegex("adding .*faster.*verified"));
    EXPECT_THAT(tableOf<ComparePanel>(), testing::ContainsRegex("tripling +mismatch"));

    tickKernel("tripling");
    ide.find<QComboBox>("Range").setCurrentText("Over N");
    ide.find<QLineEdit>("Sizes").setFocus();
    ide.press("Ctrl+A");
    ide.type("64, 128\n");
    EXPECT_THAT(tableOf<ComparePanel>(), testing::ContainsRegex("128 +adding"));
    for (const char* name : {"chart.png", "report.html"}) {
        Ide::answerFileDialog(files / name);
        ide.click("Export a report, table or chart…");
    }
    EXPECT_EQ(QImage(toQString(files / "chart.png")).width(), 1520);
    EXPECT_THAT(files.read("report.html"), HasSubstr("void adding"));

    for (const auto& file : {files.write("other.cl", "kernel void other() {}"), files / "k.cl"}) {
        ide.drop(file);
        ide.settle();
    }
    EXPECT_THAT(tableOf<ComparePanel>(), HasSubstr("adding"));
    EXPECT_THAT(ide.visibleText().toStdString(), testing::Not(HasSubstr("Changed since")));

    ide.replaceInEditor("2 * a[i]", "a[i] * 2");
    tableOf<ComparePanel>();
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr("Changed since"));
}

TEST_F(Measuring, StopsResumesAndAppliesASearch) {
    ide.press("Ctrl+Shift+N");
    Ide::waitFor([this] { return ide.visibleText().contains("Measuring: "); });
    ide.press("Shift+F5");
    tableOf<TunePanel>();
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr("Stopped."));
    ide.click("Resume");
    EXPECT_THAT(tableOf<TunePanel>(), testing::StartsWith("10 "));
    EXPECT_THAT(ide.visibleText().toStdString(), HasSubstr("The winner is ROUNDS = 10:"));
    ide.click("Apply the Winner");
    EXPECT_EQ(ide.run().setup->parameters.at("ROUNDS"), Number(Integer{10}));
}

TEST_F(Measuring, ExplainsTheTime) {
    ide.press("Ctrl+Shift+E");
    EXPECT_THAT(tableOf<WhyPanel>(),
                AllOf(HasSubstr("Each byte once 8 KiB"), HasSubstr("Float peak")));
}

TEST_F(Measuring, KeepsRunsToDiffPinAndRestore) {
    ide.run();
    ide.press("Ctrl+4");
    tableOf<HistoryPanel>();
    Ide::waitFor([this] { return !tableOf<HistoryPanel>().empty(); });
    ide.click("Pin as Baseline");
    ide.replaceInEditor("? rounds", "? 20 * rounds");
    ide.run();
    Ide::waitFor([this] { return tableOf<HistoryPanel>().starts_with("2 "); });
    EXPECT_THAT(tableOf<HistoryPanel>(), HasSubstr("ran, baseline"));
    ide.click("Changes");
    EXPECT_THAT(ide.find<CodeEditor>("Changes").text().toStdString(),
                testing::ContainsRegex("\n\\+.*20 \\* rounds"));
    ide.click("Compare with Baseline");
    EXPECT_THAT(tableOf<ComparePanel>(), testing::ContainsRegex("current .*slower"));

    ide.replaceInEditor("20 * rounds", "77 * rounds");
    ide.press("Ctrl+4");
    ide.find<TextTable>("Runs").setFocus();
    ide.press("End");
    ide.click("Restore");
    EXPECT_EQ(ide.editor().text().toStdString(), doubling);
    Ide::waitFor([this] { return tableOf<HistoryPanel>().starts_with("3 "); });
    ide.find<TextTable>("Runs").setFocus();
    ide.press("Home");
    ide.click("Restore");
    EXPECT_THAT(ide.editor().text().toStdString(), HasSubstr("77 * rounds"));
}

} // namespace
} // namespace kiln::test
