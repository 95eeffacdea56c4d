#pragma once

#include <QStringList>

#include <cstdint>

namespace hw {

/// What a pipeline reads or writes. Two pipelines are linked when one writes what the other reads.
struct Endpoint {
    /// A slot and a group are pipelines too. Each holds the place of the one pipeline that reads through it.
    enum class Kind : std::uint8_t { Slot, Topic, Group, Database };

    Kind kind = Kind::Topic;
    QString name;
    /// What its server calls itself, whatever address it is reached by. Empty if that is not known.
    QString identity;
    /// Its server's addresses, as "host:port".
    QStringList addresses;

    /// A topic whose name ends in a dot stands for all topics that begin so.
    bool isPrefix() const { return kind == Kind::Topic && name.endsWith('.'); }
    bool covers(const QString& other) const { return isPrefix() ? other.startsWith(name) : other == name; }
    bool holdsAPlace() const { return kind == Kind::Slot || kind == Kind::Group; }

    bool operator==(const Endpoint&) const = default;
    void fields(auto& field) { field("kind", kind)("name", name)("identity", identity)("addresses", addresses); }
};

} // namespace hw
