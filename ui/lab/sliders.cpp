#include "lab/sliders.h"

namespace kiln {

Sliders::Sliders(Lab& lab) : m_lab(lab) {
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::NoFocus);
}

void Sliders::rebuild() {
    m_knobs = m_lab.knobs();
    m_rows.clear();
    auto* page = new kiln::Panel;
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(12, 2, 8, 4);
    layout->setSpacing(0);
    for (const Knob& knob : *m_knobs) {
        const std::size_t index = m_rows.size();
        const Row& made = m_rows.emplace_back(
            Row{new Label(qs(knob.label())), new Label, new QSlider(Qt::Horizontal)});
        made.slider->setAccessibleName(qs(knob.label()));
        made.slider->setRange(0, static_cast<int>(knob.values.size()) - 1);
        made.slider->setPageStep(1);
        made.slider->setFocusPolicy(Qt::StrongFocus);
        connect(made.slider, &QSlider::valueChanged, this,
                [this, index](int position) { m_lab.turn(index, position); });
        connect(made.slider, &QSlider::sliderPressed, this,
                [this, index] { m_lab.turn(index, m_lab.settings()[index]); });
        layout->addLayout(row({made.name, nullptr, made.value}, {0, 4, 0, 0}));
        layout->addWidget(made.slider);
    }
    if (m_rows.empty()) {
        auto* advice = new Label(tr("Add a parameter under Launch to get a slider."), &Colors::dim);
        advice->setWordWrap(true);
        layout->addWidget(advice);
    }
    layout->addStretch();
    setWidget(page);
}

void Sliders::refresh() {
    if (m_knobs != m_lab.knobs())
        rebuild();
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        const Row& own = m_rows[index];
        const Knob& knob = m_lab.knobs()[index];
        const std::size_t position = m_lab.settings()[index];
        const QSignalBlocker quiet(own.slider);
        own.slider->setValue(static_cast<int>(position));
        own.name->setColor(index == m_lab.active() ? &Colors::accent : &Colors::text);
        own.value->setText(qs(knob.textOf(position)));
        own.value->setColor(position == knob.own ? &Colors::dim : &Colors::text);
    }
}

} // namespace kiln
