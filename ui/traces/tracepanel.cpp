#include "traces/tracepanel.h"

#include "data/files.h"
#include "traces/capturedialog.h"
#include "workflow/commandline.h"
#include "workflow/extraction.h"

#include <QFileDialog>
#include <QMessageBox>

namespace kiln {
namespace {

constexpr auto capturedCommandKey = "capture/command";
constexpr auto capturedFolderKey = "capture/folder";

void showTable(TextTable& view, ResultTable table) {
    view.setContents({std::move(table.rows), table.alignment});
}

} // namespace

TracePanel::TracePanel(TraceSession& session, FileCommands& files, QSettings& settings)
    : m_session(session),
      m_files(files),
      m_settings(settings),
      m_page(new Segments(
          {tr("Timeline"), tr("Summary"), tr("Findings"), tr("Comparison"), tr("Output")},
          [this] { invalidate(); })),
      m_capture(
          pushButton({}, [this] { m_session.job().empty() ? askToCapture() : m_session.stop(); })),
      m_extract(pushButton(tr("Extract…"), [this] { askToExtract(); })),
      m_save(iconButton("save", tr("Save this trace…"), [this] {
          if (const auto file =
                  m_files.askForName(tr("Save Trace"), "trace.json", tr("Chrome traces (*.json)"));
              !file.empty())
              m_session.save(file);
      })) {
    m_extract->setToolTip(tr("Make the selected launch into a project"));
    m_chart->setAccessibleName(tr("Timeline of the trace"));
    m_chart->view().setAccessibleName(tr("Calls and commands"));
    m_findings->setAccessibleName(tr("Findings in the trace"));
    m_findings->setFrameShape(QFrame::NoFrame);
    m_findings->setWordWrap(true);
    m_findings->setResizeMode(QListView::Adjust);
    m_findings->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_findings->setSpacing(2);
    m_output->setReadOnly(true);
    m_output->setAccessibleName(tr("The program's output"));
    m_output->SendScintilla(CodeEditor::SCI_SETUNDOCOLLECTION, 0);
    auto* comparing = new QWidget;
    stack(comparing,
          {row({pushButton(tr("Compare with a File…"),
                           [this] {
                               if (const auto file = chooseTrace(tr("Compare with a Trace"));
                                   !file.empty())
                                   m_session.compareWith(file);
                           }),
                m_otherName, nullptr}),
           m_comparison});
    for (QWidget* page : std::initializer_list<QWidget*>{m_chart, m_summary, m_findings, comparing,
                                                         m_output, m_nothing})
        m_pages->addWidget(page);
    auto* pages = new QWidget;
    pages->setLayout(m_pages);
    QHBoxLayout* top =
        row({m_capture, iconButton("open", tr("Open a trace…"), [this] { chooseAndOpen(); }),
             m_save, m_page, m_title, m_extract, m_chart->tools()});
    top->setStretch(top->indexOf(m_title), 1);
    stack(content(), {top, m_banner, pages});

    connect(&session, &TraceSession::changed, this, &LazyPanel::invalidate);
    connect(&session, &TraceSession::finished, this, &TracePanel::report);
    connect(&session, &TraceSession::extracted, &files, &FileCommands::open);
    connect(&m_chart->view(), &TimelineView::selectionChanged, this, &LazyPanel::invalidate);
    connect(&m_chart->view(), &TimelineView::activated, this, &TracePanel::showSource);
    connect(m_summary, &QTreeView::activated, this, [this](const QModelIndex& index) {
        m_chart->find(qs(m_shown->summary.tallies.at(index.row()).title));
        turnTo(Page::Timeline);
    });
    const auto showRemark = [this](const QModelIndex& index) {
        turnTo(Page::Timeline);
        m_chart->view().zoomTo(m_remarks.at(index.row()).where);
        m_chart->view().measure(m_remarks.at(index.row()).where);
    };
    connect(m_findings, &QListView::activated, this, showRemark);
    connect(m_findings, &QListView::clicked, this, showRemark);
}

void TracePanel::turnTo(Page page) {
    m_page->button(static_cast<int>(page))->setChecked(true);
    invalidate();
}

void TracePanel::askToCapture() {
    const CaptureRequest last{
        wordsOf(m_settings.value(capturedCommandKey).toString().toStdString())
            .value_or(std::vector<std::string>()),
        toPath(m_settings.value(capturedFolderKey, m_files.startingFolder()).toString())};
    (new CaptureDialog(this, last, [this](const CaptureRequest& request) {
        m_settings.setValue(capturedCommandKey, qs(commandLineOf(request.command)));
        m_settings.setValue(capturedFolderKey, toQString(request.folder));
        m_banner->hide();
        m_session.capture(request.command, request.folder);
        turnTo(Page::Output);
    }))->open();
}

void TracePanel::askToExtract() {
    const Trace& trace = m_shown->trace;
    const std::string& kernel = selectedLaunch()->name;
    const WantedLaunch wanted{
        kernel, launchNumberOf(trace.timeline, m_chart->view().selectedEvent().value_or(0)),
        std::filesystem::path(trace.folder) / (kernel + "-launch")};
    (new CaptureDialog(this, {trace.command, trace.folder, wanted},
                       [this](const CaptureRequest& request) {
                           m_session.capture(request.command, request.folder, request.wanted);
                       }))
        ->open();
}

std::filesystem::path TracePanel::chooseTrace(const QString& title) {
    const QString name = QFileDialog::getOpenFileName(this, title, m_files.startingFolder(),
                                                      tr("Chrome traces (*.json);;All files (*)"));
    return name.isEmpty() ? std::filesystem::path() : toPath(name);
}

void TracePanel::chooseAndOpen() {
    if (const auto file = chooseTrace(tr("Open a Trace")); !file.empty())
        m_session.open(file);
}

bool TracePanel::settle() {
    return !m_session.holdsWork() ||
           QMessageBox::question(this, tr("Unsaved Trace"),
                                 tr("The Trace panel has work that is not saved. Quit without it?"),
                                 QMessageBox::Discard | QMessageBox::Cancel,
                                 QMessageBox::Cancel) == QMessageBox::Discard;
}

const Activity* TracePanel::selectedLaunch() const {
    const auto event = m_chart->view().selectedEvent();
    const Activity* what = event ? m_shown->trace.timeline.events[*event].what.get() : nullptr;
    return what != nullptr && what->program != noIndex ? what : nullptr;
}

void TracePanel::showSource() {
    const Activity* launch = selectedLaunch();
    if (launch == nullptr)
        return;
    const TracedSource source = sourceOf(m_shown->trace, *launch);
    m_files.openDrafts(source.files, source.name)->goTo(source.line, 1);
    m_chart->view().setFocus();
}

void TracePanel::report(const Diagnostics& remarks) {
    QStringList sentences;
    for (const Diagnostic& remark : remarks)
        sentences.append(sentence(remark.message));
    remarks.empty()
        ? m_banner->hide()
        : m_banner->present(std::ranges::min(remarks, {}, &Diagnostic::severity).severity,
                            sentences.join(' '));
}

void TracePanel::adopt(const std::shared_ptr<const OpenTrace>& open,
                       const std::shared_ptr<const Lanes>& lanes) {
    m_shown = open;
    m_chart->setLanes(lanes);
    showTable(*m_summary, tableOf(open->summary));
    m_remarks = remarksOn(open->summary);
    m_findings->clear();
    for (const TraceRemark& remark : m_remarks)
        m_findings->addItem(new QListWidgetItem(
            iconOf(remark.isFinding ? Severity::Warning : Severity::Note), sentence(remark.text)));
    const std::size_t findings = open->summary.findings.size();
    m_page->button(static_cast<int>(Page::Findings))
        ->setText(findings == 0 ? tr("Findings") : tr("Findings (%1)").arg(findings));
    turnTo(Page::Timeline);
}

void TracePanel::refresh() {
    showContent();
    if (const auto open = m_session.trace(); std::exchange(m_awaited, open) != open)
        m_layouts.start(
            [open] {
                return std::make_shared<const Lanes>(
                    std::shared_ptr<const Timeline>(open, &open->trace.timeline));
            },
            [this, open](const std::shared_ptr<const Lanes>& lanes) { adopt(open, lanes); });
    const std::string& job = m_session.job();
    m_capture->setText(job.empty() ? tr("Capture…") : tr("Stop"));
    m_save->setEnabled(m_shown && job.empty());
    m_extract->setEnabled(selectedLaunch() != nullptr && job.empty());
    m_title->setText(!job.empty() ? qs(job) + "…"
                     : m_shown
                         ? qs(m_shown->name + " · " + formatDuration(m_shown->summary.length) +
                              " · " + counted(m_shown->trace.timeline.events.size(), "command"))
                         : QString());
    showPage();
}

void TracePanel::showPage() {
    const auto page = static_cast<Page>(m_page->current());
    const std::string& output = m_session.output();
    const bool isBlank = page == Page::Output ? output.empty() : !m_shown;
    for (QWidget* tool : {m_chart->tools(), static_cast<QWidget*>(m_extract)})
        tool->setVisible(page == Page::Timeline && !isBlank);
    m_pages->setCurrentIndex(isBlank ? m_pages->indexOf(m_nothing) : m_page->current());
    if (isBlank && (m_shown || !m_session.job().empty())) {
        m_nothing->present(m_session.job().empty() ? tr("No output") : qs(m_session.job()) + "…",
                           page == Page::Output ? tr("What a captured program prints appears here.")
                                                : QString());
    } else if (isBlank) {
        m_nothing->present(tr("Where does an application's time go?"),
                           tr("Capture any OpenCL program as it is, or open a trace from Kiln or "
                              "the Intercept Layer."),
                           tr("Capture a Program…"), [this] { askToCapture(); });
    } else if (page == Page::Output) {
        const std::string_view shown = m_output->bytes();
        output.starts_with(shown)
            ? m_output->appendBytes(std::string_view(output).substr(shown.size()))
            : m_output->replaceBytes(output);
    } else if (page == Page::Comparison) {
        const auto& other = m_session.other();
        m_otherName->setText(other ? tr("The other is %1.").arg(qs(other->name))
                                   : tr("Or capture again, and this trace becomes the other."));
        showTable(*m_comparison,
                  other ? comparisonOf(m_shown->summary, other->summary) : ResultTable());
    }
}

} // namespace kiln
