#include "app/wiring/window/desk.h"
#include "tests/support/fake_server.h"
#include "tests/support/suite.h"
#include "tests/support/window/driving.h"
#include "ui/brokers/broker_grid.h"
#include "ui/widgets/finding_banner.h"

#include <QScrollBar>

namespace hw::test {

class BrokersPageTest : public Suite {
    Q_OBJECT

private slots:
    void aHundredBrokersFitWorstFirst() {
        FakeServer exporters;
        exporters.answer = [](const FakeServer::Request& request) {
            const QByteArray dead = request.path() == "/77" ? "1" : "0";
            return FakeServer::Reply{request.path() == "/40" ? 500 : 200,
                                     "kafka_server_replicafetchermanager_deadthreadcount " + dead +
                                         "\nkafka_log_logcleaner_deadthreadcount 0\n"};
        };
        QJsonArray brokers;
        for (int id = 1; id <= 100; ++id)
            brokers << QJsonObject{{"name", QString::number(id)},
                                   {"metrics_url", exporters.url() + '/' + QString::number(id)}};
        app::Desk desk;
        desk.open(
            Workspace::fromJson(
                {{"sources", QJsonArray{QJsonObject{
                                 {"name", "k"}, {"type", "kafka"}, {"timeout", "60s"}, {"brokers", brokers}}}}})
                .value());
        ui::MainWindow& window = desk.window();
        window.resize(1366, 768);
        window.show();
        click(window, "Kafka");
        QTRY_VERIFY_WITH_TIMEOUT(visible<ui::BrokerGrid>(window), 60'000);
        ui::BrokerGrid& grid = *visible<ui::BrokerGrid>(window);
        desk.settledPicture();
        picture(window, "brokers-100");
        QStringList first;
        for (int row = 0; row < 5; ++row)
            first << grid.rows().index(row, 1).data().toString();
        QCOMPARE(first, QStringList({"77", "40", "1", "2", "3"}));
        QCOMPARE(grid.verticalScrollBar()->maximum(), 0);
        QCOMPARE(visible<ui::FindingBanner>(window)->headline(), "Broker 77 has a dead replica fetcher");
        QTest::keyClick(&grid, Qt::Key_Right);
        QCOMPARE(visible<ui::FindingBanner>(window)->headline(), "Broker 40: cannot tell");
    }
};

HW_SUITE(BrokersPageTest)

} // namespace hw::test

#include "brokers_page_test.moc"
