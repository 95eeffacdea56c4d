#pragma once

#include "tests/support/fake_flow_servers.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

namespace hw::test {

/// FakeFlowServers, watched round by round.
struct FlowSite {
    using Step = std::function<void()>;

    static QJsonObject postgresSource() {
        return object("{'name': 'pg', 'type': 'postgres', 'url': 'postgres://monitor@db.invalid:5432/shop'}");
    }
    static QJsonObject kafkaSource() {
        return object("{'name': 'kafka', 'type': 'kafka', 'kafka': {'bootstrap': 'one.invalid:9092'}}");
    }

    FakeFlowServers servers;
    FakePostgres& postgres = servers.postgres;
    FakeKafka& kafka = servers.kafka;
    Rig rig{false, {.systems = servers.systems()}};
    Duration pollEvery = 10s;
    /// Every rule that has had a finding since the last `play` began.
    QStringList opened;

    Instant now() const { return rig.clock.now(); }
    /// `step` moves the servers on to each poll's time, and `check` follows the poll.
    void play(Duration duration, const Step& step = {}, const Step& check = {}) {
        opened.clear();
        for (Duration played{}; played < duration && !QTest::currentTestFailed(); played += pollEvery) {
            rig.clock.advance(pollEvery);
            if (step)
                step();
            servers.publish(now());
            rig.round(0s);
            for (const Finding& finding : rig.board().openFindings())
                opened << finding.rule;
            if (check)
                check();
        }
        opened.removeDuplicates();
    }
    /// "state rule rule"
    QString verdict(const QString& id) { return (rig.pipeline(id).state + ' ' + rig.rules(id)).trimmed(); }
    std::optional<Instant> deadline(const QString& id) {
        const std::optional<Expiry> expiry = rig.pipeline(id).transit.deadline;
        return expiry ? std::optional(expiry->time) : std::nullopt;
    }
};

} // namespace hw::test
