#include "models/systems/couchdb/checkpoint_diff.h"
#include "models/systems/couchdb/job.h"
#include "models/text/json.h"
#include "tests/support/suite.h"

namespace hw::test {

class RestartPointTest : public Suite {
    Q_OBJECT

    /// "B@30 A@10" is a checkpoint whose newest session, B, recorded 30.
    static couchdb::CheckpointEnd endWith(const QString& history) {
        couchdb::CheckpointEnd end{.outcome = history.isEmpty() ? couchdb::CheckpointEnd::Outcome::NoCheckpoint
                                                                : couchdb::CheckpointEnd::Outcome::Found};
        for (const QString& entry : history.split(' ', Qt::SkipEmptyParts))
            end.checkpoint.history << couchdb::CheckpointSession{entry.section('@', 0, 0),
                                                                 *couchdb::Sequence::parse(entry.section('@', 1))};
        end.checkpoint.sessionId = end.checkpoint.history.value(0).id;
        end.checkpoint.last = end.checkpoint.history.value(0).recorded;
        return end;
    }
    static QString outcome(const QString& source, const QString& target,
                           const std::optional<couchdb::SinceSeq>& since = {}) {
        const auto point =
            couchdb::CheckpointPair{.source = endWith(source), .target = endWith(target), .since = since}
                .restart()
                .value();
        return QString("%1 %2 %3 %4")
            .arg(verdictName(point.verdict), point.resume.token)
            .arg(point.rescan.value_or(-1))
            .arg(point.skipped.value_or(-1));
    }

private slots:
    void readsEveryFormOfSequence() {
        using couchdb::Sequence;
        QCOMPARE(Sequence::parse(42)->number, 42);
        QCOMPARE(Sequence::parse("9007199254740993-g1AA")->number, 9'007'199'254'740'993);
        QCOMPARE(Sequence::parse(QJsonArray{7, "g1AA"})->token, R"([7,"g1AA"])");
        QCOMPARE(Sequence::parse(R"([7,"g1AA"])")->number, 7);
        QVERIFY(!Sequence::parse("g1AAopaque")->number);
        QVERIFY(!Sequence::parse(QJsonValue()));
        QCOMPARE(couchdb::checkpointIdOf("_local/abc+continuous+create_target"), "abc");
        QCOMPARE(couchdb::checkpointIdOf(".gW+x=="), ".gW+x==");
    }

    void followsCouchDbsComparison() {
        QCOMPARE(outcome("B@20-x A@10", "B@20-y A@10"), "clean 20-x 0 0");
        QCOMPARE(outcome("B@30 A@10", "A@10"), "minor_rescan 10 20 0");
        QCOMPARE(outcome("B@9000 A@30", "A@10"), "large_rescan 10 8990 0");
        QCOMPARE(outcome("A@30", "A@10"), "skips_changes 30 0 20");
        QCOMPARE(outcome("A@10", "B@30 A@20"), "clean 10 0 0");
        QCOMPARE(outcome("C@50 A@30", "B@20 A@10"), "skips_changes 30 20 10");
        QCOMPARE(outcome("A@20", ""), "full_rescan 0 20 0");
        QCOMPARE(outcome("A@20", "B@20"), "full_rescan 0 20 0");
        QCOMPARE(outcome("A@opaque", "A@other"), "skips_changes opaque 0 -1");
    }

    void aSinceSeqOfNowSkipsAndDoesNotRewind() {
        const couchdb::Sequence now = couchdb::Sequence::parse("now").value();
        QCOMPARE(outcome("A@30", "A@30", couchdb::SinceSeq{now}).section(' ', 0, 0), "skips_changes");
        QCOMPARE(outcome("A@30", "A@30", couchdb::SinceSeq{now, true}).section(' ', 0, 0), "clean");
    }

    void aSinceSeqSkipsOnlyWhatNoSessionHasCopied() {
        // Each session's start and end, the newest first.
        const auto reachedBefore = [](const QList<std::pair<qint64, qint64>>& sessions, bool fallback = false) {
            couchdb::CheckpointPair pair{.since =
                                             couchdb::SinceSeq{couchdb::Sequence::parse(20).value(), fallback}};
            for (const auto& [from, to] : sessions)
                pair.source.checkpoint.history
                    << couchdb::CheckpointSession{"id", couchdb::Sequence::parse(to).value(), from};
            return pair.beforeSinceSeq().value_or(couchdb::Sequence{.token = "none"}).token;
        };
        QCOMPARE(reachedBefore({{0, 10}}), "10");
        QCOMPARE(reachedBefore({{20, 40}, {20, 30}, {5, 10}, {0, 5}}), "10");
        QCOMPARE(reachedBefore({{0, 10}}, true), "none");
        QCOMPARE(reachedBefore({}), "none");
        QCOMPARE(reachedBefore({{20, 30}}), "none");
        QCOMPARE(reachedBefore({{20, 30}, {0, 20}}), "none");
        QCOMPARE(reachedBefore({{20, 40}, {10, 30}, {0, 10}}), "none");
    }

    void sinceSeqOverridesUntil352() {
        const couchdb::Sequence ten{"10", 10};
        QCOMPARE(outcome("A@30", "A@30", couchdb::SinceSeq{ten, couchdb::sinceSeqIsFallbackIn("3.5.1")}),
                 "minor_rescan 10 20 0");
        QCOMPARE(outcome("A@30", "A@30", couchdb::SinceSeq{ten, couchdb::sinceSeqIsFallbackIn("3.5.2")}),
                 "clean 30 0 0");
        QCOMPARE(outcome("A@30", "B@30", couchdb::SinceSeq{ten, true}), "minor_rescan 10 20 0");
    }

    void alignsSessionsAndMarksTheOneThatDecides() {
        QStringList rows;
        for (const auto& row : alignSessions(
                 couchdb::CheckpointPair{.source = endWith("D@9 B@6 A@1"), .target = endWith("C@7 B@4 A@1")}))
            rows << QString(row.source ? "s" : "") + (row.target ? "t" : "") + row.sessionId() +
                        (row.differs() ? "≠" : "") + (row.decides ? "!" : "");
        QCOMPARE(rows.join(' '), "sD tC stB≠! stA");
    }

    /// The live drift test recorded these: both checkpoints, and where the server then began.
    void agreesWithWhatRealServersDid() {
        const QByteArrayList lines =
            contentOf(checkoutPath("tests/unit/couchdb/recorded_restarts.jsonl")).trimmed().split('\n');
        QVERIFY(lines.size() >= 10);
        for (const QByteArray& line : lines) {
            const QJsonValue recorded = parseJson(line).value();
            const auto end = [&](const char* side) {
                return couchdb::CheckpointEnd::fromFile(write("end.json", compactJson(recorded[side]))).value();
            };
            couchdb::CheckpointPair pair{.source = end("source"), .target = end("target")};
            if (const auto since = couchdb::JobOptions::parse(recorded["options"].toObject()).sinceSeq)
                pair.since = couchdb::SinceSeq{*since};
            QCOMPARE(pair.restart().value().resume.token, recorded["resumed_from"].toString());
        }
    }

    void readsPouchDbsCheckpoints() {
        const auto pouch = [](int last, int version) {
            return couchdb::Checkpoint::parse(
                       object(QString("{'_id': '_local/x', 'replicator': 'pouchdb', 'version': %2, 'last_seq': %1, "
                                      "'session_id': 'A', 'history': [{'session_id': 'A', 'last_seq': %1}]}")
                                  .arg(last)
                                  .arg(version)))
                .value();
        };
        QCOMPARE(restartPoint(pouch(12, 1), pouch(12, 1)).resume.token, "12");
        QCOMPARE(restartPoint(pouch(12, 1), pouch(12, 0)).resume.token, "0");
        QCOMPARE(restartPoint(pouch(12, 0), pouch(9, 0)).resume.token, "0");
    }
};

HW_SUITE(RestartPointTest)

} // namespace hw::test

#include "restart_point_test.moc"
