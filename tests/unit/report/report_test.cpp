#include "models/report/csv.h"
#include "models/report/report.h"
#include "models/text/wording.h"
#include "tests/support/fake_couch.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QTextDocument>

namespace hw::test {

class ReportTest : public Suite {
    Q_OBJECT

private slots:
    void namesAndNotesStayTextInEveryFormat() {
        const QString name = "<img src=x> *b* [a](b) `c` | _d_ $(e) &amp;";
        Rig rig;
        FakeCouch couch;
        couch.jobs = {{name + "\u202e", 1}};
        couch.crashing = {name + "\u202e"};
        rig.watch({QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}}});
        rig.round();
        rig.annotate({.time = rig.clock.now(), .author = "ana", .text = "first\n# " + name});
        couch.crashing.clear();
        for (int poll = 0; poll < 20; ++poll)
            rig.round();
        const Story story = Story::of(rig.board(), rig.clock.now() - 1h, name, false);
        QStringList kinds;
        for (const Story::Entry& each : story.entries)
            kinds << each.kind;
        QCOMPARE(kinds, QStringList({"note", "began", "ended"}));

        QTextDocument document;
        // With no QGuiApplication the default font has no size, which the readers warn of.
        document.setDefaultFont(QFont("any", 10));
        // Styles and the font for code need a QGuiApplication.
        document.setHtml(asHtml(story).section("</style>", 1).replace("pre>", "p>"));
        QStringList texts{document.toPlainText()};
#if QT_CONFIG(textmarkdownreader)
        QString markdown = asMarkdown(story);
        document.setMarkdown(markdown.remove(markdown.section("Details:", 1).section("## Notes", 0, 0)));
        texts << document.toPlainText();
#endif
        for (const QString& text : std::as_const(texts)) {
            HW_CONTAINS(text, "Incident report: " + name);
            HW_CONTAINS(text, "first # " + name);
            HW_CONTAINS(text, "Resolved: " + name + ": crashing");
            QVERIFY(!text.contains(QChar::ObjectReplacementCharacter) && !text.contains(QChar(0x202e)));
        }
        HW_CONTAINS(statusUpdate(rig.board(), "prod", false), "1 healthy.\nNo finding is open.\nLatest note");
    }

    void itOpensWithWhatWasLateAndWhoDidWhat() {
        Rig rig;
        FakeCouch couch;
        rig.watch({QJsonObject{{"name", "couch"}, {"type", "couchdb"}, {"url", couch.url()}}});
        const auto reportNow = [&rig] {
            const Story story = Story::of(rig.board(), rig.clock.now() - 1h, "prod", false);
            return QString::fromUtf8(app::resultOf(writeReport(story, ReportFormat::Markdown, rig.feed())));
        };
        const auto play = [&rig](int polls) {
            for (int poll = 0; poll < polls; ++poll)
                rig.round();
        };
        play(10);
        rig.annotate({.time = rig.clock.now(), .author = "ana", .text = "before it"});
        HW_CONTAINS(reportNow(), "## Impact\n\nNo finding was open in this time.");
        play(2);
        couch.crashing = {"beta"};
        play(60);
        rig.annotate({.time = rig.clock.now(), .author = "bo", .text = "restored the target"});
        HW_CONTAINS(reportNow(), "1 incident: 1 held a pipeline up, 1 had not ended.");
        couch.crashing.clear();
        play(30);
        const QString impact = reportNow().section("## Impact", 1).section("\n## ", 0, 0);
        for (const char* part : {"1 incident: 1 held a pipeline up.", "**Late:** Replication beta was held up from",
                                 "(5 min)", "Note by bo: restored the target", "**Outcome:** Resolved"})
            HW_CONTAINS(impact, part);
        QVERIFY2(!impact.contains("before it") && !impact.contains("Missing"), qPrintable(impact));
    }

    void aLossThatWasOnlyDismissedIsNotCalledOver() {
        Story story;
        FindingRow loss;
        loss.diagnosis = {.summary = "300 documents are missing", .losesData = true};
        loss.ended = loss.since + 18s;
        const auto factsNow = [&] {
            story.findings = {loss};
            return asMarkdown(story).section("## Impact", 1).section("## Findings", 0, 0);
        };
        QVERIFY(!factsNow().contains("may"));
        loss.dismissed = true;
        HW_CONTAINS(factsNow(), "Then it was dismissed, and the trouble may have gone on.");
        HW_CONTAINS(factsNow(), "the data may still be missing");
    }

    void aDelayThatWasMeasuredOnlyInPartIsGivenAsTheLeast() {
        Story story;
        FindingRow stop;
        stop.diagnosis = {.summary = "It is stopped", .role = Role::Stop};
        stop.ended = stop.since + 5min;
        story.findings = {stop};
        story.range = {stop.since, stop.since + 10min};
        Trace& behind = story.traces[{stop.source, stop.pipeline, behindOriginSeries}];
        behind << Point{stop.since + 20s, 20};
        HW_CONTAINS(asMarkdown(story), "at least 20 s behind. After ");
        behind << Point{stop.since + 295s, 295};
        HW_CONTAINS(asMarkdown(story), "Its data was up to 4 min");
        behind = {Point{stop.since + 295s, 1}};
        HW_CONTAINS(asMarkdown(story), "at least 1 s behind. For 4 min");
    }

    void aSpreadsheetRunsNoCellAndRoundsNoId() {
        const QStringList cells{"1053639803034894337",
                                "=1+1",
                                " @SUM(A1)",
                                "-2+3",
                                "a;=b",
                                "\t+x",
                                "say \"hi\",\nok",
                                "-12.5",
                                "007",
                                "",
                                "1741616141951323000.0000000001"};
        QCOMPARE(asCsv({cells}), "\xEF\xBB\xBF"
                                 "\"'1053639803034894337\",\"'=1+1\",\"'@SUM(A1)\",\"'-2+3\",\"a;'=b\",\"'+x\","
                                 "\"say \"\"hi\"\", ok\",-12.5,\"'007\",,\"'1741616141951323000.0000000001\""
                                 "\r\n");
        const Instant time = fromUnixMs(1'790'000'000'000);
        QCOMPARE(
            asCsv({"a", "b"},
                  {{{time, 0.25}}, {{time + 1s, 9e18, false, false, 9'000'000'000'000'000'001}, {time + 1h, 1}}},
                  {time, time + 1min})
                .mid(3),
            "\"time\",\"a\",\"b\"\r\n\"2026-09-21T14:13:20.000Z\",0.25,\r\n\"2026-09-21T14:13:21.000Z\",,\"'"
            "9000000000000000001\"\r\n");
    }

    void timesAreReadAsPeopleTypeThem() {
        const Instant now = parseRfc3339("2026-12-25T01:00:00Z").value();
        const auto read = [now](const char* text, Zone zone = Zone::Utc) {
            const auto time = parseTypedTime(text, zone, now);
            return time ? rfc3339(*time) : "refused";
        };
        QCOMPARE(read("0:30"), "2026-12-25T00:30:00Z");
        QCOMPARE(read(" 23:10:05 "), "2026-12-24T23:10:05Z");
        QCOMPARE(read("06:00", Zone::Local), "2026-12-25T00:30:00Z");
        QCOMPARE(read("2026-12-20 14:05 utc", Zone::Local), "2026-12-20T14:05:00Z");
        QCOMPARE(read("2026-12-20T14:05:00.5+01:00"), "2026-12-20T13:05:00Z");
        QCOMPARE(read("1h30m ago"), "2026-12-24T23:30:00Z");
        for (const char* unclear : {"", "5", "25:00", "01/02/2026 10:00", "2026-13-01 10:00", "yesterday"})
            QCOMPARE(read(unclear), "refused");
    }
};

HW_SUITE(ReportTest)

} // namespace hw::test

#include "report_test.moc"
