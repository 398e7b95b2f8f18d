#pragma once

#include "common/lazypanel.h"

#include <QTextBrowser>

namespace kiln {

/// OpenCL C's built-ins by family, and CUDA's terms beside OpenCL's.
class ReferencePanel : public LazyPanel {
public:
    ReferencePanel();

    void search(const QString& word);

protected:
    void refresh() override;
    void changeEvent(QEvent* event) override;

private:
    QLineEdit* m_wanted = new QLineEdit;
    QComboBox* m_family = comboBox(tr("Family"));
    QTextBrowser* m_text = new QTextBrowser;
};

} // namespace kiln
