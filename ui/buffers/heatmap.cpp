#include "buffers/heatmap.h"

#include "common/widgets.h"

#include <QPainter>
#include <QWheelEvent>

#include <bit>
#include <cmath>

namespace kiln {
namespace {

constexpr double largestCell = 96;
constexpr int scaleWidth = 96;
/// Colouring more samples than this would hold up the window.
constexpr double mostSamples = 300000;
constexpr QRgb notANumber = 0xFF808080;

} // namespace

HeatMap::HeatMap(Mode mode, Readout readout) : m_mode(mode), m_readout(std::move(readout)) {
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setAccessibleName(mode == Mode::Scale ? tr("Heat map") : tr("Picture"));
}

std::uint32_t HeatMap::channelsOf(const Buffer& buffer) {
    const auto type = buffer.type.plain();
    if (!type || buffer.shape.size() < 2 || type->lanes > 4)
        return 0;
    return type->lanes == 1 && buffer.shape.size() == 3 && buffer.shape.back() <= 4
               ? static_cast<std::uint32_t>(buffer.shape.back())
               : type->lanes;
}

void HeatMap::view(const Viewing& viewing) {
    if (!viewing.hasSameLayout(m_viewing)) {
        m_fitted = true;
        m_marked.reset();
        m_samples.clear();
        m_image = {};
    }
    m_viewing = viewing;
    const Buffer& buffer = viewing.buffer();
    m_channels = m_mode == Mode::Picture ? channelsOf(buffer) : 1;
    const bool interleaved = m_channels > 1 && buffer.type.components().size() == 1;
    const std::uint64_t cells = buffer.elements() / (interleaved ? m_channels : 1);
    // A plain array is folded into rows.
    const std::uint64_t columns =
        buffer.shape.size() > 1
            ? buffer.shape[buffer.shape.size() - (interleaved ? 2 : 1)]
            : std::min(cells, std::bit_ceil(static_cast<std::uint64_t>(2 * std::sqrt(cells))));
    m_cells = QSizeF(static_cast<double>(columns),
                     std::ceil(static_cast<double>(cells) / static_cast<double>(columns)));
    if (m_mode == Mode::Scale) {
        m_rangeLine.ask(viewing.report->worker, EnvelopeQuery{viewing.series, 0, cells},
                        [this](const Outcome<std::vector<Range>>& range) {
                            m_range = range && !range->empty() ? range->front() : Range();
                            colorSamples();
                        });
    }
    moveTo(m_centre, m_fitted ? 0 : m_scale);
}

QRectF HeatMap::canvas() const {
    return QRectF(rect()).adjusted(8, 4, m_mode == Mode::Scale ? -scaleWidth : -8, -6);
}

double HeatMap::fittingScale() const {
    return std::clamp(
        std::min(canvas().width() / m_cells.width(), canvas().height() / m_cells.height()), 1e-12,
        largestCell);
}

void HeatMap::moveTo(QPointF centre, double scale) {
    m_scale = std::clamp(scale, fittingScale(), largestCell);
    m_fitted = m_scale == fittingScale();
    const auto within = [this](double wanted, double room, double cells) {
        const double half = std::min(room / m_scale, cells) / 2;
        return std::clamp(wanted, half, cells - half);
    };
    m_centre = {within(centre.x(), canvas().width(), m_cells.width()),
                within(centre.y(), canvas().height(), m_cells.height())};
    fetch();
    update();
}

void HeatMap::zoomBy(double factor, QPointF anchor) {
    const double scale = std::clamp(m_scale * factor, fittingScale(), largestCell);
    moveTo(cellAt(anchor) - (anchor - canvas().center()) / scale, scale);
}

void HeatMap::goTo(std::uint64_t element) {
    constexpr double legibleCell = 12;
    const auto columns = static_cast<std::uint64_t>(m_cells.width());
    const std::uint64_t cell =
        m_viewing.buffer().type.components().size() == 1 ? element / m_channels : element;
    const std::uint64_t line = cell / columns;
    m_marked = QPointF(static_cast<double>(cell % columns), static_cast<double>(line));
    moveTo(*m_marked + QPointF(0.5, 0.5), std::max(m_scale, legibleCell));
}

void HeatMap::fetch() {
    const QRectF seen =
        QRectF(cellAt(canvas().topLeft()), cellAt(canvas().bottomRight())) & QRectF({}, m_cells);
    if (!m_viewing.report || canvas().isEmpty() || seen.isEmpty())
        return;
    const double step =
        std::max({1.0, std::floor(1 / (m_scale * devicePixelRatioF())),
                  std::ceil(std::sqrt(seen.width() * seen.height() / mostSamples))});
    const QPointF corner(std::floor(seen.left() / step) * step,
                         std::floor(seen.top() / step) * step);
    const auto samplesTo = [step](double from, double to) {
        return static_cast<std::uint32_t>(std::ceil((to - from) / step));
    };
    WindowQuery query{m_viewing.series,
                      {static_cast<std::uint64_t>(m_cells.width()),
                       static_cast<std::uint64_t>(corner.x()),
                       static_cast<std::uint64_t>(corner.y()), samplesTo(corner.x(), seen.right()),
                       samplesTo(corner.y(), seen.bottom()), static_cast<std::uint64_t>(step)},
                      m_channels};
    query.series.component = m_mode == Mode::Picture ? 0 : query.series.component;
    m_sampleLine.ask(m_viewing.report->worker, query,
                     [this, window = query.window,
                      asked = m_viewing](const Outcome<std::vector<double>>& samples) {
                         if (samples && asked.hasSameLayout(m_viewing)) {
                             m_window = window;
                             m_samples = *samples;
                             colorSamples();
                         }
                     });
}

void HeatMap::colorSamples() {
    if (m_samples.empty())
        return;
    m_image = QImage(static_cast<int>(m_window.width), static_cast<int>(m_window.height),
                     QImage::Format_ARGB32);
    const std::span pixels(reinterpret_cast<QRgb*>(m_image.bits()), m_samples.size() / m_channels);
    m_mode == Mode::Picture ? colorPicture(pixels) : colorScale(pixels);
    update();
}

void HeatMap::colorScale(std::span<QRgb> pixels) {
    constexpr int levels = 256;
    const bool signedScale = m_viewing.series.aspect == Aspect::Difference;
    if (signedScale)
        m_range = {-std::max(-m_range.low, m_range.high), std::max(-m_range.low, m_range.high)};
    std::array<QRgb, levels> table{};
    for (int level = 0; level < levels; ++level)
        table.at(level) = (signedScale ? divergingColor : heatColor)(level / (levels - 1.0));
    const double spread = m_range.high - m_range.low;
    std::ranges::transform(m_samples, pixels.begin(), [&](double value) {
        const double share = spread > 0 ? (value - m_range.low) / spread : 0.5;
        return std::isnan(value) || std::isnan(share)
                   ? notANumber
                   : table[static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * (levels - 1))];
    });
}

