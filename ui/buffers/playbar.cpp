#include "buffers/playbar.h"

namespace kiln {

PlayBar::PlayBar(std::function<void()> onFrame)
    : m_onFrame(std::move(onFrame)),
      m_button(
          iconButton("run", tr("Play the repeat"), [this] { setPlaying(!m_frames.isActive()); })) {
    m_slider->setAccessibleName(tr("Round"));
    m_slider->setFixedWidth(160);
    setLayout(row({m_button, m_slider, m_label}, {}));
    m_frames.setInterval(std::chrono::milliseconds(50));
    connect(m_slider, &QSlider::valueChanged, this, &PlayBar::seek);
    connect(&m_frames, &QTimer::timeout, this, [this] {
        if (isAtEnd())
            setPlaying(false);
        else if (!m_seeking)
            m_slider->setValue(m_slider->value() + 1);
    });
}

void PlayBar::setReport(std::shared_ptr<const RunReport> report) {
    if (report == m_report)
        return;
    m_report = std::move(report);
    setPlaying(false);
    // While the passes are timed, the worker is not free to go back.
    const Command* repeat =
        m_report && m_report->warmPass ? m_report->setup->plan.firstLoop() : nullptr;
    std::uint64_t rounds = repeat != nullptr ? std::get<Loop>(repeat->action).count : 0;
    for (const LoopResult& loop :
         repeat != nullptr ? m_report->pass()->loops : std::vector<LoopResult>())
        rounds = loop.origin == repeat->origin ? loop.rounds : rounds;
    const QSignalBlocker quiet(m_slider);
    m_slider->setRange(0, static_cast<int>(rounds));
    m_slider->setValue(m_slider->maximum());
    m_label->setText(qs(counted(rounds, "round")));
    m_label->setFixedWidth(fontMetrics().horizontalAdvance(tr("Round %1 of %1").arg(rounds)) + 8);
    setVisible(rounds > 0);
}

void PlayBar::hideEvent(QHideEvent* /*event*/) {
    setPlaying(false);
}

void PlayBar::setPlaying(bool playing) {
    m_button->setIcon(icon(playing ? "pause" : "run"));
    playing ? m_frames.start() : m_frames.stop();
    if (playing && isAtEnd())
        m_slider->setValue(0);
}

void PlayBar::seek() {
    m_label->setText(tr("Round %1 of %2").arg(m_slider->value()).arg(m_slider->maximum()));
    m_seeking = true;
    m_line.ask(m_report->worker,
               SeekQuery{isAtEnd() ? std::nullopt : std::optional(m_slider->value())},
               [this](const Outcome<Done>& done) {
                   m_seeking = false;
                   done ? m_onFrame() : setPlaying(false);
               });
}

} // namespace kiln
