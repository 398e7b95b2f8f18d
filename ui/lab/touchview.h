#pragma once

#include "workflow/inspector.h"

#include <QWidget>

namespace kiln {

/// Buffers and local arrays side by side, lit where a work-item reads and writes, and faintly where
/// its group does.
class TouchView : public QWidget {
public:
    TouchView();
    void present(std::vector<TouchedArray> arrays);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<TouchedArray> m_arrays;
};

} // namespace kiln