/// Reals and masks run from 0 to 1, 16-bit images to 65535, and other integers to 255.
void HeatMap::colorPicture(std::span<QRgb> pixels) const {
    const Buffer& buffer = m_viewing.buffer();
    const Scalar scalar = buffer.type.fields.front().type.scalar;
    const Summary& summary =
        m_viewing.report->pass()->buffers[m_viewing.series.buffer].summaries.front();
    const bool mask = !summary.maximum.empty() && formatScalar(scalar, summary.maximum) == "1";
    const double gain = isReal(scalar) || mask                     ? 255
                        : buffer.image && scalar == Scalar::UShort ? 1.0 / 257
                                                                   : 1;
    const std::string order = buffer.image && m_channels == 4 ? buffer.image->format.order : "RGBA";
    // Where red, green, blue and alpha come from. A difference is shown opaque, or none would be
    // seen.
    std::array sources{order.find('R'), order.find('G'), order.find('B'), order.find('A')};
    if (m_channels < 3)
        sources = {0, 0, 0, 1};
    const bool opaque = m_channels % 2 == 1 || m_viewing.series.aspect == Aspect::Difference;
    for (std::size_t index = 0; index < pixels.size(); ++index) {
        const auto level = [&](std::size_t channel) {
            const double value =
                std::abs(m_samples[sources.at(channel) * pixels.size() + index]) * gain + 0.5;
            return std::isnan(value) ? 128 : static_cast<int>(std::min(value, 255.0));
        };
        pixels[index] = qRgba(level(0), level(1), level(2), opaque ? 255 : level(3));
    }
}

