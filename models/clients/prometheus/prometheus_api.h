#pragma once

#include "models/clients/http/session.h"

#include <QMap>

/// Metrics that a Prometheus, Thanos or Mimir has scraped, read back through its query API.
namespace hw::prometheus {

/// A source's `prometheus` block.
struct Settings {
    Connection connection;
    /// The selector's matchers, without the braces.
    QString matchers;
    QHash<QByteArray, QByteArray> headers;
    /// How much of the past to fetch for a new source.
    Duration backfill = 1h;
};

using Labels = QMap<QString, QString>;

struct Point {
    Instant time;
    double value = 0;
};

struct Series {
    QString name;
    Labels labels;
    /// Oldest first, and never empty.
    std::vector<Point> points;
};

struct Answer {
    std::vector<Series> series;
    /// Why series may be missing.
    QStringList warnings;
};

/// The times at which a range query is evaluated.
struct Steps {
    Instant first;
    Duration step{};
    qsizetype count = 0;

    Instant at(qsizetype index) const { return first + step * index; }
};

/// The two queries that Highwater makes. All times here are by the server's clock.
class Api {
public:
    Api(HttpClient& http, Settings settings, const Clock& clock)
        : m_session(http, settings.connection), m_settings(std::move(settings)), m_clock(clock) {}

    /// The samples as they were stored, with their own times, in the `window` up to `end` or else the present. An
    /// instant query would stamp a sample of five minutes ago with the present.
    QCoro::Task<Result<Answer>> samples(QString selector, Duration window, std::optional<Instant> end);
    QCoro::Task<Result<Answer>> evaluate(QString expression, Steps steps);

    /// The source's series whose names match the regular expression, of these instances or else of all.
    QString select(const QString& names, const QStringList& instances = {}) const;
    /// The same, of these instances whatever their other labels are.
    static QString selectByInstance(const QString& names, const QStringList& instances);
    /// The selector has a label that only `up` keeps, so from now on instances' series are selected without it.
    void keepSelectorForUp() { m_selectorIsForUp = true; }

    const Settings& settings() const { return m_settings; }
    /// "Prometheus at host:port"
    QString title() const;
    /// The server's clock less this workstation's.
    Duration skew() const { return m_skew; }
    Instant now() const { return m_clock.now() + m_skew; }
    void retryRefusedPassword() { m_session.retryRefusedPassword(); }

private:
    QCoro::Task<Result<Answer>> ask(QString path);

    Session m_session;
    Settings m_settings;
    const Clock& m_clock;
    Duration m_skew{};
    bool m_selectorIsForUp = false;
};

/// The matchers of a selector such as `{cluster="prod"}`, whose braces may be left out.
Result<QString> parseSelector(const QString& selector);

} // namespace hw::prometheus
