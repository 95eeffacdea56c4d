#pragma once

#include "models/clients/pgwire/sql_client.h"
#include "models/core/update.h"
#include "models/systems/postgres/slot_reading.h"

namespace hw::postgres {

/// Reads a server's slots with one statement at each poll, and each database's publications now and then.
class Poller {
public:
    Poller(std::unique_ptr<SqlClient> client, QString server, const Clock& clock, Duration interval)
        : m_client(std::move(client)), m_server(std::move(server)), m_clock(clock), m_interval(interval) {}

    QCoro::Task<Result<Reading>> read();
    void handle(const Request& request);

private:
    QCoro::Task<> readPublications(Reading* reading);

    std::unique_ptr<SqlClient> m_client;
    QString m_server;
    const Clock& m_clock;
    Duration m_interval;
    /// By database.
    QMap<QString, Publications> m_publications;
    QMap<QString, Instant> m_publicationsChanged;
};

} // namespace hw::postgres
