#include "app/commands/options.h"

#include "models/text/redaction.h"
#include "models/text/wording.h"
#include "models/workspace/service_export.h"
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
    case Verb::Check: return {"workspace=", "demo", "hub=", "ca-file=", "for=", "json"};
    case Verb::Doctor: return {"workspace=", "save="};
    case Verb::Diff:
        return {"source=",  "target=",      "db=",          "target-db=", "repl-id=",
                "ca-file=", "source-file=", "target-file=", "since-seq=", "json"};
    case Verb::Timeline: return {"json"};
    case Verb::Record: return {"workspace=", "demo", "output=", "for="};
    case Verb::Report: return {"at=", "format="};
    case Verb::Serve:
        return {"workspace=", "demo",      "output=",         "for=", "listen=", "users=",
                "cert-file=", "key-file=", "behind-tls-proxy"};
    case Verb::Token: return {"users=", "role=", "revoke"};
    case Verb::Export: return {"workspace=", "output=", "listen="};
    case Verb::Ack: return {"hub=", "ca-file=", "source=", "pipeline=", "rule=", "comment="};
    case Verb::Silence: return {"hub=", "ca-file=", "source=", "pipeline=", "rule=", "from=", "for=", "comment="};
    case Verb::Note: return {"hub=", "ca-file="};
    default:
        return {"workspace=", "demo",  "hub=",   "ca-file=",    "wall",  "screen=",
                "at=",        "page=", "theme=", "screenshot=", "size=", "after="};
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

Result<Instant> timeOfFlag(const QHash<QString, QString>& flags, const QString& name) {
    const QString typed = flags[name];
    if (const auto time =
            typed.size() > 10 ? parseRfc3339(typed.trimmed().toUpper().replace(' ', 'T')) : std::nullopt)
        return *time;
    return invalid(
        QString("--%1 must be a time like 2026-12-25T14:20:05Z, not \"%2\"").arg(name, excerpt(typed, 60)));
}

Result<void> readHistoryFlags(const QHash<QString, QString>& flags, Options& options) {
    static const QHash<QString, ReportFormat> formats{{"markdown", ReportFormat::Markdown},
                                                      {"md", ReportFormat::Markdown},
                                                      {"html", ReportFormat::Html},
                                                      {"json", ReportFormat::Json}};
    options.output = flags["output"] + flags["save"];
    if (options.command == Verb::Window && !options.file.isEmpty() &&
        (options.demo || !options.workspace.isEmpty()))
        return invalid("give an incident file, --workspace or --demo, but only one of them");
    if (flags.contains("format") && !formats.contains(flags["format"].toLower()))
        return invalid("--format must be markdown, html or json");
    options.format = formats.value(flags["format"].toLower(), options.format);
    if (!flags.contains("at"))
        return {};
    const Result<Instant> at = timeOfFlag(flags, "at");
    if (!at)
        return fail(at.error());
    options.at = *at;
    return options.file.isEmpty() ? invalid("--at goes with an incident file") : Result<void>();
}

Result<void> readServingFlags(const QHash<QString, QString>& flags, Options& options) {
    options.users = flags["users"];
    options.role = hub::accessNamed(flags["role"]);
    if (options.command == Verb::Token && flags.contains("role") == flags.contains("revoke"))
        return invalid("token needs --role viewer, --role operator or --revoke");
    if (flags.contains("role") && !options.role)
        return invalid("--role must be viewer or operator");
    if (flags.contains("cert-file") != flags.contains("key-file"))
        return invalid("--cert-file and --key-file go together");
    options.listen = flags.value("listen", ServiceExport::usualListen);
    return parseListenAddress(options.listen).map([&](const std::pair<QString, quint16>& address) {
        options.place = {.host = address.first,
                         .port = address.second,
                         .certFile = flags["cert-file"],
                         .keyFile = flags["key-file"],
                         .behindTlsProxy = flags.contains("behind-tls-proxy")};
    });
}

Result<void> readClientFlags(const QHash<QString, QString>& flags, Options& options) {
    if (!flags.contains("hub"))
        return options.command != Verb::Diff && flags.contains("ca-file") ? invalid("--ca-file goes with --hub")
                                                                          : Result<void>();
    if (options.demo || !options.workspace.isEmpty() || !options.file.isEmpty())
        return invalid(
            "a hub has a workspace of its own, so give no other, no --demo and no incident file with --hub");
    options.source = flags["source"];
    options.pipeline = flags["pipeline"];
    options.rule = flags["rule"];
    options.text = flags.value("comment", options.text);
    if (flags.contains("from")) {
        const Result<Instant> from = timeOfFlag(flags, "from");
        if (!from)
            return fail(from.error());
        options.from = *from;
    }
    return HubAccess::parse(flags["hub"], flags["ca-file"]).map([&](const HubAccess& hub) { options.hub = hub; });
}

/// Each as it is written in a message.
QStringList neededFlagsOf(Verb command) {
    switch (command) {
    case Verb::Record: return {"--output FILE.highwater"};
    case Verb::Serve: return {"--output FILE.highwater", "--listen HOST:PORT", "--users FILE"};
    case Verb::Token: return {"--users FILE"};
    case Verb::Export: return {"--output FOLDER"};
    case Verb::Silence: return {"--hub URL", "--for DURATION"};
    case Verb::Ack:
    case Verb::Note: return {"--hub URL"};
    default: return {};
    }
}

