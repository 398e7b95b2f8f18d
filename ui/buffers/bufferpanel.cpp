#include "buffers/bufferpanel.h"

#include "buffers/bufferchart.h"
#include "buffers/heatmap.h"
#include "data/text.h"
#include "workflow/verdict.h"

#include <QFileDialog>
#include <QSplitter>

namespace kiln {
namespace {

constexpr std::array<std::string_view, 5> wayNames{"table", "line", "histogram", "heat map",
                                                   "picture"};

/// The buffer that a newcomer wants to see: a wrong one, else a checked one, else an output.
int mostTelling(const RunReport& report) {
    const Plan& plan = report.setup->plan;
    const auto interest = [&](const Buffer& buffer) {
        const auto verdict =
            verdictOn(plan, *report.pass(), static_cast<BufferId>(&buffer - plan.buffers.data()));
        return verdict ? (verdict->right ? 2 : 3) : static_cast<int>(buffer.written);
    };
    return static_cast<int>(std::ranges::max_element(plan.buffers, {}, interest) -
                            plan.buffers.begin());
}

std::optional<std::uint64_t> firstWrong(const RunReport& report, BufferId buffer) {
    const auto& expectations = report.setup->plan.expectations;
    for (std::size_t index = 0; index < expectations.size(); ++index) {
        if (const auto& first = report.pass()->comparisons[index].first;
            first && expectations[index].buffer == buffer && !expectations[index].sum)
            return first->element;
    }
    return std::nullopt;
}

} // namespace

BufferPanel::BufferPanel(Workbench& bench, DebugSession& debugging)
    : m_bench(bench), m_debugging(debugging) {
    const auto changed = [this] { invalidate(); };
    m_ways = new Segments({tr("Table"), tr("Line"), tr("Histogram"), tr("Heat Map"), tr("Picture")},
                          changed);
    m_hex = toggleButton(tr("Hex"), tr("Show the bits"), changed);
    m_previous = iconButton("up", tr("Previous wrong element"), [this] { findMismatch(true); });
    m_next = iconButton("down", tr("Next wrong element"), [this] { findMismatch(false); });
    m_playBar = new PlayBar([this] {
        ++m_frame;
        invalidate();
    });
    m_table = new BufferTable([this](const QString& text) { m_readout->setText(text); },
                              [this] { findWriter(); });
    m_writer =
        iconButton("debug", tr("Go to the work-item and line that wrote the element you clicked"),
                   [this] { findWriter(); });
    m_writer->setText(tr("Who Wrote It?"));
    m_writer->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_stack->addWidget(m_table);
    m_views[Way::Table] = {m_table, m_table};
    m_aspect->addItems({tr("After"), tr("Before"), tr("Expected"), tr("Difference")});
    m_index->setPlaceholderText(tr("Go to index"));
    m_index->setAccessibleName(tr("Go to index"));
    m_index->setToolTip(tr("An index, or one per dimension with rows first: 3, 17"));
    m_index->setFixedWidth(96);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setAccessibleName(tr("Buffers"));
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_summary->setFont(smallFont());
    m_readout->setFont(smallFont());

    auto* detail = new QWidget;
    stack(detail, {row({m_ways, m_aspect, m_component, nullptr, m_hex, m_index,
                        iconButton("save", tr("Save this buffer…"), [this] { save(); })},
                       {6, 5, 8, 2}),
                   row({m_verdict, m_previous, m_next, nullptr, m_writer}, {10, 1, 8, 1}), m_stack})
        ->addLayout(row({m_playBar, m_readout, nullptr, m_summary}, {10, 2, 10, 3}));
    auto* splitter = new QSplitter;
    splitter->addWidget(m_list);
    splitter->addWidget(detail);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({170, 800});
    stack(content(), {splitter});

    connect(&bench, &Workbench::reportChanged, this, changed);
    connect(&bench, &Workbench::stateChanged, this, changed);
    connect(m_list, &QListWidget::currentRowChanged, this, changed);
    connect(m_aspect, &QComboBox::activated, this, changed);
    connect(m_component, &QComboBox::activated, this, changed);
    connect(m_index, &QLineEdit::returnPressed, this, &BufferPanel::goToTyped);
}

BuffersView BufferPanel::view() const {
    return {m_list->currentItem() != nullptr ? m_list->currentItem()->text().toStdString() : "",
            std::string(wayNames.at(m_ways->current()))};
}

void BufferPanel::restore(const BuffersView& view) {
    if (const auto* const way = std::ranges::find(wayNames, view.way); way != wayNames.end())
        m_ways->button(static_cast<int>(way - wayNames.begin()))->setChecked(true);
    m_wanted = view.buffer;
    invalidate();
}

void BufferPanel::refresh() {
    const auto& report = m_bench.results();
    m_playBar->setReport(report);
    if (!report || report->setup->plan.buffers.empty()) {
        m_listed = report;
        return report ? showEmpty(tr("No buffers"),
                                  tr("This kernel takes none. What it prints is under Output."))
                      : showEmpty(tr("No results yet"),
                                  tr("Run the kernel to see what its buffers hold."),
                                  tr("Run (F5)"), [this] { m_bench.run(); });
    }
    showContent();
    const bool newRun = !m_listed || m_listed->firstPass != report->firstPass;
    if (std::exchange(m_listed, report) != report)
        listBuffers();
    if (newRun && (report->status == Status::Mismatch || m_list->currentRow() < 0))
        m_list->setCurrentRow(mostTelling(*report));
    const std::vector<Buffer>& buffers = report->setup->plan.buffers;
    if (const Buffer* wanted = findNamed(buffers, std::exchange(m_wanted, {})))
        m_list->setCurrentRow(static_cast<int>(wanted - buffers.data()));

    const Viewing before = m_viewing;
    m_viewing = {report,
                 {static_cast<BufferId>(m_list->currentRow())},
                 m_hex->isChecked(),
                 m_frame,
                 m_playBar->isAtEnd()};
    updateControls();
    m_viewing.series.aspect = static_cast<Aspect>(m_aspect->currentIndex());
    m_viewing.series.component = static_cast<std::uint32_t>(m_component->currentIndex());
    if (m_viewing == before && m_shownWay == way())
        return;
    m_readout->clear();
    currentView().view(m_viewing);
    const auto wrong = firstWrong(*report, m_viewing.series.buffer);
    if (wrong && way() == Way::Table && (newRun || !m_viewing.hasSameLayout(before)))
        goTo(*wrong);
}

void BufferPanel::listBuffers() {
    const Plan& plan = m_listed->setup->plan;
    const QString chosen = m_list->currentItem() != nullptr
                               ? m_list->currentItem()->data(Qt::UserRole).toString()
                               : QString();
    m_list->clear();
    for (BufferId id = 0; id < plan.buffers.size(); ++id) {
        const Buffer& buffer = plan.buffers[id];
        const auto verdict = verdictOn(plan, *m_listed->pass(), id);
        const QIcon mark = !verdict         ? icon("buffer", &Colors::dim)
                           : verdict->right ? icon("correct", &Colors::good)
                                            : icon("error", &Colors::bad);
        auto* item = new QListWidgetItem(mark, qs(buffer.name), m_list);
        item->setData(Qt::UserRole, qs(buffer.name));
        item->setToolTip(plainTip(qs(buffer.type.name + ", " + formatExtent(buffer.shape) + ", " +
                                     formatBytes(buffer.bytes()))));
        if (qs(buffer.name) == chosen)
            m_list->setCurrentItem(item);
    }
}

void BufferPanel::updateControls() {
    const RunReport& report = *m_viewing.report;
    const Buffer& buffer = m_viewing.buffer();
    const BufferId id = m_viewing.series.buffer;
    const std::vector<Component> components = buffer.type.components();
    QAbstractButton* picture = m_ways->button(static_cast<int>(Way::Picture));
    picture->setVisible(HeatMap::channelsOf(buffer) > 0);
    if (picture->isChecked() && picture->isHidden())
        m_ways->button(static_cast<int>(Way::Table))->setChecked(true);

    QStringList names;
    for (const Component& component : components)
        names.append(qs(component.name));
    setItems(m_component, names);
    m_component->setVisible(components.size() > 1 && way() != Way::Table && way() != Way::Picture);
    const bool expected = report.setup->plan.elementExpectation(id).has_value();
    const bool columnsShowAll =
        way() == Way::Table && components.size() == 1 && buffer.shape.size() == 1;
    m_aspect->setVisible((buffer.written || expected) && !columnsShowAll);
    static_cast<QListView*>(m_aspect->view())
        ->setRowHidden(static_cast<int>(Aspect::Expected), !expected);
    if (!(buffer.written || expected) ||
        (!expected && m_aspect->currentIndex() == static_cast<int>(Aspect::Expected)))
        m_aspect->setCurrentIndex(0);
    m_writer->setVisible(buffer.written && way() != Way::Line && way() != Way::Histogram);
    m_writer->setEnabled(!m_bench.areResultsStale() && m_playBar->isAtEnd());
    m_writer->setToolTip(m_writer->isEnabled()
                             ? m_writer->accessibleName()
                             : tr("This needs the last round of a run since the last edit"));
    m_hex->setVisible(way() == Way::Table);
    m_index->setVisible(way() != Way::Histogram);

    const auto verdict = verdictOn(report.setup->plan, *report.pass(), id);
    const bool current = !m_bench.areResultsStale() && m_playBar->isAtEnd();
    m_verdict->setText(
        (verdict ? sentence(verdict->text) : tr("Nothing is expected of this buffer")) +
        (m_bench.areResultsStale() ? tr(" (an earlier run)")
         : m_playBar->isAtEnd()    ? QString()
                                   : tr(" (after the last round)")));
    m_verdict->setColor(!verdict || !current ? &Colors::dim
                        : verdict->right     ? &Colors::good
                                             : &Colors::bad);
    for (QToolButton* button : {m_previous, m_next})
        button->setVisible(firstWrong(report, id).has_value());

    const auto& summaries = report.pass()->buffers[id].summaries;
    std::size_t field = 0;
    while (field + 1 < summaries.size() &&
           buffer.type.fields[field + 1].offset <= components[m_component->currentIndex()].offset)
        ++field;
    const std::string range =
        m_component->isHidden() ? describe(summaries, buffer.type)
                                : describe(summaries[field], buffer.type.fields[field].type.scalar);
    m_summary->setText(qs(buffer.type.name + " · " + formatExtent(buffer.shape) + " · " + range));
}

BufferView& BufferPanel::currentView() {
    m_shownWay = way();
    auto& [widget, view] = m_views[m_shownWay];
    const auto adopt = [&, &shown = widget, &chosen = view](auto* made) {
        shown = made;
        chosen = made;
        m_stack->addWidget(made);
    };
    const auto readout = [this](const QString& text) { m_readout->setText(text); };
    if (widget == nullptr && (way() == Way::Line || way() == Way::Histogram))
        adopt(new BufferChart(
            way() == Way::Line ? BufferChart::Mode::Line : BufferChart::Mode::Histogram, readout));
    else if (widget == nullptr)
        adopt(new HeatMap(way() == Way::Picture ? HeatMap::Mode::Picture : HeatMap::Mode::Scale,
                          readout));
    m_stack->setCurrentWidget(widget);
    return *view;
}

void BufferPanel::goTo(std::uint64_t element) {
    m_element = element;
    currentView().goTo(element);
}

void BufferPanel::goToTyped() {
    if (!m_viewing.report)
        return;
    const auto element = m_viewing.buffer().elementNamed(m_index->text().toStdString());
    if (element)
        goTo(*element);
    else
        m_readout->setText(sentence(element.error()));
}

void BufferPanel::findMismatch(bool backward) {
    const MismatchQuery query{m_viewing.series.buffer,
                              way() == Way::Table ? m_table->currentElement() : m_element,
                              backward};
    m_line.ask(m_viewing.report->worker, query,
               [this, asked = m_viewing](const Outcome<std::optional<std::uint64_t>>& found) {
                   if (const auto element = found.value_or(std::nullopt);
                       element && asked.hasSameLayout(m_viewing))
                       goTo(*element);
               });
}

void BufferPanel::findWriter() {
    if (m_writer->isHidden() || !m_writer->isEnabled())
        return;
    if (const auto element = currentView().chosenElement();
        element && *element < m_viewing.buffer().elements())
        m_debugging.show(ElementId{m_viewing.series.buffer, *element});
    else
        m_readout->setText(tr("Click an element first."));
}

void BufferPanel::save() {
    const Viewing chosen = m_viewing;
    const QString name = QFileDialog::getSaveFileName(
        this, tr("Save Buffer"), qs(chosen.buffer().name) + ".npy",
        tr("Data files (*.npy *.csv *.tsv *.txt *.bin *.raw *.png *.jpg *.jpeg)"));
    if (name.isEmpty())
        return;
    m_saving.start(
        [report = chosen.report, query = SaveQuery{chosen.series.buffer, toPath(name)}] {
            return saveBuffer(*report, query);
        },
        [this, name](const Outcome<Done>& done) {
            m_readout->setText(done || done.error().diagnostics.empty()
                                   ? tr("Saved %1").arg(name)
                                   : sentence(done.error().diagnostics.front().message));
        });
}

} // namespace kiln
