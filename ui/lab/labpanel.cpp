#include "lab/labpanel.h"

#include "common/halves.h"
#include "data/text.h"

namespace kiln {
namespace {

constexpr std::array<std::string_view, 4> labPageNames{"time", "work-items", "warps", "device"};

} // namespace

LabPanel::LabPanel(Workbench& bench, SetupEditor& editor, Selection& selection)
    : m_bench(bench),
      m_lab(bench),
      m_inspector(bench, m_lab),
      m_sliders(new Sliders(m_lab)),
      m_apply(pushButton(tr("Apply"),
                         [this, &editor] {
                             editor.edit([this](Project& project) {
                                 project = withSettings(project, m_lab.knobs(), m_lab.settings());
                             });
                         })),
      m_reset(pushButton(tr("Reset"), [this] { restore({view().page, view().slider}); })),
      m_choice(new Segments({tr("Time"), tr("Work-items"), tr("Warps"), tr("Device")},
                            [this] { watch(); })),
      m_time(new TimePage(bench, m_lab)),
      m_items(new ItemsPage(m_inspector)),
      m_warps(new WarpsPage(m_inspector, selection)) {
    m_apply->setToolTip(tr("Write the sliders' values into the set-up"));
    m_reset->setToolTip(tr("Go back to the set-up's values"));
    auto* views = new QWidget;
    m_views = new QStackedLayout(views);
    for (QWidget* page :
         std::initializer_list<QWidget*>{m_time, m_items, m_warps, m_diagram, m_invalid})
        m_views->addWidget(page);
    stack(m_controls, {row({m_apply, m_reset, nullptr}, {10, 4, 4, 4}), m_sliders});
    auto* right = new QWidget;
    stack(right,
          {row({m_choice, m_kernel, nullptr, m_time->tools(), m_items->tools(), m_warps->tools()}),
           views});
    content()->setLayout(row({m_controls, right}, {}));

    connect(&m_lab, &Lab::changed, this, &LazyPanel::invalidate);
    connect(&m_lab, &Lab::setupChanged, this, &LabPanel::turnToWanted, Qt::QueuedConnection);
    connect(&m_inspector, &Inspector::changed, this, &LazyPanel::invalidate);
    connect(m_kernel, &QComboBox::textActivated, this,
            [this](const QString& name) { m_inspector.chooseKernel(name.toStdString()); });
}

void LabPanel::setInSight(bool inSight) {
    LazyPanel::setInSight(inSight);
    watch();
}

/// In a tall panel, as in a presentation, the sliders stand above the view.
void LabPanel::resizeEvent(QResizeEvent* /*event*/) {
    const bool tall = isTall(*this);
    const int line = fontMetrics().height();
    static_cast<QBoxLayout*>(content()->layout())
        ->setDirection(tall ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    m_controls->setMaximumSize(tall ? QSize(QWIDGETSIZE_MAX, 8 * line)
                                    : QSize(14 * line, QWIDGETSIZE_MAX));
    m_controls->setMinimumWidth(tall ? 0 : 14 * line);
}

void LabPanel::watch() {
    m_lab.setWatched(isInSight());
    m_inspector.setWatched(isInSight() &&
                           (m_choice->current() == Items || m_choice->current() == Warps));
    invalidate();
}

LabView LabPanel::view() const {
    LabView now{std::string(labPageNames.at(m_choice->current()))};
    for (std::size_t index = 0; index < m_lab.knobs().size(); ++index) {
        const Knob& knob = m_lab.knobs()[index];
        now.slider = index == m_lab.active() ? knob.name : now.slider;
        if (m_lab.settings()[index] != knob.own)
            now.values[knob.name] = toDouble(knob.values[m_lab.settings()[index]]);
    }
    now.swept = m_lab.isSwept();
    return now;
}

void LabPanel::restore(const LabView& view) {
    m_choice
        ->button(
            static_cast<int>((std::ranges::find(labPageNames, view.page) - labPageNames.begin()) %
                             std::ssize(labPageNames)))
        ->setChecked(true);
    m_wanted = view;
    turnToWanted();
}

void LabPanel::turnToWanted() {
    if (!m_wanted || !m_lab.setup() || !m_bench.isSetupCurrent())
        return;
    const LabView wanted = *std::exchange(m_wanted, {});
    m_lab.turnAll(wanted.values, wanted.slider);
    if (wanted.swept)
        m_lab.sweep();
}

void LabPanel::refresh() {
    if (!m_bench.setup() || m_bench.device() == nullptr)
        return showEmpty(tr("Nothing to try out"), tr("Open a kernel, and choose a device."));
    if (!m_lab.hasProject())
        return showEmpty(tr("The kernel cannot run"),
                         tr("Problems says why. The lab comes back when that is mended."));
    showContent();
    m_sliders->refresh();
    for (QPushButton* button : {m_apply, m_reset})
        button->setEnabled(m_lab.settings() != ownSettings(m_lab.knobs()));
    const int page = m_choice->current();
    m_time->tools()->setVisible(page == Time);
    m_items->tools()->setVisible(page == Items);
    m_warps->tools()->setVisible(page == Warps);
    const auto& setup = m_lab.setup();
    QStringList kernels;
    for (const Launch* launch : setup ? setup->plan.steps() : std::vector<const Launch*>())
        kernels.append(qs(launch->kernel));
    kernels.removeDuplicates();
    setItems(m_kernel, kernels);
    m_kernel->setVisible(page != Time && kernels.size() > 1);
    if (page != Time && m_inspector.launch() == nullptr) {
        m_invalid->present(setup ? tr("There is no such launch") : QString(),
                           setup ? sentence(m_inspector.obstacle()) : QString());
        return m_views->setCurrentWidget(m_invalid);
    }
    m_views->setCurrentIndex(page);
    if (page == Time)
        m_time->refresh();
    else if (page == Items)
        m_items->refresh();
    else if (page == Warps)
        m_warps->refresh();
    else
        m_diagram->present(*m_bench.device(), m_inspector.launched().shape,
                           residentsOf(*setup, *m_inspector.launch()));
}

} // namespace kiln
