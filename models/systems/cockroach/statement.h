#pragma once

#include "models/core/clock.h"

#include <QMap>
#include <QStringList>

#include <optional>

namespace hw::cockroach {

/// A job's CREATE CHANGEFEED statement, which is the only place where the admin endpoint gives its sink and
/// options. Every secret in it is already masked.
struct Statement {
    /// As written, from CREATE to the end of the sink.
    QString head;
    /// For a query feed, from AS to the end.
    QString query;
    QStringList tables;
    QString sink;
    /// The sink's `topic_prefix` and `topic_name`, which tell two feeds to one cluster apart and are no secret.
    QString topicNaming;
    /// A flag has an empty value.
    QMap<QString, QString> options;

    static Statement parse(const QString& description);

    /// The statement with each table under the one of `fullNames` that it stands for, so that it means the same in
    /// any database. Nothing if one of them is not known.
    std::optional<Statement> withFullNames(const QStringList& fullNames) const;
    /// It sends all of the other's tables to the same place, in the same shape.
    bool doesTheWorkOf(const Statement& other) const;

    /// The label of the feed's metrics.
    QString scope() const;
    bool scansFirst() const;
    std::optional<Duration> duration(const QString& option) const;
    /// The sink's scheme and host.
    QString sinkServer() const;
    QString optionsText() const;
    /// The statement, rebuilt.
    QString text() const;

    bool operator==(const Statement&) const = default;
    void fields(auto& field) {
        field("head", head)("query", query)("tables", tables)("sink", sink)("topic_naming", topicNaming)("options",
                                                                                                         options);
    }
};

/// A Go duration ("1m30s") or a SQL interval ("4 days", "96:00:00").
std::optional<Duration> parseInterval(const QString& text);

QString sqlString(const QString& text);
/// "db.schema.table" with each part quoted.
QString sqlTableName(const QString& dotted);

} // namespace hw::cockroach
