#pragma once

#include "models/core/finding.h"
#include "models/core/record.h"
#include "models/core/result.h"
#include "models/core/rule.h"
#include "models/core/rules.h"
#include "models/core/series.h"
#include "models/core/source_status.h"
#include "models/core/transit.h"

#include <QJsonObject>

#include <functional>

namespace hw {

/// A pipeline in a few words, for the overview and the wall. What is not known is empty.
struct Glance {
    enum class Unit : std::uint8_t { Count, Seconds, Bytes };

    QString headline; ///< "27 min behind"
    QString behind;   ///< "27 min 04 s"
    QString outlook;  ///< "caught up in 3 h 33 min"
    /// The series that tells its story best, what that measures, and the value up to which it is unremarkable.
    QString series;
    QString seriesTitle;
    double calmBelow = 1;
    /// When things get worse if nothing is done, which is what `outlook` then says.
    std::optional<Instant> deadline;
    /// The unit of `series`, and the series that it must stay under, if there is one.
    Unit unit = Unit::Count;
    QString limitSeries;

    bool operator==(const Glance&) const = default;
    void fields(auto& field) {
        field("headline", headline)("behind", behind)("outlook", outlook);
        field("series", series)("series_title", seriesTitle)("calm_below", calmBelow)("deadline", deadline);
        field("unit", unit)("limit_series", limitSeries);
    }
};

/// One pipeline at one poll, in terms that name no system.
struct PipelineSummary {
    static constexpr auto kind = "pipeline";
    static constexpr int version = 1;
    QString id;
    QString name;
    QString state = QStringLiteral("unknown");
    /// From a tracker, the best that the pipeline can be called; the ledger worsens it by the open findings.
    Health health = Health::Unknown;
    /// Why the state is unknown, or else a sentence on what it means.
    QString note;
    /// The `values` of `check --json`.
    QJsonObject values;
    /// Set by the ledger when the pipeline could not be read, so that its records are from the last good reading.
    bool outOfSight = false;

    Glance glance;
    /// The servers that it delivers to, as "host:port".
    QStringList reliesOn;

    /// A sentence on what shows that data moves, or that none is waiting. It holds no figure that changes at every
    /// poll. The ledger lets a pipeline be `ok` only if it has this, or a blind spot that says why it cannot.
    QString evidence;
    /// What the configuration gives no way to check. Each says what cannot be seen, then how to remove the spot.
    QStringList blindSpots;
    /// Its work is over, so that it is no loss if the server stops listing it.
    bool finished = false;
    /// How long a health other than `ok` may last with no finding before the ledger opens one. It is `open_after`
    /// unless a rule of the system waits longer for this state, as for a pause.
    std::optional<Duration> patience;
    /// What would settle a state that is not `ok`, for the finding that the ledger opens if no rule does.
    QString nextStep;
    /// The state as it is written in the middle of a sentence, if its identifier does not spell that.
    QString stateTitle;
    Transit transit;
    /// The ledger sets these two from the workspace.
    Labels labels;
    QString runbook;

    /// What to put into words to name the state.
    const QString& stateName() const { return stateTitle.isEmpty() ? state : stateTitle; }

    bool operator==(const PipelineSummary&) const = default;
    void fields(auto& field) {
        field("id", id)("name", name)("state", state)("health", health)("note", note)("values", values);
        field("out_of_sight", outOfSight)("glance", glance)("relies_on", reliesOn);
        field("evidence", evidence)("blind_spots", blindSpots)("finished", finished)("state_title", stateTitle);
        field("transit", transit)("labels", labels)("runbook", runbook);
    }
};

/// Something that happened at an instant. `pipeline` is empty if it happened to the whole source.
struct Event {
    static constexpr auto kind = "event";
    static constexpr int version = 1;

    Instant time;
    QString pipeline;
    QString label;
    QString detail;
    /// For one that took a while. It is sent again, under the same key, as this moves on.
    std::optional<Instant> until;
    /// These two are set by the ledger.
    QString source;
    Instant learned;

    /// Its identity. Keys sort by time.
    QString key() const { return QStringList{sortableTime(time), source, pipeline, label}.join('\n'); }

