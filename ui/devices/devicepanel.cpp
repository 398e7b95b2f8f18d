#include "devices/devicepanel.h"

#include "data/text.h"

#include <QHeaderView>

namespace kiln {
namespace {

Label* paragraph(const QString& text, const QFont& font, QColor Colors::* color = &Colors::text) {
    auto* label = new Label(text, color);
    label->setFont(font);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    return label;
}

} // namespace

DevicePanel::DevicePanel(Workbench& bench)
    : m_bench(bench),
      m_page(new Segments({tr("Summary"), tr("All Properties")}, [this] { invalidate(); })) {
    m_search->setPlaceholderText(tr("Search names and values"));
    m_search->setAccessibleName(tr("Search properties"));
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon("search", &Colors::dim), QLineEdit::LeadingPosition);
    m_searchRow->setLayout(row({m_search}));
    m_other->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_summary->setFrameShape(QFrame::NoFrame);
    m_summary->setWidgetResizable(true);
    m_properties->setFrameShape(QFrame::NoFrame);
    m_properties->setAccessibleName(tr("Device properties"));
    m_properties->setIndentation(12);
    m_properties->setUniformRowHeights(true);
    m_properties->header()->setSectionResizeMode(QHeaderView::Stretch);
    QVBoxLayout* layout = stack(
        content(), {row({m_page, nullptr,
                         iconButton("rescan", tr("Rescan devices"), [&bench] { bench.rescan(); })},
                        {8, 8, 8, 2}),
                    row({m_other}), m_searchRow, m_summary, m_properties});
    layout->setStretchFactor(m_summary, 1);

    connect(&bench, &Workbench::devicesChanged, this, &LazyPanel::invalidate);
    connect(m_other, &QComboBox::activated, this, &LazyPanel::invalidate);
    connect(m_search, &QLineEdit::textChanged, this, &DevicePanel::filterProperties);
}

void DevicePanel::refresh() {
    const Inventory* inventory = m_bench.inventory();
    if (inventory == nullptr)
        return showEmpty(tr("Looking for devices…"), {});
    if (m_bench.device() == nullptr) {
        QStringList advice{sentence(noDeviceAdvice().message)};
        for (const Diagnostic& problem : inventory->problems)
            advice.append(sentence(problem.message));
        return showEmpty(tr("No device"), advice.join("\n\n"), tr("Rescan"),
                         [this] { m_bench.rescan(); });
    }
    std::vector<const Device*> others;
    QStringList choices{tr("Compare with…")};
    for (const Device& device : inventory->devices) {
        if (&device != m_bench.device()) {
            others.push_back(&device);
            choices.append(tr("Beside %1").arg(qs(device.name)));
        }
    }
    setItems(m_other, choices);
    m_other->setVisible(!others.empty());
    std::vector<const Device*> shown{m_bench.device()};
    if (m_other->currentIndex() > 0)
        shown.push_back(others.at(m_other->currentIndex() - 1));

    const bool summary = m_page->current() == 0;
    m_summary->setVisible(summary);
    m_searchRow->setVisible(!summary);
    m_properties->setVisible(!summary);
    summary ? showSummary(shown) : showProperties(shown);
    showContent();
}

void DevicePanel::showSummary(std::span<const Device* const> devices) {
    auto* page = new Panel;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(14, 8, 14, 12);
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(1);
    int line = 0;
    for (int column = 0; column < std::ssize(devices); ++column) {
        const Device& device = *devices[column];
        grid->setColumnStretch(column, 1);
        grid->addWidget(paragraph(qs(device.name), strongFont(), &Colors::accent), 0, column);
        grid->addWidget(paragraph(qs(upperCase(nameOf(device.type)) + " · " + device.platform),
                                  smallFont(), &Colors::dim),
                        1, column);
        line = 2;
        for (const DeviceFact& fact : summarize(device)) {
            grid->setRowMinimumHeight(line++, 10);
            grid->addWidget(paragraph(qs(fact.label + ": " + fact.value), strongFont()), line++,
                            column);
            grid->addWidget(paragraph(qs(fact.meaning), smallFont(), &Colors::dim), line++, column);
        }
    }
    for (const Diagnostic& problem : m_bench.inventory()->problems) {
        grid->setRowMinimumHeight(line++, 12);
        grid->addWidget(
            paragraph(sentence(problem.message), smallFont(),
                      problem.severity == Severity::Note ? &Colors::note : &Colors::warning),
            line++, 0, 1, -1);
    }
    grid->setRowStretch(line, 1);
    m_summary->setWidget(page);
}

void DevicePanel::showProperties(std::span<const Device* const> devices) {
    m_properties->clear();
    QStringList headers{tr("Property")};
    std::map<std::string, QTreeWidgetItem*> items;
    for (const Device* device : devices) {
        const auto column = static_cast<int>(headers.size());
        headers.append(devices.size() == 1 ? tr("Value") : qs(device->name));
        for (const Property& property : device->properties) {
            QTreeWidgetItem*& group = items[property.group];
            if (group == nullptr) {
                group = new QTreeWidgetItem(m_properties, {qs(property.group)});
                group->setFont(0, strongFont());
            }
            QTreeWidgetItem*& item = items[property.name];
            if (item == nullptr) {
                item = new QTreeWidgetItem(group, {qs(property.label)});
                item->setToolTip(0, qs(property.label + "\n" + property.name));
            }
            item->setText(column, qs(property.text));
            item->setToolTip(column, plainTip(qs(property.text)));
            // Differences stand out.
            for (int each = 1; each <= column && column > 1 && item->text(1) != item->text(column);
                 ++each)
                item->setFont(each, strongFont());
        }
    }
    m_properties->setColumnCount(static_cast<int>(headers.size()));
    m_properties->setHeaderLabels(headers);
    m_properties->expandAll();
    filterProperties();
}

void DevicePanel::filterProperties() {
    const QStringList words = m_search->text().split(' ', Qt::SkipEmptyParts);
    for (int index = 0; index < m_properties->topLevelItemCount(); ++index) {
        QTreeWidgetItem* group = m_properties->topLevelItem(index);
        bool any = false;
        for (int child = 0; child < group->childCount(); ++child) {
            QTreeWidgetItem* item = group->child(child);
            const QString text =
                QStringList{item->toolTip(0), item->text(1), item->text(2)}.join(' ');
            item->setHidden(!std::ranges::all_of(words, [&](const QString& word) {
                return text.contains(word, Qt::CaseInsensitive);
            }));
            any = any || !item->isHidden();
        }
        group->setHidden(!any);
    }
}

} // namespace kiln
