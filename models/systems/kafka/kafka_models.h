#pragma once

#include "models/core/topic_state.h"
#include "models/systems/kafka/broker.h"
#include "models/systems/kafka/group.h"

namespace hw::kafka {

struct GroupRow : PipelineRow {
    enum Column : std::uint8_t {
        Mark,
        Name,
        Status,
        Members,
        Lag,
        Waiting,
        Trend,
        CompleteUpTo,
        Outlook,
        columnCount
    };

    Shared<Group> detail;

    Cell cell(int column) const;
    bool operator==(const GroupRow&) const = default;
};

struct TopicRow : TopicState {
    enum Column : std::uint8_t {
        Mark,
        Name,
        Partitions,
        Replicas,
        Offline,
        UnderReplicated,
        Rate,
        Keeps,
        Readers,
        columnCount
    };

    QString source;
    QString name;
    bool outOfSight = false;

    QString key() const { return name; }
    Health health() const { return outOfSight ? Health::Unknown : TopicState::health(); }
    bool stale() const { return outOfSight; }
    Cell cell(int column) const;
    bool operator==(const TopicRow&) const = default;
};

/// Kafka's share of a Board.
class KafkaModels : public SystemModels {
public:
    void apply(const Verdict& verdict) override;
    void forget(const QString& source) override;

    BrokerTable brokers;
    PipelineTable<GroupRow> groups;
    KeyedTableModel<TopicRow> topics;

private:
    /// By source and name.
    QHash<QString, QHash<QString, TopicState>> m_topics;
};

bool isGroup(const PipelineSummary& pipeline);

} // namespace hw::kafka
