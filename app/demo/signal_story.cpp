#include "app/demo/flow_story.h"

namespace hw::demo {
namespace {

/// The signals behind the incremental snapshots of ConnectStory.
class SignalStory : public TopicRecords {
public:
    explicit SignalStory(const StoryClock& clock) : m_clock(clock) {}

    QCoro::Task<Result<KafkaBatch>> read() override {
        KafkaBatch batch{.caughtUp = true};
        for (; m_next < std::ssize(sent) && sent.at(m_next).time <= m_clock.seconds(); ++m_next) {
            const Sent& signal = sent.at(m_next);
            batch.records << KafkaRecord{.offset = m_next,
                                         .time = m_clock.timeAt(signal.time),
                                         .key = signal.connector,
                                         .value = signal.value};
        }
        co_return batch;
    }
    void retryRefusedPassword() override {}

private:
    struct Sent {
        double time;
        const char* connector;
        const char* value;
    };

    static constexpr std::array<Sent, 3> sent{
        {{trialStarts - 1, "inventory",
          R"({"id": "test-1", "type": "execute-snapshot", "data": {"data-collections": ["public.stock"]}})"},
         {trialStops - 1, "inventory", R"({"id": "stop-test-1", "type": "stop-snapshot", "data": {}})"},
         {repairStarts - 1, "billing",
          R"({"id": "fix-4471", "type": "execute-snapshot", "data": {"data-collections":
              ["public.customers", "public.audit_log", "public.invoices", "public.payments"]}})"}}};

    const StoryClock& m_clock;
    qint64 m_next = 0;
};

} // namespace

std::unique_ptr<TopicRecords> makeSignalStory(const StoryClock& clock) {
    return std::make_unique<SignalStory>(clock);
}

} // namespace hw::demo
