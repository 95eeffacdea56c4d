#pragma once

#include "models/clients/prometheus/prometheus_past.h"
#include "models/source/watcher.h"

namespace hw::prometheus {

/// A PollingWatcher that also fills a new source's past, if its Poller has a Reader. That starts with the second
/// poll, so it does not delay the first verdict.
///
/// The Poller gives `prometheus()` and `readingOf(round)`. The Tracker gives `recall()`, a function that turns
/// successive past Readings and their times into samples.
template <class Poller, class Tracker>
class BackfillingWatcher : public PollingWatcher<Poller, Tracker> {
    using Base = PollingWatcher<Poller, Tracker>;

public:
    using Base::Base;

    QCoro::Task<Update> poll() override {
        Result<bool> fetched = false;
        if (m_past && m_readable)
            fetched = co_await m_past->advance();
        Update update = co_await Base::poll();
        m_readable = update.health != Health::Unknown;
        if (m_readable)
            followPast(fetched, update);
        co_return update;
    }

    /// A source that has never been read is still new after its settings have been corrected.
    QByteArray save() const override { return m_everRead ? Base::save() : QByteArray(); }
    void restore(const QByteArray& memory) override {
        m_everRead = m_begun = !memory.isEmpty();
        Base::restore(memory);
    }

private:
    void followPast(const Result<bool>& fetched, Update& update) {
        constexpr int mostFailures = 3;
        m_everRead = true;
        Reader* reader = this->poller().prometheus();
        if (!m_begun && reader && reader->api().settings().backfill > 0ms &&
            std::ranges::any_of(reader->roster().targets,
                                [](const Target& each) { return each.page.has_value(); })) {
            m_begun = true;
            m_past.emplace(*reader);
        } else if (fetched == true) {
            auto recall = this->tracker().recall();
            m_past->play([&](Instant time, const Round& round) {
                update.past << PastRound{time, recall(this->poller().readingOf(round), time)};
            });
            m_past.reset();
        } else if (!fetched && ++m_failures == mostFailures) {
            m_remark = "the charts' past could not be fetched: " + fetched.error().message;
            m_past.reset();
        }
        if (!m_remark.isEmpty())
            update.remark += (update.remark.isEmpty() ? "" : ", ") + m_remark;
    }

    std::optional<Past> m_past;
    QString m_remark;
    int m_failures = 0;
    bool m_everRead = false;
    bool m_begun = false;
    bool m_readable = false;
};

} // namespace hw::prometheus
