#pragma once

#include "common/widgets.h"
#include "workflow/lab.h"

#include <QScrollArea>
#include <QSlider>

namespace kiln {

/// A slider for each of the lab's knobs.
class Sliders : public QScrollArea {
public:
    explicit Sliders(Lab& lab);
    void refresh();

private:
    struct Row {
        Label* name;
        Label* value;
        QSlider* slider;
    };

    void rebuild();

    Lab& m_lab;
    std::optional<std::vector<Knob>> m_knobs;
    std::vector<Row> m_rows;
};

} // namespace kiln
