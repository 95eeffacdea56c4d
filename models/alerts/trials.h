#pragma once

#include "models/alerts/alert_settings.h"
#include "models/core/worker.h"
#include "models/source/examination.h"
#include "models/workspace/hub_access.h"

namespace hw {

/// Tries settings that have not been saved, apart from all that is being watched. `typed` has the secrets that go
/// with them, by their keychain accounts.
class Trials {
public:
    virtual ~Trials() = default;

    /// What is wrong with a source's settings. It contacts nothing.
    virtual Result<void> check(const SourceConfig& source) = 0;
    /// Cancelling the future abandons the poll.
    virtual QFuture<Update> pollOnce(const SourceConfig& source, const QHash<QString, QString>& typed) = 0;
    /// One poll with the saved secrets, and every question that it asked.
    virtual QFuture<Examination> examine(const SourceConfig& source) = 0;
    virtual QFuture<Result<Recognition>> recognise(const Lookup& lookup) = 0;
    virtual QFuture<Result<void>> sendTestAlert(const Receiver& receiver, const AlertSettings& settings,
                                                const QHash<QString, QString>& typed) = 0;
    /// Whether that hub answers, and takes the token.
    virtual QFuture<Result<void>> tryHub(const HubAccess& access) = 0;
};

} // namespace hw
