#pragma once

#include "models/core/result.h"

#include <functional>
#include <optional>

namespace hw {

/// One question to a server, in any protocol, and what came of it. Nothing in it has been redacted.
struct Exchange {
    /// "GET http://couch:5984/_active_tasks"
    QString question;
    /// Nothing if it was answered as asked.
    std::optional<Failure> failure;
    /// What the server says that it is, such as "CouchDB/3.3.1".
    QString software;
    /// Left out where it would hold a session's token, or people's records.
    QByteArray reply;
};

template <class T>
std::optional<Failure> failureOf(const Result<T>& result) {
    return result ? std::nullopt : std::optional(result.error());
}

/// It is called on the thread that asked.
using ExchangeObserver = std::function<void(const Exchange&)>;

} // namespace hw
