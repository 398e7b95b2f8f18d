# The window, as a library that the IDE, the tests and the benchmarks link.
add_library(kiln_ui STATIC
    buffers/bufferchart.cpp buffers/bufferpanel.cpp buffers/buffertable.cpp buffers/heatmap.cpp
    buffers/playbar.cpp
    common/banner.cpp common/choicelist.cpp common/quickpick.cpp common/selection.h common/tickmenu.cpp
    common/widgets.cpp
    debugger/cellgrid.cpp debugger/debugcommands.cpp debugger/debugpanel.cpp
    devices/devicepanel.cpp
    editor/codeeditor.cpp editor/editormarks.cpp editor/editortabs.cpp editor/findbar.cpp
    editor/completer.cpp editor/diffdialog.cpp editor/editoredits.cpp editor/fixbuttons.cpp
    editor/generatedpanel.cpp editor/highlighting.cpp editor/hints.cpp editor/referencepanel.cpp
    lab/devicediagram.cpp lab/itemspage.cpp lab/labpanel.cpp lab/presenter.cpp lab/rangelayout.cpp
    lab/rangeview.cpp lab/sliders.cpp lab/timepage.cpp lab/touchview.cpp lab/warpspage.cpp
    lab/warpview.cpp
    launch/form.cpp launch/formarguments.cpp launch/formbuffers.cpp launch/formbuilder.cpp
    launch/formsteps.cpp launch/launchpanel.cpp launch/rowwidget.cpp launch/setupeditor.cpp
    lessons/gradedialog.cpp lessons/lessonpage.cpp lessons/lessonpanel.cpp lessons/markdownview.cpp
    studies/chartview.cpp studies/comparepanel.cpp studies/historypanel.cpp
    studies/resultsview.cpp studies/texttable.cpp studies/tunepanel.cpp studies/whypanel.cpp
    theme/colors.cpp theme/icons.cpp theme/style.cpp theme/theme.cpp
    timeline/eventtable.cpp timeline/lanes.cpp timeline/layout.cpp timeline/timelinechart.cpp
    timeline/timelinepainting.cpp timeline/timelinepanel.cpp timeline/timelineview.cpp
    traces/capturedialog.cpp traces/tracepanel.cpp
    workspace/bundled.cpp workspace/docks.cpp workspace/filecommands.cpp workspace/filespanel.cpp
    workspace/codecommands.cpp workspace/codemenu.cpp workspace/comeback.cpp workspace/portcommands.cpp
    workspace/hostcodepanel.cpp workspace/mainwindow.cpp workspace/menus.cpp workspace/notices.cpp
    workspace/outputpanel.cpp workspace/problemspanel.cpp workspace/runactions.cpp workspace/runbar.cpp)
set_target_properties(kiln_ui PROPERTIES AUTOMOC ON)
kiln_embed(kiln_ui)
target_include_directories(kiln_ui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kiln_ui
    PUBLIC kiln_workflow Qt6::Widgets Qt6::Charts Qt6::Svg QScintilla
    PRIVATE Qt6::DBus)
target_precompile_headers(kiln_ui PRIVATE
    <QAction> <QApplication> <QBoxLayout> <QComboBox> <QFileDialog> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QToolButton> <QTreeWidget> <QWheelEvent> <boost/rational.hpp> <filesystem>
    <tl/expected.hpp>)
