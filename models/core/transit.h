#pragma once

#include "models/core/endpoint.h"
#include "models/core/marks.h"
#include "models/core/shared.h"
#include "models/core/slot_trail.h"

#include <QMap>
#include <QSet>

namespace hw {

/// When data is lost if nothing is done.
struct Expiry {
    Instant time;
    /// A clause in the present tense: "PostgreSQL gives up the slot shop".
    QString what;
    /// Goes before "in 48 min": "slot lost".
    QString brief;

    bool operator==(const Expiry&) const = default;
    void fields(auto& field) { field("time", time)("what", what)("brief", brief); }
};

/// What a PostgreSQL publication does not send. Tables are named "schema.table".
struct Unpublished {
    QStringList tables;
    /// It sends only some rows of these.
    QStringList filteredTables;
    /// It sends only some columns of these.
    QStringList narrowedTables;
    /// Some of "inserts", "updates" and "deletes".
    QStringList operations;
    /// The names under which a table's changes are sent in place of its own: those of its partitions, or that of
    /// the table of which it is one.
    QMap<QString, QStringList> sentAs;

    bool operator==(const Unpublished&) const = default;
};

/// A table that had rows in it when it was attached as a partition.
struct Attachment {
    QString table;
    /// Its name, and the publications that lacked it, when it was last seen before that.
    QString formerName;
    QStringList lackedBy;
    Instant noticed;

    bool operator==(const Attachment&) const = default;
};

/// The tables of a PostgreSQL database.
struct DatabaseTables {
    /// No publication sends these.
    QStringList unlogged;
    /// Their replica identity is an index that lacks a column of the primary key, so a delete comes without its
    /// key.
    QStringList deletedWithoutKey;
    /// They look like detached partitions, and have not been seen to take a write.
    QStringList detachedAndUnwritten;
    QList<Attachment> attachments;
    /// All of them, unless there are too many.
    std::optional<QSet<QString>> inLowerCase;

    bool operator==(const DatabaseTables&) const = default;
};

/// What a pipeline that holds a reader's place knows of that reader. It is not stored.
struct Holding {
    /// The reader has confirmed every change up to then.
    std::optional<Instant> confirmedUpTo;
    /// The position that is confirmed, and one that is no earlier than where its present or next client begins.
    std::optional<qint64> confirmed;
    std::optional<qint64> clientBeganBy;
    std::optional<IdleAdvance> lastIdleAdvance;
    /// The server shows what the reader has received, and not only what it has confirmed.
    bool receiptIsSeen = false;
    /// At each poll, the time in milliseconds up to which the reader had received every change.
    Marks received;
    /// Since when the reader has not been connected, or has been sent nothing although changes wait.
    std::optional<Instant> inactiveSince;
    std::optional<Instant> unsentSince;
    /// How far the server's clock is ahead of this machine's.
    Duration clockAhead{};
    /// By publication. Nothing if they could not be read.
    std::optional<QMap<QString, Unpublished>> unpublished;
    DatabaseTables tables;
    Instant publicationsReadAt;
    /// Their database's turn to be read has not come yet.
    bool publicationsAreAwaited = false;

    bool operator==(const Holding&) const = default;
};

/// A stretch of time whose changes a stage is not given. Removing the cause does not bring them back.
struct Omission {
    Instant noticed;
    /// A copy that began after this makes up for it. Nothing while it has been too brief to count.
    std::optional<Instant> until;
    /// Its cause is still there.
    bool goesOn = false;
    /// When the stage was first seen to take changes again.
    std::optional<Instant> resumed;

    bool operator==(const Omission&) const = default;
    void fields(auto& field) { field("noticed", noticed)("until", until)("goes_on", goesOn)("resumed", resumed); }
};

/// By table, or under `allTables`.
using Omissions = QMap<QString, Omission>;
inline constexpr auto allTables = "";

/// A copy of everything, after which a stage needs no change from before its beginning.
struct FreshCopy {
    /// Of one that may yet be abandoned.
    std::optional<Instant> underWaySince;
    /// Of the last one that was finished.
    std::optional<Instant> lastBegan;

    bool operator==(const FreshCopy&) const = default;
    void fields(auto& field) { field("under_way_since", underWaySince)("last_began", lastBegan); }
};

/// The signs of one kind that a stage has skipped changes, by their times.
struct GapSigns {
    /// The latest that a finding has told of.
    Instant told;
    /// Up to this one they are dismissed, or made up for by a copy.
    Instant settled;