Result<void> readPositional(const QStringList& positional, const QString& verb, Options& options) {
    const Verb command = options.command;
    if (command == Verb::Note) {
        options.text = positional.join(' ');
        return positional.isEmpty() ? invalid("note needs its text") : Result<void>();
    }
    const bool needsOne = command == Verb::Timeline || command == Verb::Report || command == Verb::Token;
    if (needsOne && positional.size() != 1)
        return invalid(verb + (command == Verb::Token ? " takes one name" : " takes one file"));
    if (positional.size() > (needsOne || command == Verb::Window ? 1 : 0))
        return invalid("unexpected argument: " + excerpt(positional.last(), 60));
    (command == Verb::Token ? options.name : options.file) = positional.value(0);
    return {};
}

} // namespace

Result<Options> Options::parse(QStringList arguments) {
    static const QHash<QString, Verb> verbs{
        {"check", Verb::Check},     {"diff", Verb::Diff},     {"timeline", Verb::Timeline},
        {"record", Verb::Record},   {"report", Verb::Report}, {"serve", Verb::Serve},
        {"token", Verb::Token},     {"export", Verb::Export}, {"ack", Verb::Ack},
        {"silence", Verb::Silence}, {"note", Verb::Note},     {"doctor", Verb::Doctor}};
    if (arguments.contains("--help") || arguments.contains("-h") || arguments.value(1) == "help" ||
        arguments.contains("/?"))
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
        return invalid(
            QString("\"%1\" is neither a command nor a file. %2")
                .arg(excerpt(word, 60), nearest.isEmpty()
                                            ? "The commands are check, doctor, diff, timeline, record, report, "
                                              "serve, token, export, ack, silence and note."
                                            : "Did you mean " + nearest + '?'));
    }
    QStringList positional;
    const auto flags = readFlags(arguments, options.command, positional);
    if (!flags)
        return fail(flags.error());
    const QString verb = verbs.key(options.command);
    if (const auto read = readPositional(positional, verb, options); !read)
        return fail(read.error());
    const QHash<QString, QString>& given = *flags;
    for (const QString& needed : neededFlagsOf(options.command)) {
        if (!given.contains(needed.section(' ', 0, 0).mid(2)))
            return invalid(verb + " needs " + needed);
    }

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
        const Duration longest = options.command == Verb::Silence ? Annotation::longestSilence : Duration(14 * 24h);
        if (!options.duration || *options.duration > longest)
            return invalid(QString("\"%1\" is not a duration like 500ms, 30s, 5m, 4h or 7d, up to %2")
                               .arg(duration, compactly(longest)));
    }
    for (const auto read : {readWindowFlags, readHistoryFlags, readServingFlags, readClientFlags}) {
        if (const Result<void> done = read(given, options); !done)
            return fail(done.error());
    }
    return options;
}

QString Options::usage() {
    return R"(Highwater shows how far each data pipeline has safely got, and why it has stopped.

  highwater [INCIDENT_FILE [--at TIME] | --workspace FILE | --demo | --hub URL [--ca-file FILE]]
            [--wall [--screen NAME|NUMBER]] [--page PAGE] [--theme dark|light]
            [--screenshot FILE.png [--size WxH] [--after DURATION]]
      Opens the window, or the wall. With no workspace saved, it opens the demo.

  highwater check [--workspace FILE | --demo | --hub URL [--ca-file FILE]] [--for DURATION] [--json]
      Polls each source twice, or for DURATION, and prints the state. With --hub it prints the hub's.

  highwater doctor [--workspace FILE] [--save FILE.json]
      Says what each source lets Highwater read, and how to remove each blind spot. --save writes the replies.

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

  highwater serve [--workspace FILE | --demo] --output INCIDENT_FILE --listen HOST:PORT --users FILE
                  [--cert-file FILE --key-file FILE | --behind-tls-proxy] [--for DURATION]
      Does what record does, as a hub that windows, walls and commands attach to.

  highwater token NAME --role viewer|operator --users FILE
  highwater token NAME --revoke --users FILE
      Prints a new token for a hub, in place of any that NAME had; or revokes it.

  highwater export [--workspace FILE] --output FOLDER [--listen HOST:PORT]
      Writes the workspace without its passwords, and a systemd unit that serves it.

  highwater ack --hub URL [--ca-file FILE] --source NAME [--pipeline ID] [--rule RULE] [--comment TEXT]
  highwater silence --hub URL [--ca-file FILE] [--source NAME] [--pipeline ID] [--rule RULE]
                    [--from TIME] --for DURATION [--comment TEXT]
  highwater note --hub URL [--ca-file FILE] TEXT
      Acknowledges open findings, holds alerts back, or adds a note, for everyone on the hub.

A hub's token comes from HIGHWATER_TOKEN, or else from the keychain.
With --verbose, any command logs each request, finding and delivery to standard error.
PAGE is overview, flows, changefeeds, replications, slots, connectors, snapshots, brokers or findings.
A DURATION is like 500ms, 30s, 5m, 4h or 7d, and a TIME like 2026-12-25T14:20:05Z.
check and diff exit 0 for ok, 1 for warning, 2 for critical, and 3 for unknown or bad usage.
)";
}

} // namespace hw::app
