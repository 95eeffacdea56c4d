#include "models/systems/postgres/slot_poller.h"

namespace hw::postgres {

void Poller::handle(const Request& request) {
    if (request.kind != Request::Kind::Refresh)
        return;
    m_client->retryRefusedPassword();
    m_publications.clear();
}

QCoro::Task<Result<Reading>> Poller::read() {
    const Instant began = m_clock.now();
    const QString statement = slotsStatement();
    const auto answer = co_await m_client->ask(statement, QString());
    if (!answer)
        co_return fail(answer.error());
    Result<Reading> reading = parseSlots(*answer, {began, m_clock.now()});
    if (reading) {
        reading->server = m_server;
        co_await readPublications(&*reading);
    }
    co_return reading;
}

QCoro::Task<> Poller::readPublications(Reading* reading) {
    // Each takes a connection of its own, so they are read at every tenth poll, and only for a while at each.
    // One that has just changed is read at every poll, since a migration may be halfway.
    const Duration every = 10 * m_interval;
    const QDeadlineTimer until(3s);
    const QString statement = publicationsStatement();
    QStringList databases;
    for (const SlotReading& slot : std::as_const(reading->slotList)) {
        if (slot.plugin == "pgoutput" && !databases.contains(slot.database))
            databases << slot.database;
    }
    m_publications.removeIf([&](const auto& each) { return !databases.contains(each.key()); });
    m_publicationsChanged.removeIf([&](const auto& each) { return m_clock.now() - each.value() >= every; });
    std::ranges::stable_sort(databases, {},
                             [this](const QString& each) { return m_publications.value(each).readAt; });
    for (const QString& database : std::as_const(databases)) {
        const Publications last = m_publications.value(database);
        const bool due =
            std::chrono::abs(m_clock.now() - last.readAt) >= every || m_publicationsChanged.contains(database);
        if (due && !until.hasExpired()) {
            const Instant asked = m_clock.now();
            const auto answer = co_await m_client->ask(statement, database);
            const Result<Catalogue> catalogue = answer.map(parsePublications);
            if (m_publications.contains(database) && catalogue && last.catalogue &&
                catalogue->byPublication != last.catalogue->byPublication)
                m_publicationsChanged.insert(database, asked);
            // A one-off check needs two counts, to see a write to a detached table.
            if (!m_publications.contains(database) && catalogue && !catalogue->detached.isEmpty())
                m_publicationsChanged.insert(database, asked);
            m_publications.insert(database, {catalogue, asked});
        }
    }
    reading->publications = m_publications;
}

} // namespace hw::postgres
