#pragma once

#include "models/core/result.h"

#include <QList>

class QIODevice;

namespace hw::cockroach {

/// The lines of a CockroachDB log that concern changefeeds and their Kafka producers, redacted.
struct LogExcerpt {
    struct Line {
        qint64 number = 0;
        QString time;
        QString message;
        bool connectionFailure = false;
    };

    /// The newest, if there are more than `mostLines`.
    QList<Line> lines;
    qint64 linesRead = 0;
    qint64 matching = 0;
    qint64 connectionFailures = 0;

    static constexpr qsizetype mostLines = 5000;

    /// Whether a file's first bytes are a CockroachDB log's.
    static bool recognises(const QByteArray& head);
    /// Reads the text and JSON log formats. It stops early if `keepGoing` returns false.
    static LogExcerpt read(QIODevice& log, const std::function<bool()>& keepGoing);
};

} // namespace hw::cockroach
