#pragma once

#include "models/board/board.h"

/// Checks what a person asks to add against a Board's present. A window does so for its own user, and a hub does so
/// again for each client.
namespace hw {

/// The annotations as they are to be stored, all dated `now` and with their subjects in words. Of each it takes
/// only what its type lets a person choose. A silence may name its source and its pipeline in place of their ids.
Result<QList<Annotation>> signedBy(const QString& author, const QList<Annotation>& asked, const Board& board,
                                   Instant now);

/// The open findings of a pipeline, or with no pipeline those about the source itself. `rule` may be empty for all.
Result<QList<Finding>> findingsNamed(const Board& board, const QString& source, const QString& pipeline,
                                     const QString& rule);

} // namespace hw
