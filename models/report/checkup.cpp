#include "models/report/checkup.h"

#include "models/board/board.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QRegularExpression>

namespace hw {
namespace {

QString versionLine(const Examination& examined, const System& system) {
    QString version;
    for (const Exchange& exchange : examined.exchanges) {
        if (version.isEmpty() && system.versionIn)
            version = excerpt(system.versionIn(exchange), 60);
    }
    const QString found = version.isEmpty() ? "The server did not give its version." : version + '.';
    if (system.testedWith.isEmpty())
        return found + " Highwater has never been tested against a real " + system.title + '.';
    if (version == system.testedWith || version.startsWith(system.testedWith + '.'))
        return version + ", which is tested.";
    return found + " Only " + system.testedWith + " is tested.";
}

/// Each once, and only so many, since a source may ask the same of a thousand pipelines.
void addSection(const QString& title, QStringList entries, QStringList& lines) {
    constexpr qsizetype mostEntries = 15;
    entries.removeDuplicates();
    if (entries.isEmpty())
        return;
    lines << "  " + title;
    for (const QString& entry : entries.mid(0, mostEntries))
        lines << "    " + entry;
    if (entries.size() > mostEntries)
        lines << "    and " + grouped(entries.size() - mostEntries) + " more";
}

void addQuestions(const Examination& examined, QStringList& lines) {
    const auto shown = [](const Exchange& exchange) { return excerpt(exchange.question.section('?', 0, 0), 140); };
    QStringList read;
    for (const Exchange& exchange : examined.exchanges) {
        if (!exchange.failure)
            read << shown(exchange);
    }
    QStringList refused;
    QStringList failed;
    for (const Exchange& exchange : examined.exchanges) {
        // It may have been asked again, with a login.
        if (!exchange.failure || read.contains(shown(exchange)))
            continue;
        const Failure::Kind kind = exchange.failure->kind;
        const bool isRefusal = kind == Failure::Kind::Refused || kind == Failure::Kind::Forbidden;
        (isRefusal ? refused : failed) << shown(exchange) + ": " + excerpt(exchange.failure->message);
    }
    addSection("Read", read, lines);
    addSection("Refused", refused, lines);
    addSection("Asked for, and not given", failed, lines);
}

QStringList blindSpotsOf(const QString& source, const Board& board) {
    const Situation::Source known = board.situation().sources().value(source);
    QStringList spots = known.status.blindSpots;
    for (const PipelineSummary& pipeline : known.pipelines)
        spots << pipeline.blindSpots;
    spots.removeDuplicates();
    for (QString& spot : spots)
        spot = plainLine(spot);
    return spots;
}

QStringList linesOf(const Examination& examined, const Board& board, const System* system) {
    const Update& update = examined.update;
    QString outcome = "cannot be read";
    if (update.health != Health::Unknown)
        outcome = update.health == Health::Ok ? "read in full" : "read in part";
    QStringList lines{QString("%1 (%2): %3")
                          .arg(plainLine(examined.source.name()),
                               system ? system->title : plainLine(examined.source.type()), outcome)};
    if (update.health == Health::Unknown)
        lines << "  " + sentence(excerpt(update.problem, 600));
    else if (system)
        lines << "  " + versionLine(examined, *system);
    if (!update.remark.isEmpty())
        lines << "  " + sentence(excerpt(update.remark));
    addQuestions(examined, lines);

    QStringList steps;
    for (const UnreadPart& part : update.unread)
        steps << excerpt(sentence(part.summary) + ' ' + part.hides + ' ' + part.nextStep, 600);
    addSection("To mend", steps, lines);
    const QStringList spots = blindSpotsOf(examined.source.id(), board);
    addSection("Blind spots", spots, lines);
    if (spots.isEmpty() && update.health == Health::Ok)
        lines << "  No blind spot.";
    return lines;
}

/// Debezium takes the salt of a hashed column from the name of a setting.
QString withoutSecrets(QString text) {
    static const QRegularExpression salt(R"((?<=with\.salt\.)[^\s"'=]+)");
    return redacted(text.replace(salt, "***"));
}

QJsonValue masked(const QString& name, const QJsonValue& value) {
    static const QRegularExpression secretName(
        "passw|secret|token|credential|jaas|api_?.?key|authoriz|cookie|private|^headers$",
        QRegularExpression::CaseInsensitiveOption);
    if (value.isString())
        return name.contains(secretName) ? QString("***") : withoutSecrets(value.toString());
    if (value.isArray()) {
        QJsonArray items;
        for (const auto& item : value.toArray())
            items << masked(name, item);
        return items;
    }
    if (!value.isObject())
        return value;
    const QJsonObject members = value.toObject();
    QJsonObject object;
    for (auto each = members.begin(); each != members.end(); ++each)
        object.insert(withoutSecrets(each.key()), masked(name == "headers" ? name : each.key(), *each));
    return object;
}

QJsonObject entryOf(const Exchange& exchange) {
    constexpr qsizetype longestReply = 4'000'000;
    const QByteArray reply = exchange.reply.left(longestReply);
    const Result<QJsonValue> json = parseJson(reply);
    return {{"question", redacted(exchange.question)},
            {"failure", exchange.failure ? QJsonValue(redacted(exchange.failure->message)) : QJsonValue()},
            {"software", excerpt(exchange.software)},
            {"reply", json ? masked({}, *json) : withoutSecrets(QString::fromUtf8(reply))},
            {"cut_short", reply.size() < exchange.reply.size()}};
}

} // namespace

QString checkupText(const QList<Examination>& examined, const Board& board, const Systems& systems) {
    QStringList parts;
    for (const Examination& each : examined)
        parts << linesOf(each, board, findSystem(systems, each.source.type())).join('\n') + '\n';
    return parts.join('\n');
}

QByteArray checkupFile(const QList<Examination>& examined, const QString& text) {
    constexpr qsizetype mostExchanges = 200;
    QJsonArray sources;
    for (const Examination& each : examined) {
        QJsonArray exchanges;
        for (const Exchange& exchange : each.exchanges.mid(0, mostExchanges))
            exchanges << entryOf(exchange);
        sources << QJsonObject{
            {"name", each.source.name()}, {"type", each.source.type()}, {"exchanges", exchanges}};
    }
    return QJsonDocument(QJsonObject{{"highwater", QCoreApplication::applicationVersion()},
                                     {"checkup", QJsonArray::fromStringList(text.split('\n'))},
                                     {"sources", sources}})
        .toJson();
}

} // namespace hw
