#include "workspace/notices.h"

namespace kiln {
namespace {

void noticeDevices(Banner& banner, Workbench& bench) {
    if (bench.device() != nullptr)
        return banner.hide();
    banner.present(Severity::Warning, sentence(noDeviceAdvice().message),
                   {{QObject::tr("Rescan"), [&bench] { bench.rescan(); }}});
}

void offerMacros(Banner& banner, const Workbench& bench, SetupEditor& editor) {
    const auto& setup = bench.setup();
    if (!setup || setup->offers.empty())
        return banner.hide();
    QStringList definitions;
    for (const MacroOffer& offer : setup->offers)
        definitions.append(qs(offer.name + "=" + offer.value));
    const auto define = [&editor, offers = setup->offers, guessed = setup->projectText.empty()] {
        editor.edit([&](Project& project) {
            // A guess made from a source that does not compile is not worth keeping.
            if (guessed)
                project = {.sources = project.sources};
            for (const MacroOffer& offer : offers)
                defineMacro(project, offer.name, offer.value);
        });
    };
    const QString message = QObject::tr("The source uses macros that a host would define. Define "
                                        "%1? You can change the values under Launch.")
                                .arg(definitions.join(", "));
    banner.present(Severity::Note, message, {{QObject::tr("Define"), define}});
}

} // namespace

void addNotices(EditorTabs& tabs, Workbench& bench, SetupEditor& editor, LiveMode& live) {
    Banner* standIn = tabs.addBanner();
    QObject::connect(&live, &LiveMode::noticeChanged, standIn, [standIn, &live] {
        live.notice().empty() ? standIn->hide()
                              : standIn->present(Severity::Note, sentence(live.notice()));
    });
    Banner* devices = tabs.addBanner();
    Banner* macros = tabs.addBanner();
    QObject::connect(&bench, &Workbench::devicesChanged, devices,
                     [devices, &bench] { noticeDevices(*devices, bench); });
    QObject::connect(&bench, &Workbench::setupChanged, macros,
                     [macros, &bench, &editor] { offerMacros(*macros, bench, editor); });
}

} // namespace kiln
