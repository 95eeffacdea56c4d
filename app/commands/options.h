#pragma once

#include "models/report/report.h"
#include "models/systems/couchdb/comparison.h"

#include <QSize>

namespace hw::app {

/// The command line, read and checked.
struct Options {
    enum class Command : std::uint8_t { Window, Check, Diff, Timeline, Record, Report, Help, Version };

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

    static Result<Options> parse(QStringList arguments);
    static QString usage();
};

} // namespace hw::app
