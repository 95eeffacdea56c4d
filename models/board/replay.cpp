#include "models/board/replay.h"

namespace hw {

void Replay::confine(TimeRange extent) {
    m_extent = extent;
    m_board.setPresent(extent.to);
    goTo(std::nullopt);
}

TimeRange Replay::reach() const {
    return m_extent.value_or(TimeRange{{}, m_board.present()});
}

void Replay::goTo(std::optional<Instant> time) {
    if (m_extent)
        m_wanted = std::clamp(time.value_or(m_extent->to), m_extent->from, m_extent->to);
    else
        m_wanted = time < m_board.present() ? time : std::nullopt;
    if (m_wanted && !m_fetching)
        fetch(*m_wanted);
    else if (!m_wanted && m_board.showsPast())
        m_board.show(m_live.present(), std::nullopt);
}

void Replay::step(bool forwards) {
    const Instant from = m_fetching && m_wanted ? *m_wanted : m_board.time();
    if (const auto moment = m_board.happenings().nextMoment(from, forwards, {reach().from, reach().to - 1ms});
        moment || forwards)
        goTo(moment);
}

void Replay::fetch(Instant time) {
    const auto read = [time, recalls = m_board.happenings().partial()](Recorder& recorder) {
        Moment moment{.verdicts = recorder.stateAt(time)};
        if (recalls)
            moment.older = recorder.recall({{}, time}, HistoryFile::Order::NewestFirst);
        return moment;
    };
    m_fetching = true;
    m_archive.ask(read, this, [this, time](const Moment& moment) {
        m_fetching = false;
        if (m_wanted)
            show(time, moment);
        if (!m_fetching && m_wanted && m_wanted != time)
            fetch(*m_wanted);
    });
}

void Replay::show(Instant time, const Moment& moment) {
    m_failure.reset();
    if (!moment.verdicts)
        m_failure = moment.verdicts.error();
    if (moment.older) {
        Happenings happenings = m_board.happenings();
        happenings.borrow(moment.older->findings, moment.older->events);
        m_board.reset(std::move(happenings));
    }
    m_board.show(moment.verdicts.value_or(QList<Verdict>()), time);
}

} // namespace hw
