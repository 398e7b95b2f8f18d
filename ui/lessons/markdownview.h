#pragma once

#include "lessons/lesson.h"

#include <QTextBrowser>

namespace kiln {

/// A lesson's Markdown, as tall as it needs to be. It takes no HTML, and no picture but the
/// lesson's own. A link to `panel:TITLE` shows that panel.
class MarkdownView : public QTextBrowser {
public:
    MarkdownView(QString markdown, const LessonFiles& files,
                 const std::function<void(const QString&)>& showPanel);

protected:
    QVariant loadResource(int type, const QUrl& name) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    void typeset();
    void fitPicture(QTextCharFormat& letters) const;

    QString m_markdown;
    std::map<QString, QImage> m_pictures;
};

} // namespace kiln