void HeatMap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_mode == Mode::Scale)
        paintScale(painter);
    const QRectF whole(positionOf({}), m_cells * m_scale);
    painter.setClipRect(canvas() & whole);
    painter.fillRect(canvas(), QBrush(colors().border, Qt::Dense4Pattern));
    const QPointF corner =
        positionOf(QPointF(static_cast<double>(m_window.left), static_cast<double>(m_window.top)));
    painter.drawImage(
        QRectF(corner, QSizeF(m_image.size()) * static_cast<double>(m_window.step) * m_scale),
        m_image);
    if (m_marked) {
        for (const auto& [color, width] : {std::pair(Qt::black, 4), std::pair(Qt::white, 2)}) {
            painter.setPen(QPen(color, width));
            painter.drawRect(QRectF(positionOf(*m_marked), QSizeF(m_scale, m_scale)));
        }
    }
}

void HeatMap::paintScale(QPainter& painter) const {
    if (m_image.isNull() || m_range.low > m_range.high)
        return;
    const QRectF bar(std::min(canvas().right(), positionOf({m_cells.width(), 0}).x()) + 12,
                     canvas().top(), 10, canvas().height());
    const auto color = m_viewing.series.aspect == Aspect::Difference ? divergingColor : heatColor;
    for (int y = 0; y < bar.height(); ++y)
        painter.fillRect(QRectF(bar.left(), bar.top() + y, bar.width(), 1),
                         QColor(color(1 - y / bar.height())));
    painter.setFont(smallFont());
    painter.setPen(colors().dim);
    const QRectF labels(bar.right() + 5, bar.top(), scaleWidth, bar.height());
    painter.drawText(labels, Qt::AlignTop, QString::number(m_range.high, 'g', 4));
    painter.drawText(labels, Qt::AlignBottom, QString::number(m_range.low + 0.0, 'g', 4));
}

std::optional<std::uint64_t> HeatMap::readOut(QPointF position) {
    const QPointF cell = cellAt(position);
    const auto step = static_cast<double>(m_window.step);
    const QPoint sample(qFloor((cell.x() - static_cast<double>(m_window.left)) / step),
                        qFloor((cell.y() - static_cast<double>(m_window.top)) / step));
    if (!m_image.valid(sample)) {
        m_readout({});
        return std::nullopt;
    }
    const Buffer& buffer = m_viewing.buffer();
    const std::uint64_t index = (m_window.top + sample.y() * m_window.step) * m_window.rowLength +
                                m_window.left + sample.x() * m_window.step;
    const std::uint64_t element = index * (buffer.type.components().size() == 1 ? m_channels : 1);
    QStringList values;
    for (std::size_t channel = 0; channel < m_channels; ++channel)
        values.append(QString::number(
            m_samples[(channel * m_window.height + sample.y()) * m_window.width + sample.x()], 'g',
            7));
    m_readout(element < buffer.elements()
                  ? qs(buffer.nameOfElement(element)) + " = " + values.join(", ")
                  : QString());
    return element < buffer.elements() ? std::optional(element) : std::nullopt;
}

void HeatMap::resizeEvent(QResizeEvent* /*event*/) {
    moveTo(m_centre, m_fitted ? 0 : m_scale);
}

void HeatMap::wheelEvent(QWheelEvent* event) {
    zoomBy(std::pow(1.3, event->angleDelta().y() / 120.0), event->position());
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    m_grabbed = cellAt(event->position());
    m_chosen = readOut(event->position());
}

void HeatMap::mouseMoveEvent(QMouseEvent* event) {
    if (event->buttons().testFlag(Qt::LeftButton))
        moveTo(m_centre + m_grabbed - cellAt(event->position()), m_scale);
    readOut(event->position());
}

void HeatMap::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    moveTo(m_centre, 0);
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    const double pace = 40 / m_scale;
    switch (event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoomBy(1.5, canvas().center());
    case Qt::Key_Minus:
        return zoomBy(1 / 1.5, canvas().center());
    case Qt::Key_0:
        return moveTo(m_centre, 0);
    case Qt::Key_Left:
    case Qt::Key_Right:
        return moveTo(m_centre + QPointF(event->key() == Qt::Key_Left ? -pace : pace, 0), m_scale);
    case Qt::Key_Up:
    case Qt::Key_Down:
        return moveTo(m_centre + QPointF(0, event->key() == Qt::Key_Up ? -pace : pace), m_scale);
    default:
        QWidget::keyPressEvent(event);
    }
}

} // namespace kiln
