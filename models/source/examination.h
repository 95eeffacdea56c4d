#pragma once

#include "models/source/system.h"

namespace hw {

/// One poll of a source, with every question that it asked.
struct Examination {
    SourceConfig source;
    Update update;
    QList<Exchange> exchanges;
};

} // namespace hw
