#pragma once

#include "models/board/keyed_table_model.h"
#include "models/systems/couchdb/checkpoint_diff.h"

namespace hw::couchdb {

/// One line of the side-by-side diff.
struct SessionRow {
    enum Column : std::uint8_t { Session, columnCount };

    QString source;
    qsizetype position = 0;
    DiffRow sides;

    QString key() const { return QString::number(position); }
    Health health() const { return sides.oneSided() || sides.differs() ? Health::Warning : Health::Ok; }
    static bool stale() { return false; }
    Cell cell(int /*column*/) const { return sides.sessionId(); }
    bool operator==(const SessionRow&) const = default;
};

/// One checkpoint pair's sessions, aligned, newest first.
class SessionTable : public KeyedTableModel<SessionRow> {
public:
    void show(const CheckpointPair& pair) {
        QList<SessionRow> lines;
        for (const DiffRow& sides : alignSessions(pair))
            lines << SessionRow{{}, lines.size(), sides};
        replace({}, lines);
    }
};

} // namespace hw::couchdb
