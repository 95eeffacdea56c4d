#include "app/wiring/systems.h"
#include "models/core/shared_catalogue.h"
#include "models/history/stored_verdict.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace hw::test {

class RuleCatalogueTest : public Suite {
    Q_OBJECT

    /// "id severity" for each rule in the page's tables of rules. A table's first heading may be the start that
    /// all its ids share, and a row may name several rules.
    static QStringList rulesInManual(const QString& page) {
        static const QRegularExpression table(R"(^\| (?:`(\w+\.)`|\w+) \| Severity \|.*\n.*\n((?:\|.*\n)+))",
                                              QRegularExpression::MultilineOption);
        static const QRegularExpression quoted("`([a-z_.]+)`");
        static const QRegularExpression severity("critical|warning|unknown");
        const QString text = QString::fromUtf8(contentOf(checkoutPath("docs/" + page + ".md")));

        QStringList rules;
        for (const auto& found : table.globalMatch(text)) {
            for (const QString& row : found.captured(2).split('\n', Qt::SkipEmptyParts)) {
                const QStringList cells = row.split('|');
                const auto named = severity.match(cells.value(2));
                // A rule that takes its pipeline's health starts as a warning.
                const QString usual = named.hasMatch() ? named.captured() : "warning";
                for (const auto& id : quoted.globalMatch(cells.value(1)))
                    rules << found.captured(1) + id.captured(1) + ' ' + usual;
            }
        }
        rules.sort();
        return rules;
    }

    static QStringList rulesIn(RuleCatalogue catalogue) {
        QStringList rules;
        for (const Rule& rule : catalogue)
            rules << QString(rule.id) + ' ' + healthName(rule.severity);
        rules.sort();
        return rules;
    }

    template <class T>
    static T readBack(const QString& key, const T& value) {
        QList<RecordReader> readers;
        for (const System& system : app::allSystems())
            readers << system.recordReaders;
        const Record typed = withType(Record::stored(T::kind, key, codec::encode(value)), readers).value();
        return typed.as<T>() ? *typed.as<T>() : T{};
    }

    static Finding storedWithoutTitle(const QString& rule, const QString& subject = "orders") {
        const Finding finding{.source = "s", .pipeline = "p", .rule = rule, .subject = subject};
        return readBack(finding.key(), finding);
    }

private slots:
    void eachCatalogueHasTheRulesThatTheManualLists() {
        QCOMPARE(rulesIn(shared_rules::catalogue), rulesInManual("alerts"));
        for (const System& system : app::allSystems()) {
            QVERIFY2(!system.rules.empty(), qPrintable(system.type));
            QCOMPARE(rulesIn(system.rules), rulesInManual(system.type));
        }
    }

    void aStoredFindingGetsItsTitleFromItsCatalogue() {
        QList<RuleCatalogue> catalogues{RuleCatalogue(shared_rules::catalogue)};
        for (const System& system : app::allSystems())
            catalogues << system.rules;
        for (const RuleCatalogue catalogue : std::as_const(catalogues)) {
            for (const Rule& rule : catalogue)
                QCOMPARE(storedWithoutTitle(rule.id).ruleTitle, rule.title);
        }
    }

    void aLabelNamesTheSubjectAndTheRule() {
        QCOMPARE(storedWithoutTitle("changefeed.gc_window").label(), "orders: GC window");
        QCOMPARE(storedWithoutTitle("replication.rescanning").label(), "orders: re-scanning");
        QCOMPARE(storedWithoutTitle("broker.dead_fetcher", "0").label(), "broker 0: dead fetcher");
    }

    void aRuleOfALaterVersionKeepsItsOwnTitle() {
        const Finding later{.rule = "slot.near_limit", .subject = "orders", .ruleTitle = "near its limit"};
        QCOMPARE(readBack(later.key(), later).label(), "orders: near its limit");
        QCOMPARE(storedWithoutTitle("slot.near_limit").label(), "orders: slot.near_limit");
    }

    void aStoredStateGetsItsTitleFromItsSystem() {
        QCOMPARE(readBack("p", PipelineSummary{.state = "rescanning"}).stateName(), "re-scanning");
        QCOMPARE(readBack("p", PipelineSummary{.state = "keeping_up"}).stateName(), "keeping_up");
    }
};

HW_SUITE(RuleCatalogueTest)

} // namespace hw::test

#include "rule_catalogue_test.moc"
