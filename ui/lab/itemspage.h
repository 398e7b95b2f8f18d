#pragma once

#include "common/widgets.h"
#include "lab/rangeview.h"
#include "lab/touchview.h"

#include <QVariantAnimation>

namespace kiln {

/// The NDRange, the ids of the work-item under the mouse, and the elements that it touches.
class ItemsPage : public QWidget {
public:
    explicit ItemsPage(Inspector& inspector);

    /// For the panel's row of controls.
    [[nodiscard]] QWidget* tools() const { return m_tools; }
    /// The inspector has a launch.
    void refresh();

private:
    void play();

    Inspector& m_inspector;
    RangeView* m_range;
    TouchView* m_touches = new TouchView;
    QWidget* m_tools = new QWidget;
    QToolButton* m_play;
    Label* m_ids = new Label;
    Label* m_totals = new Label({}, &Colors::dim);
    QVariantAnimation m_playing;
};

} // namespace kiln
