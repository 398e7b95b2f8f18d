#include "workspace/runbar.h"

#include "theme/style.h"
#include "workflow/verdict.h"

namespace kiln {

RunBar::RunBar(Workbench& bench, SetupEditor& editor, const RunActions& actions)
    : QToolBar(tr("Run")), m_bench(bench), m_editor(editor) {
    setObjectName("runBar");
    setMovable(false);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setIconSize({16, 16});
    toggleViewAction()->setVisible(false);
    for (const auto& [box, width] : {std::pair(m_devices, 250), std::pair(m_kernels, 150)}) {
        box->setFixedWidth(width);
        addWidget(box);
    }
    addActions({actions.run, actions.stop, actions.check, actions.debug, actions.compare,
                actions.tune, actions.live});
    widgetForAction(actions.run)->setProperty(Style::primaryProperty, true);

    m_mark->setAutoRaise(true);
    m_mark->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_mark->setFocusPolicy(Qt::NoFocus);
    m_verdict->setFont(strongFont());
    m_verdict->setAccessibleName(tr("Verdict"));
    auto* right = new QWidget;
    right->setLayout(row({nullptr, m_mark, m_verdict}, {0, 0, 10, 0}));
    right->layout()->setSpacing(0);
    right->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addWidget(right);

    connect(&bench, &Workbench::devicesChanged, this, &RunBar::showDevices);
    connect(&bench, &Workbench::stateChanged, this, &RunBar::showState);
    connect(&bench, &Workbench::reportChanged, this, &RunBar::showState);
    connect(&editor, &SetupEditor::changed, this, &RunBar::showKernels);
    connect(m_devices, &QComboBox::activated, this,
            [&bench](int index) { bench.selectDevice(static_cast<std::size_t>(index)); });
    connect(m_kernels, &QComboBox::textActivated, this,
            [this](const QString& name) { pickKernel(name.toStdString()); });
    showDevices();
    showKernels();
    showState();
}

void RunBar::showDevices() {
    const Inventory* inventory = m_bench.inventory();
    m_devices->clear();
    m_devices->setEnabled(m_bench.device() != nullptr);
    if (m_bench.device() == nullptr)
        return m_devices->addItem(icon("cpu"), inventory != nullptr ? tr("No device")
                                                                    : tr("Looking for devices…"));
    for (const Device& device : inventory->devices)
        m_devices->addItem(icon(device.type == DeviceType::Gpu ? "gpu" : "cpu"), qs(device.name));
    m_devices->setCurrentIndex(static_cast<int>(m_bench.device() - inventory->devices.data()));
}

void RunBar::showKernels() {
    QStringList launched;
    QStringList names;
    if (const Project* project = m_editor.project()) {
        forEachLaunch(project->steps, [&](const LaunchStep& launch, const FieldPath&) {
            launched.append(qs(launch.kernel));
        });
        for (const Kernel& kernel : m_bench.setup()->analysis.kernels)
            names.append(qs(kernel.name));
    }
    const bool choosable = launched.size() == 1 && names.contains(launched.front());
    setItems(m_kernels,
             choosable ? names
                       : QStringList{launched.size() > 1 ? qs(counted(launched.size(), "launch"))
                                                         : tr("No kernel")});
    for (int index = 0; index < m_kernels->count(); ++index)
        m_kernels->setItemIcon(index, icon("kernel"));
    m_kernels->setEnabled(choosable);
    if (choosable)
        m_kernels->setCurrentText(launched.front());
}

void RunBar::pickKernel(const std::string& name) {
    const OpenFile* file = m_bench.workspace().find(m_bench.projectFile());
    if (file == nullptr || file->text.empty())
        m_bench.selectKernel(name);
    else
        m_editor.edit([&](Project& project) { std::ignore = chooseKernel(project, name); });
}

void RunBar::present(const QString& text, const char* mark, QColor Colors::* color,
                     const QString& tip) {
    m_verdict->setText(text);
    m_verdict->setColor(color);
    m_verdict->setToolTip(plainTip(tip));
    m_mark->setVisible(mark != nullptr);
    if (mark != nullptr)
        m_mark->setIcon(icon(mark, color));
}

void RunBar::showState() {
    const auto& report = m_bench.report();
    const auto stage = m_bench.stage();
    if (stage &&
        !(report && (stage == Stage::Timing || (stage == Stage::Checking && report->provisional))))
        present(sentence(describe(*stage)) + "…", "busy", &Colors::dim);
    else if (const CheckReport* check = m_bench.latestCheck())
        showCheck(*check);
    else if (report)
        showReport(*report);
    else
        present(m_bench.projectFile().empty() ? QString() : tr("Press F5 to run"), nullptr,
                &Colors::dim);
}

void RunBar::showReport(const RunReport& report) {
    QString text = qs(headline(report));
    if (m_bench.stage())
        text += report.provisional ? tr(" · checking…") : tr(" · timing…");
    const bool fine = report.status == Status::Ok;
    const bool neutral = report.status == Status::Stopped || (fine && !report.verified());
    const bool stale = m_bench.isReportStale();
    present(stale ? text + tr(" · changed since") : text,
            neutral ? "note"
            : fine  ? "correct"
                    : "error",
            stale     ? &Colors::dim
            : neutral ? &Colors::text
            : fine    ? &Colors::good
                      : &Colors::bad,
            fine && !report.provisional && !report.verified()
                ? tr("Nothing is expected of the result, so it is not called correct. Add an "
                     "expectation under Launch.")
                : QString());
}

void RunBar::showCheck(const CheckReport& report) {
    const bool stale = m_bench.currentCheck() == nullptr;
    const bool failed = report.status != Status::Ok;
    present(qs(headline(report)) + (stale ? tr(" · changed since") : QString()),
            report.isClean() ? "correct"
            : failed         ? "error"
                             : "warning",
            stale              ? &Colors::dim
            : report.isClean() ? &Colors::good
            : failed           ? &Colors::bad
                               : &Colors::warning,
            report.checked && !report.checked->counts.empty()
                ? tr("In one pass: %1").arg(qs(describe(report.checked->total())))
                : QString());
}

} // namespace kiln