    bool operator==(const Event&) const = default;
    void fields(auto& field) {
        field("time", time)("pipeline", pipeline)("label", label)("detail", detail)("until", until)("source",
                                                                                                    source);
    }
};

/// The samples of one moment before a source was first polled, from a server that remembers them.
struct PastRound {
    Instant time;
    QList<Sample> samples;
};

/// A part of a source that could not be read, while the rest could.
struct UnreadPart {
    /// A fixed word for the part, such as "metrics" or "node 3". A part that joins the others is announced.
    QString id;
    QString summary;  ///< "Node 3 is not answering"
    QString cause;    ///< The failure's own words.
    QString hides;    ///< "Its figures are not known."
    QString nextStep; ///< One instruction.
    /// The pipelines that are unknown because of it, and so need no finding of their own.
    QStringList pipelines;
    /// The "host:port" of the server that does not answer, if that is the trouble.
    QString server;
};

/// What a stage is next to in its flow, as each was last judged. Any of them may be null.
struct Neighbours {
    /// The slot or group that it reads through.
    const PipelineSummary* holder = nullptr;
    /// For a slot or a group, the pipeline that reads through it.
    const PipelineSummary* reader = nullptr;
    /// The stage itself, at the poll before.
    const PipelineSummary* last = nullptr;
    /// Its slot or group was there, and the server no longer lists it.
    bool holderIsGone = false;
    /// It reads through a group, and a source lists the groups of that cluster.
    bool groupsAreListed = false;
    /// The rules of its findings that a person has dismissed, and that still hold.
    QStringList dismissed;
};

/// All that a tracker made of one poll.
struct Update {
    Instant time;
    /// Whether the source could be read: Ok, Warning for in part, or Unknown.
    Health health = Health::Ok;
    QString problem;
    /// A few words on how the source is being read, such as the channel or the time that a sweep takes.
    QString remark;
    /// `pipelines` is the whole list, so a pipeline that it lacks is gone rather than out of sight.
    bool listsAll = true;
    /// The workstation slept or its clock jumped since the last Update.
    bool afterGap = false;
    QList<PipelineSummary> pipelines;
    QList<Sample> samples;
    QList<Event> events;
    QList<Condition> conditions;
    QList<Record> records;
    /// Oldest first. The store takes the rounds that are older than all that it has of the source.
    QList<PastRound> past;
    /// See `addUnread`.
    QList<UnreadPart> unread;
    /// Parts that cannot be read, but whose pipelines all have findings that say so. These open no finding for the
    /// source, and keep one open that already names them.
    QList<UnreadPart> unreadAndExplained;
    /// Pipelines that have just left the list because they completed or were cancelled on purpose. Any other that
    /// leaves it, and was not `finished`, is reported as gone.
    QStringList ended;
    /// What the configuration gives no way to check, for the source as a whole. The ledger adds these to each
    /// pipeline's own.
    QStringList blindSpots;
    /// What kind of failure made the source unreadable, if that is known.
    std::optional<Failure::Kind> failure;
    /// What the server calls itself, and the addresses that it gives as its own.
    QString identity;
    QStringList addresses;
    /// A few more polls would tell something that this one cannot yet. A one-off check waits for them.
    bool provisional = false;
    /// The system's second look at each stage, once the engine knows its neighbours. It may change the summary and
    /// add conditions, which replace earlier ones. It runs on the engine's thread, so it holds only copies.
    std::function<void(PipelineSummary&, const Neighbours&, Update&)> sharpen;

    static Update unreadable(Instant time, QString cause);
    static Update unreadable(Instant time, const Failure& failure);

    /// Makes room at once, since growing by steps would move tens of megabytes for a large source.
    void expect(qsizetype pipelineCount, RuleCatalogue rules);
    /// Says that the source was read only in part.
    void addUnread(const UnreadPart& part);

    /// Adds a sample if there is a value, and otherwise leaves a gap.
    template <class T>
    void sample(const QString& pipeline, const QString& name, const std::optional<T>& value) {
        if (value)
            samples << Sample{pipeline, name, *value};
    }

    /// Adds a rule's condition: true if it made a diagnosis, and otherwise false.
    void judge(const Rule& rule, const QString& pipeline, const std::optional<Diagnosis>& diagnosis,
               std::optional<Instant> since = std::nullopt);
};

/// An Update as the ledger has judged it, which is all that a Board and the store are built from. Its `pipelines`
/// are every known one, with their final health.
struct Verdict {
    QString source;
    Update update;
    /// The source's open findings, and those that have just ended.
    QList<Finding> findings;
    SourceStatus status;
    /// The source is no longer watched, and this only ends its findings.
    bool retired = false;
};

/// The one thing that flows back to a source.
struct Request {
    enum class Kind : std::uint8_t {
        Refresh, ///< Poll now, and try a refused password once more.
        Focus,   ///< The user is looking at this pipeline: read it first.
        Verify,
        CancelVerify,
        Follow, ///< From the engine: watched pipelines use these `endpoints` of the source's server.
    };

    Kind kind = Kind::Refresh;
    QString pipeline;
    QList<Endpoint> endpoints;
};

} // namespace hw
