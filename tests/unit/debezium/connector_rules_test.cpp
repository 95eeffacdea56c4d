#include "models/systems/debezium/connector_tracker.h"
#include "tests/support/suite.h"
#include "tests/unit/debezium/script.h"

namespace hw::test {

class ConnectorRulesTest : public Suite {
    Q_OBJECT

    const Instant start = fromUnixMs(1'790'000'000'000);

    /// The connector's state, then the rules that are true.
    QString judge(const QString& steps, Duration later, debezium::Reading reading = {}) const {
        reading.harvest.notifications = script(steps);
        reading.notificationsCurrent = reading.signalsRead = true;
        const Update update = debezium::Tracker({}).track(reading, start + later);
        QStringList words{update.pipelines.value(0).state};
        for (const Condition& condition : update.conditions) {
            if (condition.truth == Condition::Truth::True)
                words << condition.rule.section('.', 1);
        }
        return words.join(' ');
    }

private slots:
    void aFailedTaskUnderARunningConnectorIsCriticalAndLeaksNoPassword() {
        const auto connectors = debezium::parseConnectors(
            object("{'pg': {'info': {'config': {'topic.prefix': 'shop', 'database.password': 'hunter2', "
                   "'notification.sink.topic.name': 'n'}}, 'status': "
                   "{'connector': {'state': 'RUNNING'}, 'tasks': [{'id': 0, 'state': 'FAILED', 'trace': 'Caused "
                   "by: login hunter2 refused'}]}}}"));
        QCOMPARE(judge("i SKIPPED", 1min, {.connect = connectors}), "failed task_failed");
        QCOMPARE(connectors->value("shop").units.last().trace, "Caused by: login *** refused");
        HW_CONTAINS(debezium::Tracker({}).track({.connect = connectors}, start).remark, "send them to the topic n");
    }

    void onlyHarmlessKafkaPropertiesPass() {
        const auto problem = [](const QString& more) {
            const auto settings = debezium::readKafkaSettings(
                {object("{'kafka': {'bootstrap': 'b:1', 'topic': 't', " + more + "}}")}, nullptr);
            return settings ? QString() : settings.error().message;
        };
        QCOMPARE(problem("'properties': {'client.rack': 'a'}"), "");
        for (const char* property :
             {"plugin.library.paths", "sasl.kerberos.kinit.cmd", "ssl.engine.location", "group.id"})
            HW_CONTAINS(problem(QString("'properties': {'%1': 'x'}").arg(property)), "is not allowed");
        HW_CONTAINS(
            problem("'security_protocol': 'sasl_ssl', 'username': 'u', 'properties': {'sasl.mechanism': 'GSSAPI'}"),
            "must be PLAIN");
    }
};

HW_SUITE(ConnectorRulesTest)

} // namespace hw::test

#include "connector_rules_test.moc"
