#include "app/demo/flow_story.h"
#include "models/systems/postgres/slot_reading.h"

#include <QJsonArray>
#include <QJsonObject>

#include <cmath>

namespace hw::demo {
namespace {

/// While the connector `shop` is stalled, its slot heads for the limit, which it has 48 minutes left to at the
/// present.
class PostgresStory : public SqlClient {
public:
    explicit PostgresStory(const StoryClock& clock) : m_clock(clock) {}

    QCoro::Task<Result<QJsonValue>> ask(QString /*select*/, QString database) override {
        const QJsonValue answer = database.isEmpty() ? slotList(m_clock.seconds()) : QJsonObject();
        co_return answer;
    }
    void retryRefusedPassword() override {}

private:
    static constexpr qint64 limitBytes = qint64{10} << 30;

    static qint64 headAt(double time) {
        constexpr double bytesPerSecond = 2.2e6;
        return 8 * qRound64((std::floor(time) + 90'000) * bytesPerSecond / 8);
    }

    static QJsonObject slot(const QString& name, double now) {
        const bool stalled = name == "shop" && isOutage(now);
        const double confirmed = stalled ? brokerFails : now;
        const qint64 restart = headAt(confirmed - std::fmod(confirmed + 9000, 30));
        const QString head = postgres::lsnText(headAt(confirmed));
        const QJsonObject sender{{"application_name", "Debezium Streaming"},
                                 {"client_addr", "10.0.4.17"},
                                 {"sent_lsn", head},
                                 {"write_lsn", head}};
        return {{"slot_name", name},
                {"database", name},
                {"plugin", "pgoutput"},
                {"active", true},
                {"active_pid", 4300 + name.size()},
                {"wal_status", stalled ? "extended" : "reserved"},
                {"restart_lsn", postgres::lsnText(restart)},
                {"confirmed_flush_lsn", postgres::lsnText(headAt(confirmed))},
                {"safe_wal_size", limitBytes - (headAt(now) - restart)},
                {"sender", sender}};
    }

    QJsonObject slotList(double now) const {
        QJsonArray all;
        for (const char* name : {"billing", "inventory", "shipping", "shop"})
            all << slot(name, now);
        return {{"now", qint64{unixMs(m_clock.now())}},
                {"head", postgres::lsnText(headAt(now))},
                {"limit", limitBytes},
                {"slots", all}};
    }

    const StoryClock& m_clock;
};

} // namespace

std::unique_ptr<SqlClient> makePostgresStory(const StoryClock& clock) {
    return std::make_unique<PostgresStory>(clock);
}

} // namespace hw::demo
