#pragma once

#include "models/systems/couchdb/checkpoint_pair.h"

#include <QCoroTask>

#include <functional>

namespace hw {
class HttpClient;
} // namespace hw

namespace hw::couchdb {

/// Two checkpoints to compare outside any workspace: on two servers, or in two saved files.
struct Comparison {
    /// A URL may carry credentials. Otherwise they come from COUCHDB_SOURCE_USER and COUCHDB_SOURCE_PASSWORD, or
    /// the same with TARGET, or COUCHDB_USER and COUCHDB_PASSWORD for both.
    QString sourceUrl;
    QString targetUrl;
    QString database;
    QString targetDatabase; ///< If it differs.
    QString replicationId;
    QString caFile;

    QString sourceFile;
    QString targetFile;

    QString sinceSeq;
};

/// Fails only for a request that makes no sense; an end that cannot be read is part of the answer.
QCoro::Task<Result<CheckpointPair>> compare(Comparison comparison, HttpClient* http, const Clock* clock);
/// The same, for a thread that has nothing else to do. It gives up soon after `cancelled` turns true.
Result<CheckpointPair> compareAndWait(const Comparison& comparison, const std::function<bool()>& cancelled);

} // namespace hw::couchdb
