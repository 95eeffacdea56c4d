#pragma once

#include "models/core/health.h"
#include "models/core/series.h"

#include <QMetaType>

#include <compare>

namespace hw {

/// "38 of 240".
struct Ratio {
    qint64 part = 0;
    qint64 whole = 0;
};

/// The time from `since` to the Board's time.
struct Age {
    Instant since;
};

/// A state's identifier, such as `keeping_up`, with the health that goes with it.
struct State {
    Health health = Health::Unknown;
    QString name;

    bool operator==(const State&) const = default;
};

/// A raw value in a table, for the view to word. Empty means unknown, which is never shown as 0.
using Cell = std::variant<std::monostate, QString, qint64, Duration, Instant, Age, Ratio, Health, State, SeriesKey>;

template <class T>
Cell cellOf(const std::optional<T>& value) {
    return value ? Cell(*value) : Cell();
}

/// Roles that every table and tree answers.
enum ItemRole : std::uint16_t {
    CellRole = Qt::UserRole, ///< The Cell.
    HealthRole,              ///< The row's Health, as an int.
    StaleRole,               ///< True if the row shows the last that was known rather than the present.
    SourceRole,              ///< The id of the row's source.
    KeyRole,                 ///< The row's key within its source.
    LabelsRole,              ///< Each of the row's labels as "name=value", if it is about a pipeline.
    TitleRole,               ///< Of a worded header: the column's title alone, without the time zone.
};

} // namespace hw

Q_DECLARE_METATYPE(hw::Cell)
