#include "tests/bench/fleet_replies.h"

#include "models/text/wording.h"

#include <QCryptographicHash>
#include <QUrlQuery>

namespace hw::bench {
namespace {

QByteArray sequenceToken(qint64 sequence) {
    const QByteArray digest =
        QCryptographicHash::hash(QByteArray::number(sequence), QCryptographicHash::Md5).toHex();
    return '"' + QByteArray::number(sequence) + "-g1AAAA" + digest + digest + digest + '"';
}

/// One replication at one time.
struct Replication {
    int number = 0;
    Instant time;

    bool crashing() const { return number % 100 == 7; }
    QByteArray name() const { return "db-" + QByteArray::number(number); }
    QByteArray id() const { return QCryptographicHash::hash(name(), QCryptographicHash::Md5).toHex(); }
    qint64 headAt(Instant at) const { return 1000 + (unixMs(at) / 1000 - 1'700'000'000) * (number % 4); }
    qint64 through() const { return headAt(time - 1s); }
    qint64 checkpointed() const { return headAt(time - time.time_since_epoch() % 30s - 1s); }

    /// Its entry in any of the three lists of jobs.
    QByteArray entry(const QByteArray& url) const {
        const QByteArray progress = crashing()
                                        ? R"("error":"db_not_found: could not open the target")"
                                        : R"("through_seq":)" + sequenceToken(through()) +
                                              R"(,"checkpointed_source_seq":)" + sequenceToken(checkpointed()) +
                                              R"(,"changes_pending":0,"doc_write_failures":0,"docs_written":)" +
                                              QByteArray::number(through()) + R"(,"revisions_checked":)" +
                                              QByteArray::number(through());
        return R"({"database":"_replicator","type":"replication","pid":"<0.9.0>","doc_id":")" + name() +
               R"(","id":")" + id() + R"(+continuous","replication_id":")" + id() + R"(+continuous","state":")" +
               (crashing() ? "crashing" : "running") + R"(","source":")" + url + '/' + name() + R"(/","target":")" +
               url + '/' + name() + R"(-copy/","checkpoint_interval":30000,"info":{)" + progress + "}}";
    }
    QByteArray checkpoint() const {
        return R"({"_id":"_local/)" + id() + R"(","session_id":"s","source_last_seq":)" +
               sequenceToken(checkpointed()) + R"(,"history":[{"session_id":"s","recorded_seq":)" +
               sequenceToken(checkpointed()) + "}]}";
    }
};

} // namespace

QByteArray changefeedJobs(int feeds, int labels, Instant time) {
    const QByteArray created = rfc3339(fromUnixMs(1'700'000'000'000)).toLatin1();
    QByteArrayList jobs;
    for (int feed = 0; feed < feeds; ++feed) {
        // Two in a hundred stand still for most of each six hours, one of them paused.
        const bool stuck = feed % 50 == 1;
        const Duration every = stuck ? 6h : Duration(30s);
        const Instant highWater =
            time - (time.time_since_epoch() + 1s * feed) % every - (stuck ? 10min : Duration(3s));
        const QByteArray number = QByteArray::number(feed);
        jobs << R"({"id":")" + QByteArray::number(1053639803034894337 + feed) +
                    R"(","type":"CHANGEFEED","username":"cdc",)" +
                    R"("description":"CREATE CHANGEFEED FOR TABLE shop.public.table_)" + number +
                    " INTO 'kafka://kafka.example.com:9092?topic_prefix=cdc_' WITH OPTIONS (diff, metrics_label = "
                    "'team_" +
                    QByteArray::number(feed % labels) + R"x(', resolved = '10s')","status":")x" +
                    (feed % 100 == 51 ? "paused" : "running") +
                    R"(","runningStatus":"","error":"","coordinatorId":"1","finished":null,"created":")" + created +
                    R"(","modified":")" + rfc3339(highWater).toLatin1() + R"(","highwaterDecimal":")" +
                    QByteArray::number(qint64{unixMs(highWater)}) + R"(000000.0000000000"})";
    }
    return R"({"jobs":[)" + jobs.join(',') + "]}";
}

QByteArray couchReply(const QByteArray& url, int replications, const QByteArray& target, Instant time) {
    const QByteArray path = target.split('?').first();
    const QUrlQuery query(QString(target).section('?', 1));
    if (path == "/")
        return R"({"couchdb":"Welcome","version":"3.3.3","uuid":"bench"})";
    if (path == "/_all_dbs")
        return R"(["_replicator"])";
    if (path.startsWith("/_replicator"))
        return R"({"results":[],"last_seq":"1-a","pending":0})";
    if (path.startsWith("/_")) {
        const int first = query.queryItemValue("skip").toInt();
        const int end = query.hasQueryItem("limit") ? first + query.queryItemValue("limit").toInt() : replications;
        QByteArrayList entries;
        for (int number = first; number < std::min(end, replications); ++number)
            entries << Replication{number, time}.entry(url);
        const QByteArray list = '[' + entries.join(',') + ']';
        return path == "/_active_tasks" ? list
                                        : R"({"total_rows":)" + QByteArray::number(replications) + ",\"" +
                                              path.split('/').value(2) + "\":" + list + '}';
    }
    const Replication replication{path.split('/').value(1).split('-').value(1).toInt(), time};
    if (path.contains("/_local/"))
        return replication.checkpoint();
    if (path.endsWith("/_local_docs"))
        return R"({"rows":[{"id":"_local/)" + replication.id() + R"(","doc":)" + replication.checkpoint() + "}]}";
    const QByteArray head = sequenceToken(replication.headAt(time));
    return R"({"results":[],"pending":0,"doc_count":1000,"update_seq":)" + head + R"(,"last_seq":)" + head + '}';
}

QByteArray notificationLine(qint64 index, Instant time) {
    constexpr int perSnapshot = 200;
    constexpr int perTable = 50;
    const qint64 snapshot = index / perSnapshot;
    const qint64 place = index % perSnapshot;
    QStringList tables{"public.orders", "public.items", "public.customers", "public.payments"};
    tables.remove(0, place / perTable);
    QString type = "IN_PROGRESS";
    QString data = QString("current_collection_in_progress=%1, maximum_key=50000, last_processed_key=%2, ")
                       .arg(tables[0])
                       .arg(place % perTable * 1000);
    if (place == 0 || place == perSnapshot - 1) {
        type = place == 0 ? "STARTED" : "COMPLETED";
        data.clear();
    } else if (place % perTable == perTable - 2) {
        type = "TABLE_SCAN_COMPLETED";
        data = QString("scanned_collection=%1, status=SUCCEEDED, total_rows_scanned=50000, ").arg(tables[0]);
    } else if (place % perTable == perTable - 1) {
        data = QString("current_collection_in_progress=%1, ").arg(tables[1]);
        tables.removeFirst();
    }
    return QString("INFO [Notification Service]  {id='signal-%1', aggregateType='Incremental Snapshot', type='%2', "
                   "additionalData={%3connector_name=shop-%4, data_collections=%5}, timestamp=%6}\n")
        .arg(QString::number(snapshot), type, data, QString::number(snapshot % 20), tables.join(','),
             QString::number(unixMs(time)))
        .toLatin1();
}

} // namespace hw::bench
