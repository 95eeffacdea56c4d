#pragma once

#include "tests/live/lab.h"

namespace hw::test {

/// A continuous replication from a database on couch-a to one on couch-b, and the things that can be done to it.
class StagedJob {
public:
    enum End : std::uint8_t { Source, Target };

    /// `host` is the end whose server runs the job.
    StagedJob(Lab& lab, QString database, End host = Source);

    QString key() const { return "_replicator/" + m_document; }
    const QString& database() const { return m_database; }
    const QString& id() const { return m_id; }

    void write(int documents, const QJsonObject& content = {});
    /// Creates the job's document and returns at once.
    void create(QJsonObject options = {});
    /// Creates it and waits until it runs.
    void start(const QJsonObject& options = {});
    /// Waits until both checkpoints are at the source's head.
    void settle();
    void stop();
    /// Starts it, writes, settles and stops: one session.
    void session(int documents);

    /// Copies an end's files, and later puts them back while its server is down.
    void backUp(End end);
    void restore(End end);
    void recreate(End end);
    void deleteCheckpoint(End end);
    /// Sets how many jobs the host runs; with 0 they all wait.
    void allowJobs(int count);

    /// Forces a new session to record itself, and gives the sequence that the server began it from.
    QString actualStart();
    QJsonValue get(End end, const QString& path = {});
    QJsonValue scheduled();
    qint64 documents(End end) { return get(end)["doc_count"].toInteger(); }

private:
    static QString server(End end) { return end == Source ? "couch-a" : "couch-b"; }
    QString databasePath() const;

    Lab& m_lab;
    QString m_database;
    QString m_document;
    End m_host;
    QString m_id;
    QStringList m_knownSessions;
    std::array<QHash<QString, QByteArray>, 2> m_backups;
};

} // namespace hw::test
