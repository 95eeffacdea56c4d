#include "tests/support/station.h"

#include "models/alerts/dispatcher.h"
#include "models/text/json.h"

namespace hw::test {

Station::Station(const QString& file, std::optional<Instant> start, DiskTolerance tolerance,
                 const std::function<void(Rig&)>& prepare)
    : Rig(!start, {.tolerance = tolerance}) {
    if (start)
        clock.hold(*start);
    const auto loaded = Workspace::load(file);
    if (!loaded)
        qFatal("%s", qPrintable(loaded.error().message));
    if (prepare)
        prepare(*this);
    workspace.open(*loaded);
    std::ignore = assembly.waitUntilOpen();
}

void Station::step(Duration by) {
    round(by);
    tick();
    assembly.waitFor(service().alertsSent(false));
}

bool Station::alerts() {
    const bool started =
        app::resultOf(service().engineThread().ask<bool>([this] { return service().alerts().started(); }));
    catchUp();
    return started;
}

void Station::flush() {
    catchUp();
    service().history().flush();
    assembly.settle();
}

QString Station::notice(Notices::Topic topic) {
    const Notices::Notice notice = feed().notices().standing().value(topic);
    return (notice.headline + ' ' + notice.detail).trimmed();
}

QByteArray workspaceOf(const QJsonArray& sources, QJsonObject settings) {
    settings["sources"] = sources;
    return compactJson(settings);
}

} // namespace hw::test
