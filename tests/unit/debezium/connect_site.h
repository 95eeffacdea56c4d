#pragma once

#include "tests/support/fake_connect.h"
#include "tests/support/rig.h"
#include "tests/support/suite.h"

#include <QFile>

namespace hw::test {

/// A watched stand-in that moves as the real servers do. Connect knows the connector `shop` as `pg`.
struct ConnectSite {
    using Connector = FakeConnect::Connector;
    using Step = std::function<void()>;

    Rig rig;
    FakeConnect connect;
    /// Every state and rule that `shop`, and every rule that the source, has had since the last `play` began.
    QStringList states;
    QStringList opened;

    ConnectSite() {
        connect.connectors = {{"pg", {}}};
        commit();
    }
    Connector& shop() { return connect.connectors["pg"]; }

    /// `keys` has %1 for the stand-in's address.
    void watch(const QString& keys = "'connect_url': '%1', 'jolokia_url': '%1/one'", const QString& rules = "{}") {
        const QString source = "{'name': 'cdc', 'type': 'debezium', " + keys + '}';
        rig.watch({object(QString(source).replace("%1", connect.url()))}, object("{'rules': " + rules + '}'));
    }
    void play(Duration duration, const Step& step = {}) {
        states.clear();
        opened.clear();
        for (Duration played{}; played < duration; played += 10s) {
            for (Connector& connector : connect.connectors)
                connector.sinceEventMs += connector.sinceEventMs < 0 ? 0 : 10'000;
            if (step)
                step();
            rig.round(10s);
            states << rig.pipeline("shop").state;
            for (const Finding& finding : rig.board().openFindings())
                opened << finding.rule;
        }
        states.removeDuplicates();
        opened.removeDuplicates();
    }
    /// "state rule rule"
    QString verdict(const QString& id = "shop") { return (rig.pipeline(id).state + ' ' + rig.rules(id)).trimmed(); }

    void read(qint64 changes) {
        shop().changes += changes;
        shop().sinceEventMs = 20;
        shop().lagMs = 80;
    }
    void acknowledge(qint64 records) {
        shop().written += records;
        shop().sent += records;
        ++shop().responses;
    }
    void commit(Duration age = 0s) {
        shop().offset = {{"lsn", shop().offset["lsn"].toInteger() + 1},
                         {"ts_usec", qint64{unixMs(rig.clock.now() - age)} * 1000}};
    }
    Step busy() {
        return [this] {
            read(100);
            acknowledge(100);
            commit();
        };
    }
    Step unacknowledged() {
        return [this] {
            read(100);
            shop().inFlight += 100;
        };
    }
};

/// A suite that plays stories on a ConnectSite.
class ConnectSuite : public Suite {
protected:
    using Site = ConnectSite;
    using Step = ConnectSite::Step;

    void log(const QString& name, const QByteArray& lines) const {
        QFile file(path(name));
        QVERIFY(file.open(QIODevice::Append));
        file.write("[2026-09-21 10:00:00,001] " + lines + '\n');
    }
    QString withLog(const QString& name, const QString& others = "'jolokia_url': '%1/one', ") const {
        return "'connect_url': '%1', " + others + "'log_file': '" + write(name, {}) + '\'';
    }
    /// The state and the rules that `check` finds, with `between` happening between its two polls.
    static QString checked(Site& site, const Step& between) {
        auto sources = Workspace::fromJson(object(QString("{'sources': [{'name': 'cdc', 'type': 'debezium', "
                                                          "'connect_url': '%1', 'jolokia_url': '%1/one'}]}")
                                                      .arg(site.connect.url())))
                           ->sources();
        sources.first().rules.oneOff = true;
        site.rig.service().watch(sources);
        site.rig.round();
        between();
        site.rig.round();
        return site.verdict();
    }
};

} // namespace hw::test
