#include "lab/timepage.h"

#include <QMenu>

namespace kiln {

TimePage::TimePage(Workbench& bench, Lab& lab) : m_bench(bench), m_lab(lab) {
    m_second->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_second->setMinimumContentsLength(7);
    QToolButton* more = iconButton("more", tr("More about this chart"), [] {});
    auto* menu = new QMenu(more);
    menu->addAction(tr("Keep as Recorded"), this, &TimePage::record);
    menu->addAction(tr("Export…"), this, [this] {
        m_note->setText(m_chart->exportAs(
            "lab", "", [](const auto&) { return failure("its name must end in .png or .svg"); }));
    });
    connect(more, &QToolButton::clicked, menu,
            [=] { menu->popup(more->mapToGlobal(more->rect().bottomLeft())); });
    QPushButton* all = pushButton(tr("Run All"), [&lab] { lab.sweep(); });
    all->setToolTip(tr("Run every value of the slider that was moved last"));
    m_tools->setLayout(row({all, m_second, more}, {}));
    m_result->setFont(strongFont());
    m_result->setWordWrap(true);
    m_note->setFont(smallFont());
    QHBoxLayout* words = row({m_result, m_note}, {12, 0, 8, 0});
    words->setStretch(0, 1);
    stack(this, {words, m_chart});
    connect(m_second, &QComboBox::activated, this,
            [this] { m_lab.setSecondDevice(m_second->currentData().toString().toStdString()); });
}

void TimePage::showDevices() {
    QStringList names{""};
    for (const Device& device : m_bench.inventory()->devices) {
        if (&device != m_bench.device() && !device.isSimulator())
            names.append(qs(device.name));
    }
    QStringList items{tr("One device")};
    for (const QString& name : names.mid(1))
        items.append(tr("And %1").arg(name));
    setItems(m_second, items);
    for (int index = 0; index < names.size(); ++index)
        m_second->setItemData(index, names[index]);
    m_second->setVisible(names.size() > 1);
}

void TimePage::record() {
    const auto file = m_lab.keepAsRecorded();
    m_note->setText(file ? tr("Kept in %1").arg(toQString(file->filename()))
                         : sentence(file.error()));
}

void TimePage::refresh() {
    showDevices();
    if (m_lab.knobs().empty())
        return m_chart->setChart({});
    const std::size_t position = m_lab.settings()[m_lab.active()];
    const std::vector<LabPoint> points = m_lab.points();
    m_chart->setChart(chartOf(m_lab.knobs()[m_lab.active()], points, position));
    const auto here = std::ranges::find_if(
        points, [&](const LabPoint& point) { return point.result.position.front() == position; });
    const bool fine = here == points.end() || here->result.timing;
    m_result->setText(here != points.end() ? sentence(describe(*here))
                      : m_lab.isRunning()  ? tr("Running…")
                                           : tr("Move a slider to run the kernel"));
    m_result->setColor(fine ? &Colors::text : &Colors::bad);
    const std::vector<bool> prepared = m_lab.prepared();
    const auto ready = std::ranges::count(prepared, true);
    m_note->setText(!m_lab.notice().empty() ? sentence(m_lab.notice())
                    : ready < std::ssize(prepared)
                        ? tr("Compiled %1 of %2").arg(ready).arg(prepared.size())
                        : QString());
}

} // namespace kiln
