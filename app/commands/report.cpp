#include "models/report/report.h"

#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"

#include <QJsonDocument>

namespace hw::app {

int runReport(const Options& options) {
    Assembly assembly({.incidentFile = options.file});
    if (const Result<void> opened = assembly.openIncident(options.at); !opened)
        return failWith(opened.error().message);
    Feed& feed = assembly.feed();
    const Story story =
        Story::of(assembly.board(), assembly.replay().reach().from, feed.about().name, feed.about().simulated);
    const QByteArray report = resultOf(writeReport(story, options.format, feed));
    if (options.format == ReportFormat::Json)
        print(QJsonDocument::fromJson(report).object());
    else
        print(QString::fromUtf8(report));
    for (const Notices::Notice& notice : feed.notices().standing())
        warn(notice.headline + ". " + notice.detail);
    return 0;
}

} // namespace hw::app
