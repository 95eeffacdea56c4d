#pragma once

#include <QJsonValue>
#include <QString>

#include <optional>

namespace hw::couchdb {

/// A place in a database's changes. The token is opaque and is what goes back to the server. Its numeric prefix
/// sums the shards' counters, so it serves for distances only, and those are approximate.
struct Sequence {
    QString token = QStringLiteral("0");
    std::optional<qint64> number = 0;

    /// Reads 1.x's and PouchDB's integers, "N-opaque" from 2.x on, and BigCouch's [N, "opaque"], bare or as a
    /// string.
    static std::optional<Sequence> parse(const QJsonValue& value);

    bool isStart() const { return number == 0; }
    /// A job's since_seq may be "now": wherever the source has got to when the job starts.
    bool isNow() const { return token == u"now"; }
    /// The grouped number, or the start of the token if it has none.
    QString text() const;
    /// Whether both mean one place. Tokens for the same place can differ.
    bool samePlace(const Sequence& other) const;

    bool operator==(const Sequence&) const = default;
    void fields(auto& field) { field("token", token)("number", number); }
};

inline std::optional<qint64> numberOf(const std::optional<Sequence>& sequence) {
    return sequence ? sequence->number : std::nullopt;
}

/// How far `to` lies beyond `from`; 0 if it does not, and nothing if that cannot be told.
std::optional<qint64> distance(const Sequence& from, const Sequence& to);

} // namespace hw::couchdb
