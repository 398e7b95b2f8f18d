#include "studies/comparepanel.h"

#include "workflow/recordings.h"

namespace kiln {
namespace {

QPushButton* menuButton(const QString& text, const std::function<void(TickMenu&)>& fill) {
    auto* button = new QPushButton(text);
    button->setMenu(new TickMenu(*button, fill));
    return button;
}

} // namespace

ComparePanel::ComparePanel(Workbench& bench, Studies& studies)
    : m_bench(bench), m_studies(studies) {
    m_range->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_sizes->setAccessibleName(tr("Sizes"));
    m_sizes->setToolTip(tr("A list such as 100, 300, 1000, or 64..1024 for each doubling"));
    m_sizes->setMaximumWidth(130);
    m_sizes->hide();
    stack(content(), {row({pushButton(tr("Start Comparing"), [this] { start(); }),
                           menuButton(tr("Devices"), [this](TickMenu& menu) { fillDevices(menu); }),
                           menuButton(tr("Kernels"), [this](TickMenu& menu) { fillKernels(menu); }),
                           m_range, m_sizes, m_cold, nullptr, m_results->tools()}),
                      m_results});
    connect(m_range, &QComboBox::currentIndexChanged, this, &ComparePanel::suggestSizes);
    connect(m_sizes, &QLineEdit::returnPressed, this, &ComparePanel::start);
    connect(&studies, &Studies::changed, this, &LazyPanel::invalidate);
    for (const auto signal : {&Workbench::setupChanged, &Workbench::stateChanged})
        connect(&bench, signal, this, &ComparePanel::turnToWanted, Qt::QueuedConnection);
    connect(&bench, &Workbench::stopRequested, this, [this] { m_wanted.reset(); });
}

bool ComparePanel::takesPart(const Device& device) const {
    const auto choice = m_devices.find(device.name);
    return choice != m_devices.end() ? choice->second : !device.isSimulator();
}

std::vector<std::string> ComparePanel::chosenKernels() const {
    std::vector<std::string> names;
    for (const Kernel& kernel : m_bench.setup()->analysis.kernels) {
        if (m_kernels.contains(kernel.name))
            names.push_back(kernel.name);
    }
    return names;
}

void ComparePanel::fillDevices(TickMenu& menu) {
    if (m_bench.inventory() == nullptr)
        return;
    for (const Device& device : m_bench.inventory()->devices) {
        const bool selected = &device == m_bench.device();
        menu.addTick(
                qs(device.name), [=, this] { return selected || takesPart(device); },
                [this, name = device.name](bool on) { m_devices[name] = on; })
            ->setEnabled(!selected);
    }
    menu.addSeparator();
    menu.addTick(
        tr("Those Recorded Elsewhere"), [this] { return m_showsRecorded; },
        [this](bool on) { m_showsRecorded = on; });
    const auto study = m_studies.results().comparison.value;
    menu.addAction(tr("Keep These Results as Recorded"),
                   [this, study] {
                       const auto file = keepAsRecorded(*m_bench.setup(), study->results);
                       m_results->showNote(file ? tr("Kept in %1").arg(toQString(*file))
                                                : sentence(file.error()));
                   })
        ->setEnabled(study && m_bench.setup());
}

void ComparePanel::fillKernels(TickMenu& menu) {
    if (!m_bench.setup())
        return;
    menu.addTick(
        tr("The Project and Its Variants"), [this] { return chosenKernels().empty(); },
        [this](bool) { m_kernels.clear(); });
    menu.addSeparator();
    for (const Kernel& kernel : m_bench.setup()->analysis.kernels)
        menu.addTick(
            qs(kernel.name), [this, name = kernel.name] { return m_kernels.contains(name); },
            [this, name = kernel.name](bool on) {
                m_kernels.erase(name);
                if (!on)
                    return;
                // The first one ticked is most likely a rival to the one that runs now.
                if (chosenKernels().empty())
                    forEachLaunch(m_bench.setup()->project.steps,
                                  [this](const LaunchStep& launch, const FieldPath&) {
                                      m_kernels.insert(launch.kernel);
                                  });
                m_kernels.insert(name);
            });
}

void ComparePanel::showRanges() {
    m_parameters.clear();
    QStringList ranges{tr("At one size")};
    for (const Parameter& parameter : m_bench.setup()->project.parameters) {
        m_parameters.push_back(parameter.name);
        ranges.append(tr("Over %1").arg(qs(parameter.name)));
    }
    ranges.append(tr("Over CPU cores"));
    setItems(m_range, ranges);
}

void ComparePanel::suggestSizes() {
    const int index = m_range->currentIndex() - 1;
    m_sizes->setVisible(index >= 0 && index < std::ssize(m_parameters));
    if (m_sizes->isHidden() || !m_bench.setup()->parameters.contains(m_parameters[index]))
        return;
    const auto present = static_cast<qint64>(
        std::clamp(toDouble(m_bench.setup()->parameters.at(m_parameters[index])), 1.0, 1e15));
    m_sizes->setText(QString("%1..%2").arg(std::max<qint64>(1, present / 16)).arg(present * 2));
}

void ComparePanel::start() {
    if (!m_bench.setup() || m_bench.inventory() == nullptr)
        return;
    showRanges();
    CompareRequest request{.kernels = chosenKernels(),
                           .byCores = m_range->currentIndex() == m_range->count() - 1,
                           .caches = cachesOf(*m_cold),
                           .showsRecorded = m_showsRecorded};
    if (!m_sizes->isHidden()) {
        const auto sizes = parseSizes(m_sizes->text().toStdString());
        if (!sizes)
            return m_results->showNothing(tr("These are not sizes"), sentence(sizes.error()));
        request.sizes = {m_parameters.at(m_range->currentIndex() - 1), *sizes};
    }
    std::ranges::copy_if(
        m_bench.inventory()->devices, std::back_inserter(request.devices),
        [&](const Device& device) { return !request.byCores && takesPart(device); });
    m_started = view();
    m_studies.compare(request);
}

CompareView ComparePanel::view() const {
    CompareView now{.kernels = m_bench.setup() ? chosenKernels() : std::vector<std::string>(),
                    .byCores = m_range->currentIndex() > std::ssize(m_parameters)};
    if (!m_sizes->isHidden())
        std::tie(now.parameter, now.sizes) =
            std::pair(m_parameters.at(m_range->currentIndex() - 1), m_sizes->text().toStdString());
    return now;
}

void ComparePanel::restore(const CompareView& wanted) {
    m_wanted = wanted;
    turnToWanted();
}

void ComparePanel::turnToWanted() {
    if (!m_wanted || !m_bench.isSetupCurrent() || m_bench.inventory() == nullptr || m_bench.stage())
        return;
    const CompareView wanted = *std::exchange(m_wanted, {});
    showRanges();
    m_kernels = {wanted.kernels.begin(), wanted.kernels.end()};
    const auto parameter = std::ranges::find(m_parameters, wanted.parameter);
    m_range->setCurrentIndex(wanted.byCores ? m_range->count() - 1
                             : parameter != m_parameters.end()
                                 ? static_cast<int>(parameter - m_parameters.begin()) + 1
                                 : 0);
    m_sizes->setText(qs(wanted.sizes));
    if (const auto& kept = m_studies.results().comparison;
        !kept.value || m_studies.isStale(kept) || m_started != view())
        start();
}

/// In a presentation's large type there is no room for it.
void ComparePanel::resizeEvent(QResizeEvent* /*event*/) {
    m_cold->setVisible(typeScale() <= 1);
}

void ComparePanel::refresh() {
    if (!m_bench.setup())
        return showEmpty(tr("Nothing to compare"), tr("Open a kernel first."));
    showContent();
    showRanges();
    if (const auto& kept = m_studies.results().comparison; kept.value)
        m_results->present(kept, m_studies.isStale(kept));
    else if (kept.underWay)
        m_results->showNothing(tr("Comparing…"), {});
    else
        m_results->showNothing(
            tr("Which is faster, and from what size on?"),
            tr("Devices, kernels and variants take turns, and every result is verified."));
}

} // namespace kiln
