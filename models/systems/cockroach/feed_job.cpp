#include "models/systems/cockroach/feed_job.h"

#include "models/systems/cockroach/feed_error.h"
#include "models/systems/cockroach/statement_cache.h"
#include "models/text/json.h"
#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QRegularExpression>

namespace hw::cockroach {
namespace {

QJsonValue firstMember(const QJsonObject& entry, std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (const QJsonValue value = member(entry, name); !value.isUndefined())
            return value;
    }
    return QJsonValue::Undefined;
}

std::optional<Hlc> highWaterIn(const QJsonObject& entry) {
    // A bare decimal has already been rounded by the JSON parser, so only a string will do.
    if (const auto exact =
            Hlc::parse(firstMember(entry, {"highwater_decimal", "hw", "high_water_timestamp"}).toString()))
        return exact;
    static const QRegularExpression fraction(R"(\.(\d{1,9}))");
    const QString readable = member(entry, "highwater_timestamp").toString();
    const auto time = parseRfc3339(QString(readable).remove(fraction));
    constexpr qint64 latest = 9'000'000'000'000;
    if (!time || unixMs(*time) <= 0 || unixMs(*time) > latest)
        return std::nullopt;
    return Hlc{unixMs(*time) * 1'000'000 + fraction.match(readable).captured(1).leftJustified(9, '0').toLongLong()};
}

} // namespace

std::optional<FeedJob> FeedJob::parse(const QJsonObject& entry, StatementCache* statements) {
    constexpr int longestError = 2000;
    FeedJob job;
    job.id = textOf(firstMember(entry, {"id", "job_id"}));
    job.status = excerpt(entry["status"].toString(), 40).toLower();
    if (!integerOf(job.id) || job.status.isEmpty())
        return std::nullopt;
    job.user = firstMember(entry, {"username", "user_name"}).toString();
    // The statement comes first, since the messages may quote its secrets.
    const QString description = entry["description"].toString();
    job.statement = statements ? statements->parse(description) : Statement::parse(description);
    job.runningStatus = excerpt(member(entry, "running_status").toString(), longestError);
    job.error = excerpt(entry["error"].toString(), longestError);
    job.highWater = highWaterIn(entry);
    job.created = parseRfc3339(entry["created"].toString());
    job.modified = parseRfc3339(entry["modified"].toString());
    job.finished = parseRfc3339(entry["finished"].toString());
    for (const auto& table : member(entry, "full_table_names").toArray())
        job.fullTableNames << table.toString();
    job.tablesHidden =
        member(entry, "full_table_names").isArray() && job.fullTableNames.size() < job.statement.tables.size();
    job.topics = entry["topics"].toString();
    return job;
}

QString FeedJob::name() const {
    QStringList names;
    for (const QString& table : statement.tables.isEmpty() ? fullTableNames : statement.tables)
        names << table.section('.', -1);
    if (names.size() > 2)
        return QString("%1 and %2 more").arg(names.first()).arg(names.size() - 1);
    return names.isEmpty() ? "job " + id : names.join(", ");
}

bool FeedJob::cancelled() const {
    return status == "canceled" || status == "cancel-requested" ||
           (status.endsWith("reverting") && error.contains("canceled by user"));
}

QString FeedJob::retryError() const {
    static const QRegularExpression marker("(?:transient|retryable) error: (.*)");
    const QString text = runningStatus.contains(u" error: ") ? marker.match(runningStatus).captured(1) : QString();
    return text.isEmpty() && status == "retry-running" ? QString("the server gives no reason") : text;
}

QString FeedJob::pauseError() const {
    if (!paused())
        return {};
    // A long error has lost its end. Which of the two fields holds it depends on the version.
    static const QRegularExpression marker(R"(job failed \((.*)(?:\) but is being paused|\x{2026}$))");
    for (const QString& text : {runningStatus, error}) {
        if (const auto match = marker.match(text); match.hasMatch())
            return match.captured(1);
    }
    // Anything else there may be the reason that a person gave for the pause.
    const bool pausesOnError = statement.options.value("on_error").toLower() == "pause";
    return pausesOnError && explainError(error).recovery != Recovery::Resume ? error : QString();
}

bool FeedJob::replaces(const FeedJob& stopped) const {
    const auto stoppedAt = stopped.finished ? stopped.finished : stopped.modified;
    const bool later = id != stopped.id && stoppedAt && created && *created > *stoppedAt;
    if (!later || !statement.doesTheWorkOf(stopped.statement))
        return false;
    const auto watched = [this](const QString& table) { return fullTableNames.contains(table); };
    return fullTableNames.isEmpty() || std::ranges::all_of(stopped.fullTableNames, watched);
}

} // namespace hw::cockroach
