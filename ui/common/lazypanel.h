#pragma once

#include "common/widgets.h"

#include <QStackedLayout>
#include <QTimer>

namespace kiln {

/// A panel that shows either its content or why it has none, and does no work while out of sight.
class LazyPanel : public Panel {
public:
    LazyPanel() : m_pages(new QStackedLayout(this)) {
        m_pages->addWidget(m_empty);
        m_pages->addWidget(m_content);
    }

    /// A dock behind another's tab counts as visible to Qt, so the dock tells its panel.
    virtual void setInSight(bool inSight) {
        m_inSight = inSight;
        refreshIfDue();
    }

    [[nodiscard]] bool isInSight() const { return m_inSight; }
    [[nodiscard]] virtual bool isUpToDate() const { return !m_outdated || !m_inSight; }

    /// Has `refresh` called soon, or when the panel next comes into sight. Each panel refreshes in
    /// an event of its own, so that input is handled in between.
    void invalidate() {
        if (!std::exchange(m_outdated, true))
            QTimer::singleShot(0, this, [this] { refreshIfDue(); });
    }

protected:
    virtual void refresh() = 0;

    [[nodiscard]] QWidget* content() const { return m_content; }
    void showContent() { m_pages->setCurrentWidget(m_content); }
    void showEmpty(const QString& title, const QString& reason, const QString& buttonText = {},
                   std::function<void()> onClick = {}) {
        m_empty->present(title, reason, buttonText, std::move(onClick));
        m_pages->setCurrentWidget(m_empty);
    }

private:
    void refreshIfDue() {
        if (m_inSight && std::exchange(m_outdated, false))
            refresh();
    }

    QStackedLayout* m_pages;
    EmptyState* m_empty = new EmptyState;
    QWidget* m_content = new QWidget;
    bool m_inSight = false;
    bool m_outdated = true;
};

} // namespace kiln
