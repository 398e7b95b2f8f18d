#pragma once

#include "workflow/placement.h"

#include <QWidget>

namespace kiln {

/// A device's compute units and its four address spaces, with what a kernel keeps in each.
class DeviceDiagram : public QWidget {
public:
    DeviceDiagram();
    void present(const Device& device, const LaunchShape& shape,
                 const std::vector<Resident>& residents);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Space {
        QString title;
        QString size;
        QStringList residents;
    };

    static void paintSpace(QPainter& painter, const QRectF& room, const Space& space,
                           const QColor& color);
    void paintUnits(QPainter& painter, const QRectF& room) const;

    /// By `AddressSpace`.
    std::array<Space, 4> m_spaces;
    std::uint64_t m_units = 0;
    QString m_unitsTitle;
    QString m_groupTitle;
};

} // namespace kiln
