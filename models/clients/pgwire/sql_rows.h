#pragma once

#include <QJsonArray>

struct pg_result;

namespace hw {

/// The rows of a result in text form, as `SqlAnswer` has them.
QJsonArray rowsOf(const pg_result* result);

} // namespace hw
