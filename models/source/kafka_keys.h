#pragma once

#include "models/clients/kafka/kafka_handle.h"
#include "models/source/system.h"

/// The keys of a source's `kafka` block that say how to reach the cluster and who to be there.
namespace hw {

Result<KafkaConnection> readKafkaConnection(const SourceConfig& source, const std::shared_ptr<Secrets>& secrets);

/// The block's rows: its address, then `own`, the login, and `ownAdvanced`.
QList<Field> kafkaBlockFields(const QList<Field>& own, const QList<Field>& ownAdvanced = {});

} // namespace hw
