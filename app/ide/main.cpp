#include "workspace/mainwindow.h"
#include "workspace/menus.h"

#include <QApplication>
#include <QCommandLineParser>

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setApplicationName("kiln");
    QApplication::setApplicationVersion(KILN_VERSION);
    QApplication::setDesktopFileName("kiln");

    QCommandLineParser parser;
    parser.setApplicationDescription("An IDE for writing and profiling OpenCL kernels.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument("FILE", "A source, a project, a lesson or a trace.", "[FILE...]");
    parser.process(application);

    QSettings settings("kiln", "kiln");
    kiln::Theme theme(kiln::savedThemeMode(settings));
    kiln::Workbench bench;
    kiln::MainWindow window(bench, theme, settings);
    window.start(parser.positionalArguments());
    window.show();
    return QApplication::exec();
}
