#include "models/feed/outbox.h"

#include <QSet>

#include <mutex>

namespace hw {
namespace {

/// Puts in front of `later` those of `earlier` that it has no newer copy of.
template <class T, class Key>
void keepEarlier(const QList<T>& earlier, QList<T>& later, Key (T::*keyOf)() const) {
    QSet<Key> replaced;
    for (const T& each : std::as_const(later))
        replaced << (each.*keyOf)();
    QList<T> kept = earlier;
    kept.removeIf([&](const T& each) { return replaced.contains((each.*keyOf)()); });
    later = kept + later;
}

} // namespace

Verdict joined(const Verdict& earlier, Verdict later) {
    keepEarlier(earlier.update.records, later.update.records, &Record::identity);
    keepEarlier(earlier.findings, later.findings, &Finding::key);
    // An event that is sent again keeps the time at which it was first learned.
    QHash<QString, Instant> learned;
    for (const Event& event : earlier.update.events)
        learned.insert(event.key(), event.learned);
    for (Event& event : later.update.events)
        event.learned = learned.value(event.key(), event.learned);
    keepEarlier(earlier.update.events, later.update.events, &Event::key);
    return later;
}

bool Outbox::putVerdict(Verdict verdict) {
    const std::scoped_lock lock(m_mutex);
    const QString source = verdict.source;
    Verdict* waiting = m_joinable.take(source);
    if (waiting && !verdict.retired) {
        *waiting = joined(*waiting, std::move(verdict));
        m_joinable.insert(source, waiting);
        return false;
    }
    auto& added = std::get<Verdict>(m_items.emplace_back(std::move(verdict)));
    if (!added.retired)
        m_joinable.insert(source, &added);
    return m_items.size() == 1;
}

bool Outbox::putTick(Instant now) {
    const std::scoped_lock lock(m_mutex);
    if (m_tick) {
        *m_tick = now;
        return false;
    }
    m_tick = &std::get<Instant>(m_items.emplace_back(now));
    return m_items.size() == 1;
}

bool Outbox::put(const Delivery& delivery) {
    const std::scoped_lock lock(m_mutex);
    m_joinable.clear();
    m_tick = nullptr;
    m_items.emplace_back(delivery);
    return m_items.size() == 1;
}

std::optional<Outbox::Item> Outbox::take() {
    const std::scoped_lock lock(m_mutex);
    if (m_items.empty())
        return std::nullopt;
    Item& first = m_items.front();
    if (const auto* verdict = std::get_if<Verdict>(&first); verdict && m_joinable.value(verdict->source) == verdict)
        m_joinable.remove(verdict->source);
    if (m_tick == std::get_if<Instant>(&first))
        m_tick = nullptr;
    std::optional<Item> taken = std::move(first);
    m_items.pop_front();
    return taken;
}

} // namespace hw
