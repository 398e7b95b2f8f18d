#include "common/banner.h"

#include <QPainter>
#include <QPushButton>

namespace kiln {

Banner::Banner() : m_buttons(row({}, {})) {
    m_label->setWordWrap(true);
    QHBoxLayout* layout = row({m_label}, {36, 5, 6, 5});
    layout->setStretch(0, 1);
    layout->addLayout(m_buttons);
    layout->addWidget(iconButton("close", tr("Dismiss"), [this] { hide(); }));
    setLayout(layout);
    hide();
}

void Banner::present(Severity severity, const QString& message,
                     const std::vector<Answer>& answers) {
    m_severity = severity;
    m_label->setText(message);
    while (const QLayoutItem* item = m_buttons->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    for (const Answer& answer : answers) {
        auto* button = new QPushButton(answer.text);
        connect(button, &QPushButton::clicked, this, [this, action = answer.action] {
            hide();
            action();
        });
        m_buttons->addWidget(button);
    }
    show();
    update();
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), blend(colors().of(m_severity), colors().panel, 0.12F));
    painter.fillRect(0, height() - 1, width(), 1, colors().border);
    iconOf(m_severity).paint(&painter, QRect(11, height() / 2 - 8, 16, 16));
}

} // namespace kiln
