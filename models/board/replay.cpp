#include "models/board/replay.h"

namespace hw {

Replay::Replay(Board& board, Feed& feed) : m_board(board), m_feed(feed) {
    connect(&feed, &Feed::startedOver, this, [this] { m_wanted.reset(); });
}

TimeRange Replay::reach() const {
    return m_feed.about().extent.value_or(TimeRange{{}, m_board.present()});
}

bool Replay::away() const {
    return m_board.showsPast() && !(confined() && m_board.time() == reach().to);
}

QFuture<void> Replay::goTo(std::optional<Instant> time) {
    if (confined())
        m_wanted = std::clamp(time.value_or(reach().to), reach().from, reach().to);
    else if (time && *time < m_board.present())
        m_wanted = time;
    else
        m_wanted.reset();

    if (!m_arrival)
        m_arrival.emplace();
    QFuture<void> arrival = m_arrival->future();
    if (!m_wanted) {
        m_board.showPresent();
        arrive();
    } else if (!m_fetching) {
        fetch(*m_wanted);
    }
    return arrival;
}

void Replay::step(bool forwards) {
    const Instant from = m_fetching && m_wanted ? *m_wanted : m_board.time();
    const auto moment = m_board.happenings().nextMoment(from, forwards, {reach().from, reach().to - 1ms});
    if (moment || forwards)
        goTo(moment);
}

void Replay::fetch(Instant time) {
    m_fetching = true;
    const auto fetchState = [this, time] {
        whenReady(m_feed.stateAt(time), this,
                  [this, time](const Result<QList<Verdict>>& verdicts) { receive(time, verdicts); });
    };
    if (!m_board.happenings().partial()) {
        fetchState();
        return;
    }
    // The Board may have forgotten what led up to that time.
    const Recall earlier{.range = {{}, time}, .order = Recall::Order::NewestFirst};
    whenReady(m_feed.recall(earlier), this, [this, fetchState](const Recalled& recalled) {
        m_board.borrow(recalled);
        fetchState();
    });
}

void Replay::receive(Instant time, const Result<QList<Verdict>>& verdicts) {
    m_fetching = false;
    if (m_wanted) {
        m_failure.reset();
        if (!verdicts)
            m_failure = verdicts.error();
        m_board.showPast(verdicts.value_or(QList<Verdict>()), time);
    }
    // Showing a time can make a view ask for another.
    if (m_fetching)
        return;
    if (m_wanted && *m_wanted != time)
        fetch(*m_wanted);
    else
        arrive();
}

void Replay::arrive() {
    if (m_arrival)
        m_arrival->fulfil();
    m_arrival.reset();
}

} // namespace hw
