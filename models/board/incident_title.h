#pragma once

#include "models/board/board_rows.h"

#include <algorithm>

namespace hw {

/// Of an incident's findings, with the cause first: that cause, and whether it has lost data.
inline QString incidentTitle(const QList<FindingRow>& findings) {
    const auto losesData = [](const FindingRow& finding) { return finding.diagnosis.losesData; };
    const bool lossFollows = !losesData(findings.first()) && std::ranges::any_of(findings, losesData);
    return findings.first().diagnosis.summary + (lossFollows ? ", and data was lost" : "");
}

} // namespace hw