    bool operator==(const GapSigns&) const = default;
    void fields(auto& field) { field("told", told)("settled", settled); }
};

/// A pipeline's part in a flow: what it is linked by, and how far the data has got through it.
struct Transit {
    /// How much it holds the data up, from least to most.
    enum class Hold : std::uint8_t { None, Slow, Unseen, Troubled, Stopped };

    /// No data passes it at present. One that has only lost data earlier may well be moving.
    bool standsStill() const { return hold == Hold::Stopped && !afterLoss; }

    /// False for a pipeline that is no stage of any flow, such as a broker.
    bool isStage = false;
    QList<Endpoint> reads;
    QList<Endpoint> writes;

    /// All that was in its input by this time has passed it. It is never later than the truth.
    std::optional<Instant> passedUpTo;
    /// Something has been waiting for it at least since then.
    std::optional<Instant> waitingSince;
    /// A sentence on why `completeUpTo` is not known, or why it may be well before the truth.
    QString caveat;
    /// Nothing is known to be waiting, but that cannot be proved. An old `completeUpTo` then shows no delay.
    bool mayBeCurrent = false;
    /// It is copying what there was at the start, before which nothing is complete.
    bool firstCopy = false;
    /// It holds a reader's place, and is itself the reason that the reader gets nothing.
    bool failsItsReader = false;
    /// Its health is only that of the slot or group that it reads through.
    bool mirrorsHolder = false;
    std::optional<Expiry> deadline;
    /// What it passes on, in records a second.
    std::optional<double> rate;
    /// For its box in a flow: "Holds 6.1 of 10 GB" over "Grows by 81 MB a minute". Without them the state is shown.
    QString headline;
    QString detail;
    Shared<Holding> holding;
    Omissions omissions;
    /// A slot has its reader's.
    FreshCopy freshCopy;
    std::optional<SlotTrail> slotTrail;
    GapSigns lostPositions;
    GapSigns skippedStatements;
    GapSigns relistedTables;
    GapSigns attachedRows;
    /// The tables that have got rows by ATTACH PARTITION, and the last attachment that has been looked at.
    Omissions rowsAttachedTo;
    Instant attachmentsNotedUpTo;
    /// The group that it reads through was there, and has not been since.
    bool lostItsGroup = false;

    // The engine sets the rest, though a tracker may raise `hold`.

    /// Every change made at the origin before this time has passed it.
    std::optional<Instant> completeUpTo;
    /// Data is known to be missing here or earlier in the flow.
    bool afterLoss = false;
    /// It may have skipped data, so nothing is proved of it, or of a stage that reads through it.
    bool mayHaveSkipped = false;
    Hold hold = Hold::None;
    /// Its own evidence puts the fault in what it reads.
    bool blamesInput = false;
    /// A digest of the stages that `completeUpTo` took into account.
    qint64 basis = 0;
    /// The slot or group that it reads through is watched.
    bool hasHolder = false;

    bool operator==(const Transit&) const = default;
    void fields(auto& field) {
        field("stage", isStage)("reads", reads)("writes", writes)("passed", passedUpTo)("waiting", waitingSince);
        field("caveat", caveat)("may_be_current", mayBeCurrent)("first_copy", firstCopy);
        field("fails_reader", failsItsReader)("deadline", deadline)("rate", rate)("headline", headline);
        field("detail", detail)("complete", completeUpTo)("after_loss", afterLoss)("hold", hold);
        field("blames_input", blamesInput)("basis", basis)("omissions", omissions)("has_holder", hasHolder);
        field("fresh_copy", freshCopy)("may_have_skipped", mayHaveSkipped)("slot_trail", slotTrail);
        field("lost_its_group", lostItsGroup)("lost_positions", lostPositions);
        field("skipped_statements", skippedStatements)("relisted_tables", relistedTables);
        field("attached_rows", attachedRows)("rows_attached_to", rowsAttachedTo);
        field("attachments_noted", attachmentsNotedUpTo);
    }
};

/// A stage's series: the seconds from its `completeUpTo` to the poll, and for a linked stage that time itself.
inline constexpr auto behindOriginSeries = "behind_origin";
inline constexpr auto completeUpToSeries = "complete_up_to";

/// A change is stamped a moment before others can see it, so a time at the origin is taken to be this much earlier.
inline constexpr Duration commitMargin = 200ms;

} // namespace hw
