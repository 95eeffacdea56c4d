#pragma once

#include "models/core/secret.h"
#include "models/source/system.h"

namespace hw {

/// A password or token that the workspace says where to find.
struct NeededSecret {
    /// "the password of source main for prometheus.url"
    QString what;
    Secret secret;
};

/// Those that the source will ask for when it logs in, found without contacting any server.
QList<NeededSecret> secretsNeededBy(const SourceConfig& source, const System& system,
                                    const std::shared_ptr<Secrets>& secrets);

} // namespace hw
