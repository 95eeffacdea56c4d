#include "app/wiring/window/desk.h"
#include "tests/live/staged_job.h"
#include "tests/support/window/driving.h"
#include "ui/charts/time_chart.h"
#include "ui/replications/session_list.h"

namespace hw::test {

/// The real window on the lab's own workspace.
class WindowTest : public Suite {
    Q_OBJECT

private slots:
    void showsWhatTheRealServersDo() {
        Lab lab({"couchdb", "debezium"});
        app::Desk desk;
        desk.open(Workspace::load(lab.file("workspace.json")).value());
        ui::MainWindow& window = desk.window();
        window.show();
        click(window, "Replications");
        click(window, "15m");
        const auto legend = [&] {
            return visible<ui::TimeChart>(window) ? visible<ui::TimeChart>(window)->legend().join(", ") : QString();
        };

        StagedJob job(lab, "sensors");
        job.start();
        for (const int total : {10, 20, 30}) {
            job.write(10);
            job.settle();
            QTRY_COMPARE_WITH_TIMEOUT(legend(),
                                      QString("source head  %1, through  %1, checkpointed  %1").arg(total), 30'000);
        }
        const Trace through = visible<ui::TimeChart>(window)->picture().data().traces.value(1);
        QVERIFY(std::ranges::is_sorted(through, {}, &Point::value) && through.first().value <= 10);

        job.stop();
        job.backUp(StagedJob::Target);
        job.session(25);
        job.restore(StagedJob::Target);
        job.allowJobs(0);
        job.create();
        click(window, "Checkpoints and Verify");
        const auto verdict = [&] {
            return visible<ui::Banner>(window, "restartVerdict")
                       ? visible<ui::Banner>(window, "restartVerdict")->headline()
                       : QString();
        };
        QTRY_COMPARE_WITH_TIMEOUT(verdict(), "A restart resumes from 30 and re-reads about 25 changes", 60'000);
        const auto sessions = visible<ui::SessionList>(window)->sessions().rows();
        QVERIFY(sessions.size() == 2 && !sessions[0].sides.target && sessions[1].sides.decides);
        picture(window, "live-replications");
        job.allowJobs(500);
        QCOMPARE(job.actualStart(), sessions[1].sides.target->recorded.token);

        click(window, "Snapshots");
        lab.command("sql", {"INSERT INTO customers (name) VALUES ('new')"});
        lab.command(
            "sql",
            {R"(INSERT INTO signals VALUES ('again', 'execute-snapshot', '{"data-collections": ["public.customers", "public.orders"]}'))"});
        const ui::DataTable& snapshots = *visible<ui::DataTable>(window, "Snapshots");
        QTRY_COMPARE_WITH_TIMEOUT(columnText(snapshots, 2), QStringList({"Completed", "Completed"}), 60'000);
        QCOMPARE(columnText(snapshots, 0), QStringList({"shop  ·  signal again", "shop"}));
        QCOMPARE(columnText(snapshots, 3), QStringList({"3,501", "103,501"}));
        picture(window, "live-snapshots");
    }
};

HW_SUITE(WindowTest)

} // namespace hw::test

#include "window_test.moc"
