#include "app/wiring/systems.h"
#include "models/clients/http/http_client.h"
#include "models/history/history_file.h"
#include "models/systems/cockroach/feed_progress.h"
#include "models/systems/debezium/snapshot_memory.h"
#include "models/workspace/workspace.h"
#include "tests/support/suite.h"

#include <QCborArray>
#include <QCborMap>

#include <algorithm>

namespace hw::test {

/// What the trackers of version 0.1 remembered is restored by today's, and saved again. No server is contacted.
class ReleasedMemoriesTest : public Suite {
    Q_OBJECT

    struct Memories {
        QByteArray released;
        QByteArray savedAgain;
    };

    Memories memoriesOf(const QString& name) const {
        const QString store =
            write(name + ".highwater", contentOf(checkoutPath("tests/unit/app/version-1-store.highwater")));
        HistoryFile history(SqliteFile::open(store, SqliteFile::Access::Read).value());
        const QByteArray released = history.memoryOf("source " + name);

        const Workspace workspace = Workspace::load(checkoutPath("tests/unit/app/version-1-store.json")).value();
        const Clock clock;
        const WatchContext context{
            .source = workspace.source(name).value(), .secrets = std::make_shared<TypedSecrets>(), .clock = &clock};
        const Systems systems = app::allSystems();
        HttpClient http;
        const auto watcher = findSystem(systems, context.source.type())->watch(context, http).value();
        watcher->restore(released);
        return {.released = released, .savedAgain = watcher->save()};
    }

    /// The paths of the values that `after` lacks or has changed.
    static QStringList lostFrom(const QCborValue& before, const QCborValue& after, const QString& path = {}) {
        QStringList lost;
        const QCborMap members = before.toMap();
        for (const auto& member : members) {
            const QString key = member.first.toString();
            lost << lostFrom(member.second, after[key], path + '/' + key);
        }
        const QCborArray items = before.toArray();
        for (qsizetype index = 0; index < items.size(); ++index)
            lost << lostFrom(items[index], after[index], path + '/' + QString::number(index));
        const bool holdsNothing = before.isNull() || before == QCborValue("");
        if (!before.isContainer() && !holdsNothing && before != after)
            lost << path + " = " + before.toDiagnosticNotation();
        return lost;
    }

private slots:
    void everyValueIsKept_data() {
        QTest::addColumn<QString>("source");
        for (const char* source : {"crdb-prod", "couch-hq", "couch-dr", "couch-edge", "kafka-main"})
            QTest::newRow(source) << source;
    }
    void everyValueIsKept() {
        QFETCH(QString, source);
        const Memories memories = memoriesOf(source);
        const QCborValue released = QCborValue::fromCbor(memories.released).toArray().at(1);
        QVERIFY(!released.toMap().isEmpty());
        const QStringList lost = lostFrom(released, QCborValue::fromCbor(memories.savedAgain).toArray().at(1));
        QVERIFY2(lost.isEmpty(), qPrintable(lost.join('\n')));
    }

    void aScanThatHadStoodStillGoesOnStanding() {
        const Instant since = fromUnixMs(1'790'000'000'000);
        const auto scanAfter = [since](const QCborValue& moved) {
            cockroach::FeedProgress progress;
            codec::read(QCborMap{{"to_scan", 407}, {"scan_moved", moved}}, progress);
            progress.scan.observe(cockroach::Scan::Kind::Backfill, 407, "1 2 3", since + 1h);
            return progress.scan;
        };
        QCOMPARE(scanAfter(qint64{unixMs(since)}).stillSince(), since);
        // The count was then another feed's.
        QCOMPARE(scanAfter(nullptr).stillSince(), since + 1h);
    }

    void everyNotificationIsKept() {
        const Memories memories = memoriesOf("cdc");
        const auto textsIn = [](const QByteArray& memory) {
            QByteArrayList texts;
            for (const auto& notification : debezium::SnapshotMemory::fromBytes(memory).notifications)
                texts << notification.payload();
            std::ranges::sort(texts, std::less());
            return texts;
        };
        const QByteArrayList kept = textsIn(memories.savedAgain);
        QCOMPARE(kept.size(), 92);
        QCOMPARE(kept, textsIn(memories.released));
        HW_CONTAINS(kept.join(), "fix-4471");
    }
};

HW_SUITE(ReleasedMemoriesTest)

} // namespace hw::test

#include "released_memories_test.moc"
