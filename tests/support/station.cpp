#include "tests/support/station.h"

#include "app/wiring/waiting.h"
#include "models/text/json.h"

namespace hw::test {

Station::Station(const QString& file, std::optional<Instant> start, const std::function<void(Monitor&)>& prepare)
    : Rig(!start) {
    if (start)
        clock.hold(*start);
    const auto loaded = Workspace::load(file);
    if (!loaded)
        qFatal("%s", qPrintable(loaded.error().message));
    if (prepare)
        prepare(monitor);
    std::ignore = app::openAndWait(monitor, [&] { workspace.open(*loaded); });
}

void Station::step(Duration by) {
    round(by);
    monitor.tick();
    while (workspace.alerts().sending())
        app::runFor(1ms);
}

void Station::goTo(std::optional<Instant> time) {
    monitor.replay().goTo(time);
    app::waitForArchive(monitor);
}

void Station::flush() {
    monitor.archive().tell(&Recorder::flush, &monitor, [] {});
    app::waitForArchive(monitor);
}

QString Station::notice(Notices::Topic topic) {
    const Notices::Notice notice = monitor.notices().standing().value(topic);
    return (notice.headline + ' ' + notice.detail).trimmed();
}

QByteArray workspaceOf(const QJsonArray& sources, QJsonObject settings) {
    settings["sources"] = sources;
    return compactJson(settings);
}

} // namespace hw::test
