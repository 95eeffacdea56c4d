#pragma once

#include "models/systems/debezium/connector_state.h"
#include "models/systems/debezium/relisted_tables.h"

namespace hw::debezium {

struct FirstLook;

/// A connector's own signs that it has skipped changes. None is proof: a lost log may have been put back,
/// a statement may be about another database's table of the same name, and a table may not have changed.
struct PossibleGaps {
    /// It stopped for want of its database's log or its slot, or its offsets were deleted.
    struct LostPosition {
        Instant noticed;
        bool offsetsDeleted = false;
        bool hasRunSince = false;
        /// Its database has said that the position is lost, even if the offsets were deleted afterwards.
        bool wasRefused = false;

        void fields(auto& field) {
            field("noticed", noticed)("offsets_deleted", offsetsDeleted)("has_run", hasRunSince);
            field("refused", wasRefused);
        }
    };
    /// Changes to one table that the binlog had as statements.
    struct Statements {
        Instant last;
        /// The last that was surely new, and not an earlier line read again.
        Instant lastNew;

        void fields(auto& field) { field("last", last)("last_new", lastNew); }
    };

    std::optional<LostPosition> lostPosition;
    bool hasOffsets = false;
    /// By the table's name as the statement gives it, which may lack its database.
    QMap<QString, Statements> statements;
    RelistedTables relisted;

    void follow(const Sighting& sighting, const std::optional<Fault>& fault, const QStringList& topics,
                Instant now);

    void fields(auto& field) {
        field("lost_position", lostPosition)("has_offsets", hasOffsets)("statements", statements);
        field("relisted", relisted);
    }

private:
    void followPosition(const Sighting& sighting, const std::optional<Fault>& fault, Instant now);
    void noteStatement(const QString& table, Instant time);
};

/// Its omissions and its slot's jumps must be judged first, since they follow its snapshots and may tell of the
/// same gap.
void judgePossibleGaps(const FirstLook& look, const Neighbours& neighbours, PipelineSummary& summary,
                       Update& update);

} // namespace hw::debezium
