#pragma once

#include "common/widgets.h"
#include "workflow/background.h"
#include "workflow/run.h"

#include <QSlider>
#include <QTimer>

namespace kiln {

/// Steps the worker's buffers through the rounds of a repeat. At its right end they hold the result
/// of the whole pass. It is hidden for a run without a repeat.
class PlayBar : public QWidget {
public:
    /// `onFrame` is called whenever the buffers have changed.
    explicit PlayBar(std::function<void()> onFrame);

    void setReport(std::shared_ptr<const RunReport> report);
    [[nodiscard]] bool isAtEnd() const { return m_slider->value() == m_slider->maximum(); }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void setPlaying(bool playing);
    void seek();

    std::function<void()> m_onFrame;
    std::shared_ptr<const RunReport> m_report;
    QToolButton* m_button;
    QSlider* m_slider = new QSlider(Qt::Horizontal);
    Label* m_label = new Label({}, &Colors::dim);
    QTimer m_frames;
    bool m_seeking = false;
    QueryLine m_line;
};

} // namespace kiln
