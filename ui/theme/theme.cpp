#include "theme/theme.h"

#include "theme/colors.h"
#include "theme/style.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QDBusVariant>
#include <QToolTip>

namespace kiln {
namespace {

// Qt 6.4 does not know the desktop's colour scheme, but the freedesktop settings portal does.
constexpr auto portal = "org.freedesktop.portal.Desktop";
constexpr auto portalPath = "/org/freedesktop/portal/desktop";
constexpr auto portalSettings = "org.freedesktop.portal.Settings";
constexpr auto appearance = "org.freedesktop.appearance";
constexpr auto colorScheme = "color-scheme";

} // namespace

Theme::Theme(Mode mode) : m_mode(mode), m_desktopIsDark(&colors() == &darkColors()) {
    QApplication::setStyle(new Style);
    // Where the desktop names no font of its own, Qt's is this placeholder.
    if (QApplication::font().family() == "Sans Serif") {
        QFont font({"Inter", "Sans Serif"});
        font.setPointSizeF(9.5);
        // Shaping would turn the x of 0x10 into a multiplication sign.
        font.setStyleStrategy(QFont::PreferNoShaping);
        QApplication::setFont(font);
    }
    setMode(mode);
    if (qEnvironmentVariableIsSet("DBUS_SESSION_BUS_ADDRESS"))
        askDesktop();
}

void Theme::setMode(Mode mode) {
    m_mode = mode;
    const QPalette palette =
        (mode == Mode::Dark || (mode == Mode::System && m_desktopIsDark) ? darkColors()
                                                                         : lightColors())
            .palette();
    if (palette == QApplication::palette())
        return;
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

void Theme::askDesktop() {
    QDBusConnection bus = QDBusConnection::sessionBus();
    bus.connect("", portalPath, portalSettings, "SettingChanged", this,
                SLOT(noteDesktopSetting(QString, QString, QDBusVariant)));
    QDBusMessage question =
        QDBusMessage::createMethodCall(portal, portalPath, portalSettings, "Read");
    question << appearance << colorScheme;
    connect(new QDBusPendingCallWatcher(bus.asyncCall(question), this),
            &QDBusPendingCallWatcher::finished, this, [this](QDBusPendingCallWatcher* call) {
                // `Read` wraps its answer twice.
                if (const QDBusPendingReply<QDBusVariant> reply = *call; reply.isValid())
                    noteDesktopSetting(appearance, colorScheme,
                                       reply.value().variant().value<QDBusVariant>());
                call->deleteLater();
            });
}

void Theme::noteDesktopSetting(const QString& group, const QString& key,
                               const QDBusVariant& value) {
    if (group == appearance && key == colorScheme) {
        m_desktopIsDark = value.variant().toUInt() == 1;
        setMode(m_mode);
    }
}

} // namespace kiln
