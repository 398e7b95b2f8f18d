#pragma once

#include <QObject>

class QDBusVariant;

namespace kiln {

/// Gives the application its look, and follows the desktop between light and dark.
class Theme : public QObject {
    Q_OBJECT
public:
    enum class Mode : std::uint8_t { System, Light, Dark };

    explicit Theme(Mode mode);

    [[nodiscard]] Mode mode() const { return m_mode; }
    void setMode(Mode mode);

private:
    Q_SLOT void noteDesktopSetting(const QString& group, const QString& key,
                                   const QDBusVariant& value);
    void askDesktop();

    Mode m_mode;
    bool m_desktopIsDark;
};

} // namespace kiln
