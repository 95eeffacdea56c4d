#include "app/wiring/systems.h"
#include "models/engine/source_identity.h"
#include "tests/support/suite.h"

namespace hw::test {

class IdentityTest : public Suite {
    Q_OBJECT

    static SourceStatus::Listing listed(const QString& type, const QString& keys) {
        const SourceConfig source{object("{'name': 's', 'type': '" + type + "', " + keys + '}')};
        SourceStatus::Listing listing{.type = type};
        identify(listing, source, *findSystem(app::allSystems(), type));
        return listing;
    }
    static bool same(const QString& type, const QString& before, const QString& after) {
        return sameServers(listed(type, before), listed(type, after));
    }

private slots:
    void anotherWayToTheSameServersIsTheSameSource() {
        const QString kafka = "'kafka': {'bootstrap': 'a:9092,b:9092', 'topic': 't'}";
        QVERIFY(same("debezium", kafka, kafka + ", 'connect_url': 'http://connect:8083'"));
        QVERIFY(
            same("debezium", kafka, "'kafka': {'bootstrap': 'B:9092, c:9092', 'topic': 't', 'record_limit': 5}"));
        QVERIFY(same("couchdb", "'url': 'couch:5984/'", "'url': 'http://me:new@couch:5984', 'timeout': '3s'"));
        QVERIFY(same("cockroachdb", "'url': 'http://crdb', 'prometheus': {'url': 'http://one'}",
                     "'url': 'http://crdb', 'prometheus': {'url': 'http://two'}"));
        QVERIFY(same("kafka", "'brokers': [{'metrics_url': 'http://a'}, {'metrics_url': 'http://b'}]",
                     "'brokers': [{'metrics_url': 'http://b'}]"));
    }

    void otherServersAreAnotherSource() {
        QVERIFY(!same("couchdb", "'url': 'http://one'", "'url': 'http://two'"));
        QVERIFY(!same("kafka", "'brokers': [{'name': '1', 'metrics_url': 'http://a'}]",
                      "'brokers': [{'name': '1', 'metrics_url': 'http://z'}]"));
        QVERIFY(!same("debezium", "'connect_url': 'http://one', 'jolokia_url': 'http://jmx'",
                      "'connect_url': 'http://two', 'jolokia_url': 'http://jmx'"));
        QVERIFY(!same("kafka", "'prometheus': {'url': 'http://p', 'selector': 'a'}",
                      "'prometheus': {'url': 'http://p', 'selector': 'b'}"));
    }

    void aListingFromAnOlderFileIsKnownByItsPlace() {
        // The first 16 hex digits of the SHA-256 of ["couchdb","http://couch:5984"].
        const SourceStatus::Listing stored{.type = "couchdb", .place = "6a95314e4ca3c7f8"};
        QVERIFY(sameServers(stored, listed("couchdb", "'url': 'http://couch:5984'")));
        QVERIFY(!sameServers(stored, listed("couchdb", "'url': 'http://other:5984'")));
    }
};

HW_SUITE(IdentityTest)

} // namespace hw::test

#include "identity_test.moc"
