#include "launch/launchpanel.h"

#include "workflow/document.h"

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QFileDialog>
#include <QPointer>

namespace kiln {
namespace {

/// New rows are made for this long at a time, so that a long form never holds up the window.
constexpr qint64 sliceMilliseconds = 3;

bool isSameRow(const FormRow& one, const FormRow& other) {
    return one.kind == other.kind && one.path == other.path;
}

} // namespace

LaunchPanel::LaunchPanel(Workbench& bench, SetupEditor& editor, Selection& selection)
    : m_bench(bench), m_editor(editor), m_selection(selection) {
    auto* page = new Panel;
    m_list = stack(page, {});
    m_list->setContentsMargins(0, 0, 0, 10);
    m_list->addStretch();
    m_scroll->setFrameShape(QFrame::NoFrame);
    m_scroll->setWidgetResizable(true);
    m_scroll->setFocusPolicy(Qt::NoFocus);
    m_scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_scroll->setWidget(page);
    stack(content(), {m_scroll});
    setMinimumWidth(280);

    connect(&editor, &SetupEditor::changed, this, &LazyPanel::invalidate);
    connect(&bench, &Workbench::problemsChanged, this, &LazyPanel::invalidate);
}

void LaunchPanel::refresh() {
    const auto& setup = m_bench.setup();
    if (m_bench.projectFile().empty())
        return showEmpty(tr("No kernel is open"),
                         tr("Its launch and its buffers will be set up here."));
    if (!setup)
        return showEmpty({}, {});
    if (m_editor.project() == nullptr) {
        const Diagnostic problem = setup->problems.front();
        return showEmpty(tr("The project file cannot be read"), sentence(problem.message),
                         tr("Show the Place"),
                         [this, problem] { Q_EMIT m_selection.revealRequested(problem); });
    }
    if (std::exchange(m_shownFile, m_bench.projectFile()) != m_bench.projectFile()) {
        m_unfolded.clear();
        m_scroll->ensureVisible(0, 0);
    } else if (const auto& buffers = m_editor.project()->buffers;
               buffers.size() == m_shown.buffers.size() + 1 && !m_bench.isSetupCurrent()) {
        // The user has just added it.
        m_wanted = {"buffers", buffers.back().name};
    }
    m_shown = *m_editor.project();
    m_rows = buildForm(m_shown, *setup, m_bench.problems(), m_unfolded);
    std::erase_if(m_widgets, [this](RowWidget* widget) {
        const bool gone = std::ranges::none_of(
            m_rows, [&](const FormRow& row) { return isSameRow(row, widget->row()); });
        if (gone) {
            widget->disconnect(this);
            m_list->removeWidget(widget);
            widget->hide();
            widget->deleteLater();
        }
        return gone;
    });
    m_presented = 0;
    presentRows();
    showContent();
}

void LaunchPanel::presentRows() {
    QElapsedTimer clock;
    clock.start();
    for (; m_presented < m_rows.size(); ++m_presented) {
        if (clock.elapsed() >= sliceMilliseconds)
            return QTimer::singleShot(0, this, &LaunchPanel::presentRows);
        const FormRow& row = m_rows[m_presented];
        const auto place = m_widgets.begin() + static_cast<std::ptrdiff_t>(m_presented);
        const auto found = std::find_if(place, m_widgets.end(), [&](const RowWidget* widget) {
            return isSameRow(row, widget->row());
        });
        RowWidget* widget = found != m_widgets.end() ? *found : createRow(row.kind);
        widget->present(row, m_unfolded.contains(row.more), isBeingTyped(*widget, row));
        if (found == place && found != m_widgets.end())
            continue;
        if (found != m_widgets.end())
            std::rotate(place, found, found + 1);
        else
            m_widgets.insert(place, widget);
        m_list->insertWidget(static_cast<int>(m_presented), widget);
        widget->show();
        m_orderChanged = true;
    }
    if (std::exchange(m_orderChanged, false))
        restoreTabOrder();
    if (!m_wanted.empty())
        focusOn(std::exchange(m_wanted, {}));
}

void LaunchPanel::restoreTabOrder() {
    QWidget* previous = nullptr;
    for (const RowWidget* widget : m_widgets) {
        for (QWidget* part : widget->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
            if (part->focusPolicy() == Qt::NoFocus || part->isWindow())
                continue;
            if (previous != nullptr)
                setTabOrder(previous, part);
            previous = part;
        }
    }
}

bool LaunchPanel::isBeingTyped(const RowWidget& widget, const FormRow& row) const {
    if (!widget.isTyping() || row.kind != FormRow::Kind::Text)
        return widget.isTyping();
    // "N," and "N" mean the same, and the comma must stay while the next size is typed.
    Project probe = m_shown;
    row.write(probe, widget.typed());
    return probe == m_shown;
}

std::optional<FormRow> LaunchPanel::currentRowOf(const RowWidget& widget) const {
    if (m_editor.project() == nullptr)
        return std::nullopt;
    const std::vector<FormRow> rows =
        *m_editor.project() == m_shown
            ? m_rows
            : buildForm(*m_editor.project(), *m_bench.setup(), {}, m_unfolded);
    const auto row = std::ranges::find_if(
        rows, [&](const FormRow& each) { return isSameRow(each, widget.row()); });
    return row != rows.end() ? std::optional(*row) : std::nullopt;
}

RowWidget* LaunchPanel::createRow(FormRow::Kind kind) {
    auto* widget = new RowWidget(kind);
    connect(widget, &RowWidget::edited, this, [this, widget](const QString& value) {
        if (const auto row = currentRowOf(*widget);
            row && (row->kind != FormRow::Kind::Choice || row->choices.contains(value)))
            m_editor.edit([&](Project& project) { row->write(project, value); },
                          row->kind == FormRow::Kind::Text ? row->path : FieldPath());
    });
    connect(widget, &RowWidget::actionChosen, this, [this, widget](const QString& text) {
        // Undo follows the focus, and must now mean this change.
        if (!isAncestorOf(window()->focusWidget()))
            m_scroll->setFocus();
        const FormRow row = currentRowOf(*widget).value_or(FormRow());
        if (const auto action = std::ranges::find(row.actions, text, &FormAction::text);
            action != row.actions.end())
            m_editor.edit(action->apply);
    });
    connect(widget, &RowWidget::foldToggled, this, [this, widget] {
        if (m_unfolded.erase(widget->row().more) == 0)
            m_unfolded.insert(widget->row().more);
        invalidate();
    });
    connect(widget, &RowWidget::browseRequested, this, [this, widget] { browse(widget); });
    connect(widget, &RowWidget::focused, this,
            [this, widget] { m_selection.selectField(widget->row().path); });
    return widget;
}

void LaunchPanel::browse(RowWidget* widget) {
    const QPointer<RowWidget> asking = widget;
    const std::filesystem::path folder = m_bench.projectFile().parent_path();
    const QString name = QFileDialog::getOpenFileName(
        this, tr("Choose a File"),
        QFileInfo::exists(toQString(folder)) ? toQString(folder) : QString());
    if (name.isEmpty() || !asking)
        return;
    if (widget->row().buffer.empty())
        Q_EMIT widget->edited(qs(pathInProject(toPath(name), folder)));
    else
        m_editor.fillFromFile(widget->row().buffer, toPath(name));
}

RowWidget* LaunchPanel::rowAt(const FieldPath& field) const {
    const auto found = std::ranges::find(
        m_widgets, field, [](const RowWidget* widget) { return widget->row().path; });
    return found != m_widgets.end() ? *found : nullptr;
}

std::string LaunchPanel::bufferAt(QPoint global) const {
    const auto found = std::ranges::find_if(m_widgets, [&](const RowWidget* widget) {
        return widget->visibleRegion().contains(widget->mapFromGlobal(global));
    });
    return found != m_widgets.end() ? (*found)->row().buffer : std::string();
}

void LaunchPanel::reveal(const FieldPath& field) {
    m_wanted = field;
    invalidate();
}

void LaunchPanel::focusOn(const FieldPath& field) {
    const FormRow* row = rowFor(m_rows, field);
    if (RowWidget* widget = row != nullptr ? rowAt(row->path) : nullptr) {
        // New rows have no place until the page and then the scroll area have laid them out.
        for (int level = 0; level < 2; ++level)
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
        m_scroll->ensureVisible(0, widget->geometry().center().y(), 0, m_scroll->height() / 3);
        widget->setFocus();
    }
}

void LaunchPanel::commitTyping() {
    for (RowWidget* widget : std::vector(m_widgets))
        widget->commit();
}

} // namespace kiln
