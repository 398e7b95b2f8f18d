#include <QApplication>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    // No display is needed, but QT_QPA_PLATFORM=xcb shows the tests at work.
    setenv("QT_QPA_PLATFORM", "offscreen", 0);
    testing::InitGoogleTest(&argc, argv);
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
