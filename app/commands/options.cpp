#include "app/commands/options.h"

#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "models/workspace/unread_keys.h"

#include <QCommandLineParser>
#include <QFileInfo>
#include <QRegularExpression>

namespace hw::app {
namespace {

using Verb = Options::Command;

/// A name that ends in '=' takes a value.
QStringList ownFlagsOf(Verb command) {
    switch (command) {
    case Verb::Check: return {"workspace=", "demo", "for=", "json"};
    case Verb::Diff:
        return {"source=",  "target=",      "db=",          "target-db=", "repl-id=",
                "ca-file=", "source-file=", "target-file=", "since-seq=", "json"};
    case Verb::Timeline: return {"json"};
    case Verb::Record: return {"workspace=", "demo", "output=", "for="};
    case Verb::Report: return {"at=", "format="};
    default:
        return {
            "workspace=", "demo", "wall", "screen=", "at=", "page=", "theme=", "screenshot=", "size=", "after="};
    }
}

QStringList flagsOf(Verb command) {
    return ownFlagsOf(command) << "verbose";
}

Result<QHash<QString, QString>> readFlags(const QStringList& arguments, Verb command, QStringList& positional) {
    QCommandLineParser parser;
    QStringList names;
    for (const QString& flag : flagsOf(command)) {
        names << flag.section('=', 0, 0);
        parser.addOption({names.last(), {}, flag.endsWith('=') ? "value" : ""});
    }
    if (!parser.parse(arguments)) {
        const QString nearest = nearestWord(parser.unknownOptionNames().value(0), names);
        return invalid(excerpt(parser.errorText()) +
                       (nearest.isEmpty() ? " See highwater --help." : " Did you mean --" + nearest + '?'));
    }
    positional = parser.positionalArguments();
    QHash<QString, QString> values;
    for (const QString& name : parser.optionNames()) {
        const bool takesValue = flagsOf(command).contains(name + '=');
        values.insert(name, takesValue ? parser.value(name) : QString());
        if (takesValue && values[name].isEmpty())
            return invalid("--" + name + " needs a value");
    }
    return values;
}

Result<void> readWindowFlags(const QHash<QString, QString>& flags, Options& options) {
    options.page = flags["page"].toLower();
    options.theme = flags["theme"].toLower();
    options.screenshot = flags["screenshot"];
    options.wall = flags.contains("wall");
    options.screen = flags["screen"];
    if (!options.wall && !options.screen.isEmpty())
        return invalid("--screen goes with --wall");
    if (options.wall)
        options.size = {1920, 1080};
    if (!options.theme.isEmpty() && options.theme != "dark" && options.theme != "light")
        return invalid("--theme must be dark or light");
    if (options.screenshot.isEmpty() && (flags.contains("size") || flags.contains("after")))
        return invalid("--size and --after go with --screenshot");
    if (flags.contains("size")) {
        static const QRegularExpression form(R"(^(\d{3,4})[xX×](\d{3,4})$)");
        const auto match = form.match(flags["size"]);
        options.size = QSize(match.captured(1).toInt(), match.captured(2).toInt());
        if (options.size.width() < 320 || options.size.height() < 240)
            return invalid("--size must be like 1920x1080, and at least 320x240");
    }
    return {};
}

Result<void> readHistoryFlags(const QHash<QString, QString>& flags, Options& options) {
    static const QHash<QString, ReportFormat> formats{{"markdown", ReportFormat::Markdown},
                                                      {"md", ReportFormat::Markdown},
                                                      {"html", ReportFormat::Html},
                                                      {"json", ReportFormat::Json}};
    options.output = flags["output"];
    if (options.command == Verb::Record && options.output.isEmpty())
        return invalid("record needs --output FILE.highwater");
    if (options.command == Verb::Window && !options.file.isEmpty() &&
        (options.demo || !options.workspace.isEmpty()))
        return invalid("give an incident file, --workspace or --demo, but only one of them");
    if (flags.contains("format") && !formats.contains(flags["format"].toLower()))
        return invalid("--format must be markdown, html or json");
    options.format = formats.value(flags["format"].toLower(), options.format);
    if (!flags.contains("at"))
        return {};
    options.at =
        flags["at"].size() > 10 ? parseRfc3339(flags["at"].trimmed().toUpper().replace(' ', 'T')) : std::nullopt;
    if (!options.at)
        return invalid(
            QString("--at must be a time like 2026-12-25T14:20:05Z, not \"%1\"").arg(excerpt(flags["at"], 60)));
    return options.file.isEmpty() ? invalid("--at goes with an incident file") : Result<void>();
}

} // namespace

Result<Options> Options::parse(QStringList arguments) {
    static const QHash<QString, Verb> verbs{{"check", Verb::Check},
                                            {"diff", Verb::Diff},
                                            {"timeline", Verb::Timeline},
                                            {"record", Verb::Record},
                                            {"report", Verb::Report}};
    if (arguments.contains("--help") || arguments.contains("-h") || arguments.value(1) == "help")
        return Options{Verb::Help};
    if (arguments.contains("--version"))
        return Options{Verb::Version};

    Options options{verbs.value(arguments.value(1), Verb::Window)};
    if (options.command != Verb::Window) {
        arguments.removeAt(1);
    } else if (const QString word = arguments.value(1); !word.isEmpty() && !word.startsWith('-') &&
                                                        !word.contains('.') && !word.contains('/') &&
                                                        !QFileInfo::exists(word)) {
        const QString nearest = nearestWord(word, verbs.keys());
        return invalid(QString("\"%1\" is neither a command nor a file. %2")
                           .arg(excerpt(word, 60),
                                nearest.isEmpty() ? "The commands are check, diff, timeline, record and report."
                                                  : "Did you mean " + nearest + '?'));
    }
    QStringList positional;
    const auto flags = readFlags(arguments, options.command, positional);
    if (!flags)
        return fail(flags.error());
    const bool needsFile = options.command == Verb::Timeline || options.command == Verb::Report;
    if (needsFile && positional.size() != 1)
        return invalid(verbs.key(options.command) + " takes one file");
    if (positional.size() > (needsFile || options.command == Verb::Window ? 1 : 0))
        return invalid("unexpected argument: " + excerpt(positional.last(), 60));

    const QHash<QString, QString>& given = *flags;
    options.file = positional.value(0);
    options.workspace = given["workspace"];
    options.demo = given.contains("demo");
    options.verbose = given.contains("verbose");
    options.json = given.contains("json");
    options.comparison = {given["source"],      given["target"],      given["db"],
                          given["target-db"],   given["repl-id"],     given["ca-file"],
                          given["source-file"], given["target-file"], given["since-seq"]};
    if (options.demo && !options.workspace.isEmpty())
        return invalid("give --workspace or --demo, not both");
    if (const QString duration = given["for"] + given["after"]; !duration.isEmpty()) {
        options.duration = parseDuration(duration);
        if (!options.duration || *options.duration > 14 * 24h)
            return invalid(
                QString("\"%1\" is not a duration like 500ms, 30s, 5m, 4h or 7d, up to 14d").arg(duration));
    }
    return readWindowFlags(given, options).and_then([&] { return readHistoryFlags(given, options); }).map([&] {
        return options;
    });
}

QString Options::usage() {
    return R"(Highwater shows how far each data pipeline has safely got, and why it has stopped.

  highwater [INCIDENT_FILE [--at TIME] | --workspace FILE | --demo]
            [--wall [--screen NAME|NUMBER]] [--page PAGE] [--theme dark|light]
            [--screenshot FILE.png [--size WxH] [--after DURATION]]
      Opens the window, or the wall. With no workspace saved, it opens the demo.

  highwater check [--workspace FILE | --demo] [--for DURATION] [--json]
      Polls each source twice, or for DURATION, and prints the state.

  highwater diff --source URL --target URL --db NAME [--target-db NAME] --repl-id ID
                 [--ca-file FILE] [--since-seq SEQ] [--json]
  highwater diff --source-file FILE --target-file FILE [--since-seq SEQ] [--json]
      Says where a CouchDB replication would resume. Credentials go in the URL,
      or in COUCHDB_USER and COUCHDB_PASSWORD.

  highwater timeline FILE [--json]
      Groups the Debezium notifications in a saved file or log.

  highwater record [--workspace FILE | --demo] --output INCIDENT_FILE [--for DURATION]
      Watches with no window, appends to the file, and sends the workspace's alerts.

  highwater report INCIDENT_FILE [--at TIME] [--format markdown|html|json]
      Prints what happened, up to the end of the recording or to TIME.

With --verbose, any command logs each request, finding and delivery to standard error.
PAGE is overview, flows, changefeeds, replications, slots, connectors, snapshots, brokers or findings.
A DURATION is like 500ms, 30s, 5m, 4h or 7d, and a TIME like 2026-12-25T14:20:05Z.
check and diff exit 0 for ok, 1 for warning, 2 for critical, and 3 for unknown or bad usage.
)";
}

} // namespace hw::app
