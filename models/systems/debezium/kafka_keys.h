#pragma once

#include "models/clients/kafka/topic_reader.h"
#include "models/source/system.h"

/// The `kafka` block of a Debezium source.
namespace hw::debezium {

struct KafkaSettings {
    KafkaConnection connection;
    /// Its topic is empty if only signals are read.
    TopicSelection notifications;
    QString signalTopic;
};

Result<KafkaSettings> readKafkaSettings(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets);
QList<Field> kafkaFields();

} // namespace hw::debezium
