#pragma once

#include "models/systems/couchdb/job_memory.h"

#include <QSet>

namespace hw::couchdb {

/// Turns a CouchDB source's readings into Updates.
class Tracker {
public:
    explicit Tracker(Rules rules) : m_rules(rules) {}

    Update track(const Reading& reading, Instant now);
    /// The jobs that most need their databases read.
    const QSet<QString>& suspects() const { return m_suspects; }
    /// The jobs with a sign of lost data that is due to be verified.
    const QSet<QString>& toConfirm() const { return m_toConfirm; }

    QByteArray save() const { return codec::encode(m_memory); }
    void restore(const QByteArray& memory) { m_memory = codec::decode<Memory>(memory).value_or(Memory{}); }

private:
    struct Memory {
        static constexpr int version = 1;

        QHash<QString, JobMemory> jobs;
        QString serverUuid;
        std::optional<Instant> uuidChanged;

        void fields(auto& field) { field("jobs", jobs)("uuid", serverUuid)("uuid_changed", uuidChanged); }
    };

    void followIdentity(const Job& job, const Ends& ends, JobMemory& memory, Update& update) const;
    void trackJob(const Job& job, const Reading& reading, Update& update, QHash<QString, Replication>& rows);
    void trackRemoved(const Reading& reading, Update& update, const QHash<QString, Replication>& rows);
    void noteUnreadEnds(Update& update) const;

    Rules m_rules;
    Memory m_memory;
    QSet<QString> m_suspects;
    QSet<QString> m_toConfirm;
    qsizetype m_runningJobs = 0;
    /// By checkpoint id, the name of the continuous job that is seen at this poll to run on from that checkpoint.
    QHash<QString, QString> m_carriedOnBy;
    RecordSender<Replication> m_rows;
    RecordSender<CheckpointLog> m_logs;
};

} // namespace hw::couchdb
