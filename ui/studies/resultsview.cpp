#include "studies/resultsview.h"

#include "common/halves.h"
#include "exchange/studycharts.h"
#include "exchange/studyfiles.h"

namespace kiln {
namespace {

/// The table has the rest, and a report has all.
constexpr qsizetype mostSentences = 2;

QStringList sentencesOf(const std::vector<std::string>& texts) {
    QStringList sentences;
    std::ranges::transform(texts, std::back_inserter(sentences), qs);
    return sentences;
}

} // namespace

QToolButton* coldCachesButton() {
    return toggleButton(QObject::tr("Cold Caches"),
                        QObject::tr("Empty the device's caches before each pass"), [] {});
}

Caches cachesOf(const QToolButton& button) {
    return button.isChecked() ? Caches::Cold : Caches::Warm;
}

ResultsView::ResultsView() {
    m_conclusions->setWordWrap(true);
    m_conclusions->setContentsMargins(10, 2, 10, 4);
    m_note->setWordWrap(true);
    m_note->setContentsMargins(10, 0, 10, 4);
    m_progress->setTextVisible(false);
    m_progress->setFixedHeight(4);
    m_progress->setAccessibleName(tr("Progress"));
    auto* words = new QWidget;
    stack(words, {m_conclusions, m_note, m_table});
    auto* page = new QWidget;
    stack(page, {m_progress, new Halves(m_chart, words, 52)});
    m_pages->addWidget(m_empty);
    m_pages->addWidget(page);

    m_choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(m_choice, &QComboBox::activated, this, &ResultsView::showChart);
    m_tools->setLayout(row({m_choice, iconButton("save", tr("Export a report, table or chart…"),
                                                 [this] {
                                                     // A copy: results may come in meanwhile.
                                                     const auto contents = m_findings.contents;
                                                     showNote(m_chart->exportAs(
                                                         "report", m_findings.filters, contents));
                                                 })},
                           {}));
}

void ResultsView::showNothing(const QString& title, const QString& reason) {
    m_shown.reset();
    m_empty->present(title, reason);
    m_pages->setCurrentWidget(m_empty);
    m_tools->hide();
}

ResultsView::Findings ResultsView::findingsOf(const Studies::Kept<Study>& kept) {
    const Study& study = *kept.value;
    ResultTable table = tableOf(study);
    Findings findings{kept.underWay ? QStringList{tr("Measuring: %1 of %2 done.")
                                                      .arg(study.results.size())
                                                      .arg(study.planned)}
                                    : sentencesOf(conclusionsOf(study)),
                      study.diagnostics,
                      chartsOf(study),
                      {std::move(table.rows), table.alignment},
                      tr("Report (*.html);;Table (*.csv);;Data (*.json);;"),
                      [kept](const std::filesystem::path& file) {
                          return exportOf(*kept.value, *kept.subject, file);
                      }};
    findings.conclusions =
        findings.conclusions.mid(0, study.kind == Study::Kind::Sizes ? 3 : mostSentences);
    if (study.status == Status::Stopped)
        findings.conclusions.prepend(tr("Stopped."));
    for (std::size_t row = 0; row < table.results.size(); ++row) {
        if (study.results[table.results[row]].status != Status::Ok)
            findings.table.inks[row] = &Colors::bad;
        else if (study.best == table.results[row])
            findings.table.inks[row] = &Colors::good;
    }
    return findings;
}

bool ResultsView::replaceShown(const std::shared_ptr<const void>& value, bool stale) {
    const bool differs = m_shown != value || m_shownStale != stale;
    m_shown = value;
    m_shownStale = stale;
    return differs;
}

void ResultsView::present(const Studies::Kept<Study>& study, bool stale) {
    if (!replaceShown(study.value, stale))
        return;
    m_progress->setVisible(study.underWay);
    m_progress->setMaximum(static_cast<int>(study.value->planned));
    m_progress->setValue(static_cast<int>(study.value->results.size()));
    ++m_preparing;
    m_background.start([study] { return findingsOf(study); },
                       [this, stale, value = study.value](const Findings& findings) {
                           --m_preparing;
                           if (m_shown == value)
                               adopt(findings, stale);
                       });
}

void ResultsView::present(const Studies::Kept<Outcome<Explanation>>& explanation, bool stale) {
    if (!replaceShown(explanation.value, stale))
        return;
    m_progress->hide();
    const Outcome<Explanation>& outcome = *explanation.value;
    if (!outcome)
        return adopt({.problems = outcome.error().diagnostics}, stale);
    TextTable::Contents table{{{"What", "Figure", "Meaning"}}, "<<<"};
    for (const auto& facts : {factsOf(*outcome), summarize(outcome->profile)}) {
        for (const DeviceFact& fact : facts)
            table.rows.push_back({fact.label, fact.value, fact.meaning});
    }
    adopt({sentencesOf(conclusionsOf(*outcome)).mid(0, mostSentences + 1),
           {},
           {rooflineOf(*outcome)},
           std::move(table),
           tr("Report (*.html);;Data (*.json);;"),
           [explanation](const std::filesystem::path& file) {
               return exportOf(**explanation.value, *explanation.subject, file);
           }},
          stale);
}

void ResultsView::adopt(const Findings& findings, bool stale) {
    QStringList problems;
    for (const Diagnostic& problem : findings.problems)
        problems.append(sentence(problem.message));
    problems = problems.mid(0, mostSentences);
    if (findings.table.rows.size() <= 1)
        return showNothing(problems.isEmpty() ? findings.conclusions.value(0)
                                              : tr("Nothing could be measured"),
                           problems.join('\n'));
    m_findings = findings;
    const QString text = findings.conclusions.join(' ');
    m_conclusions->setText(stale ? tr("Changed since. %1").arg(text) : text);
    m_conclusions->setColor(stale ? &Colors::dim : &Colors::text);
    m_conclusions->setHidden(m_conclusions->text().isEmpty());
    m_note->setText(problems.join('\n'));
    m_note->setColor(hasErrors(findings.problems) ? &Colors::bad : &Colors::dim);
    m_note->setHidden(problems.isEmpty());
    QStringList names;
    for (const Chart& chart : findings.charts)
        names.append(qs(chart.name));
    setItems(m_choice, names);
    m_choice->setVisible(names.size() > 1);
    m_table->setContents(std::move(m_findings.table));
    showChart();
    m_pages->setCurrentIndex(1);
    m_tools->show();
}

void ResultsView::showChart() {
    m_chart->setChart(m_findings.charts.empty()
                          ? std::nullopt
                          : std::optional(m_findings.charts.at(m_choice->currentIndex())));
}

} // namespace kiln
