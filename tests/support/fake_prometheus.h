#pragma once

#include "models/core/clock.h"
#include "tests/support/fake_server.h"

#include <QJsonObject>
#include <QMap>

namespace hw::test {

/// A stand-in for Prometheus's query API, which knows selectors with and without a range, and `timestamp()`. Like
/// the real one, it carries a sample forward for five minutes and refuses more than 11,000 steps.
class FakePrometheus : public FakeServer {
public:
    using Labels = QMap<QString, QString>;

    explicit FakePrometheus(const Clock& clock);

    /// Stores one scrape, made `ago`. `lines` are in the text format, with ';' between them and single quotes;
    /// with none the scrape failed.
    void scrape(const Labels& target, const QByteArray& lines, Duration ago = {});
    Reply healthy(const Request& request) const;
    static QString queryOf(const Request& request);

    QStringList warnings;
    Duration clockAhead{};
    /// As `metric_relabel_configs` drops it: from every series but `up`.
    QString droppedLabel;

private:
    /// A NaN marks a series as ended.
    using Samples = QMap<Instant, double>;

    QJsonArray valuesOf(const Samples& samples, const Request& request) const;

    const Clock& m_clock;
    std::map<std::map<QString, QString>, Samples> m_series;
    std::map<std::map<QString, QString>, QList<Labels>> m_lastScrape;
};

} // namespace hw::test
