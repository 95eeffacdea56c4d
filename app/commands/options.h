#pragma once

#include "models/hub/http_server.h"
#include "models/hub/users.h"
#include "models/report/report.h"
#include "models/systems/couchdb/comparison.h"
#include "models/workspace/hub_access.h"

#include <QSize>

namespace hw::app {

/// The command line, read and checked.
struct Options {
    enum class Command : std::uint8_t {
        Window,
        Check,
        Doctor,
        Diff,
        Timeline,
        Record,
        Report,
        Serve,
        Token,
        Export,
        Ack,
        Silence,
        Note,
        Help,
        Version
    };

    Command command = Command::Window;
    QString workspace;
    bool demo = false;
    bool json = false;
    bool verbose = false;
    std::optional<Duration> duration; ///< --for or --after

    bool wall = false;
    QString screen;
    QString page;
    QString theme;
    QString screenshot;
    QSize size{1600, 960};

    couchdb::Comparison comparison;
    /// A file of notifications, or an incident file.
    QString file;
    QString output;
    std::optional<Instant> at;
    ReportFormat format = ReportFormat::Markdown;

    /// Where a hub listens, and the same as it was typed.
    HttpServer::Place place;
    QString listen;
    QString users;
    /// For `token`: the name, and its role. With none, its token is revoked.
    QString name;
    std::optional<hub::Access> role;

    std::optional<HubAccess> hub;
    /// This window takes the place of one that was on a hub.
    bool hasLeftHub = false;
    /// What `ack`, `silence` and `note` say.
    QString source;
    QString pipeline;
    QString rule;
    std::optional<Instant> from;
    QString text;

    static Result<Options> parse(QStringList arguments);
    static QString usage();
};

} // namespace hw::app
