#pragma once

#include "models/core/clock.h"

#include <QString>

#include <optional>

namespace hw::cockroach {

/// A hybrid logical clock timestamp. It has 29 significant digits, so it must never pass through a double.
struct Hlc {
    qint64 wallNanoseconds = 0;
    qint64 logical = 0;

    /// Reads "1741616141951323000.0000000001". Empty and zero mean that there is no checkpoint yet.
    static std::optional<Hlc> parse(const QString& decimal);

    QString text() const { return QString("%1.%2").arg(wallNanoseconds).arg(logical, 10, 10, QChar('0')); }
    Instant time() const { return fromUnixMs(wallNanoseconds / 1'000'000); }

    auto operator<=>(const Hlc&) const = default;
    void fields(auto& field) { field("wall", wallNanoseconds)("logical", logical); }
};

} // namespace hw::cockroach
