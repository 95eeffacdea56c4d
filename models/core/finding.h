#pragma once

#include "models/core/clock.h"
#include "models/core/health.h"
#include "models/core/labels.h"
#include "models/core/shared.h"

#include <QStringList>

#include <optional>

namespace hw {

/// Text for the operator to copy and run. Highwater never runs it.
struct Command {
    QString title;
    QString text;

    bool operator==(const Command&) const = default;
    void fields(auto& field) { field("title", title)("text", text); }
};

/// The part that a finding plays in an incident. It is stored by number.
enum class Role : std::uint8_t {
    Aside,       ///< It says nothing of whether data moves.
    Stop,        ///< The pipeline holds data up, for a reason of its own or one that is not known.
    InputFails,  ///< It does so because of the server that it reads from, by its own evidence.
    OutputFails, ///< The same, for the server that it writes to.
    Unread,      ///< A slot or a group is not being read. That is its reader's doing, if it has one.
    Backlog,     ///< What piles up, or is lost, because this pipeline or its reader has stopped.
    Late,        ///< It follows from whichever stage holds the flow up.
    Outage,      ///< A server is down.
    Symptom,     ///< What an Outage of that server would also show.
    Rewind,      ///< The pipeline went back to an earlier position.
    Repeat, ///< It holds data up while it does earlier work again. That follows from a Rewind, if one was seen.
};

constexpr bool stopsData(Role role) {
    return role == Role::Stop || role == Role::InputFails || role == Role::OutputFails || role == Role::Unread ||
           role == Role::Repeat;
}

/// What is wrong, how we know and what to do, in plain text.
struct Diagnosis {
    Health severity = Health::Warning;
    QString summary;
    QString evidence;
    QString nextStep;
    QList<Command> commands;
    /// A short fixed word for what is to blame, such as "login" or "disk", where a rule can have several causes.
    /// A finding is announced again when this changes, so it holds no figure that changes from poll to poll.
    QString cause;
    /// It is about something that is over and that a person may accept, such as dropped records. A dismissed
    /// finding comes back only with another cause, with more losses, or after it has cleared.
    bool dismissible = false;
    /// How many records it tells of, if it counts what was lost.
    qint64 losses = 0;
    /// If it is left Aside, the rule's role counts.
    Role role = Role::Aside;
    /// For a Symptom: the server's "host:port", unless it is the source's own.
    QString server;
    /// Data is missing downstream, so nothing after it can be called complete.
    bool losesData = false;
    /// Data may be missing. Nothing is called lost, but nothing is called complete either.
    bool mayLoseData = false;
    /// The server's own words, such as a Java exception, or a long list. Views put this behind "Details".
    QString details;

    bool operator==(const Diagnosis&) const = default;
    void fields(auto& field) {
        field("severity", severity)("summary", summary)("evidence", evidence)("next_step", nextStep);
        field("commands", commands)("cause", cause)("dismissible", dismissible)("role", role);
        field("server", server)("loses_data", losesData)("details", details)("may_lose_data", mayLoseData);
        field("losses", losses);
    }
};

/// What one rule makes of one pipeline at one poll. A rule that an Update leaves out counts as Unknown.
struct Condition {
    enum class Truth : std::uint8_t { False, True, Unknown };
    enum class Timing : std::uint8_t {
        Held,           ///< Opens once it has held for a while.
        AtOnce,         ///< Opens at the first sight, because it is certain or has done its own waiting.
        UntilDisproved, ///< Opens at once, and closes the moment that it is False.
    };

    QString rule;
    QString pipeline;
    Truth truth = Truth::Unknown;
    Timing timing = Timing::Held;
    /// When the trouble began, if the reading tells; otherwise it began when first seen.
    std::optional<Instant> since;
    /// It counts only if the condition is True. Nearly all are not, and take no room for one.
    Shared<Diagnosis> diagnosis;
    const char* ruleTitle = "";
    /// See Rule.
    bool byMajority = false;

    /// Gives it a copy of its diagnosis, to be changed at once.
    Diagnosis& amendDiagnosis() {
        const auto own = std::make_shared<Diagnosis>(*diagnosis);
        diagnosis = Shared<Diagnosis>(own);
        return *own;
    }
};

/// Trouble that began shortly before a finding, on a source that its pipeline relies on. It may be no cause.
struct Coincidence {
    Instant since;
    QString label;
    QString text;

    bool operator==(const Coincidence&) const = default;
    void fields(auto& field) { field("since", since)("label", label)("text", text); }
};

/// A diagnosis with a start and an end. Its source, pipeline, rule and start are its identity.
struct Finding {
    static constexpr auto kind = "finding";
    static constexpr int version = 1;

    enum class Outcome : std::uint8_t {
        Resolved,  ///< It was seen to clear.
        Withdrawn, ///< Its source or pipeline is no longer watched.
        Dismissed, ///< A person accepted it.
    };

    /// To another finding of the same incident.
    struct Link {
        QString key;
        QString label;
        /// That finding is the cause of this one. Otherwise the two only have one cause.
        bool isCause = false;
        /// This one has outlasted it, so it may have another cause by now.
        bool isOver = false;

        bool operator==(const Link&) const = default;
        void fields(auto& field) { field("key", key)("label", label)("is_cause", isCause)("is_over", isOver); }
    };

    QString source;
    /// Empty if it is about the whole source.
    QString pipeline;
    QString rule;
    Instant since;
    std::optional<Instant> ended;
    Diagnosis diagnosis;
    /// The rule cannot be judged now, so the diagnosis is the last one that could be made.
    bool outOfSight = false;
    /// The rule was false at the last poll, and the finding is waiting out `clear_after`.
    bool clearing = false;
    Condition::Timing timing = Condition::Timing::Held;
    /// When the ledger said that it had begun and ended, which is after it did.
    Instant opened;
    std::optional<Instant> closed;
    /// It ended because its source or pipeline is no longer watched, not because it was seen to clear.
    bool abandoned = false;
    /// The source's type and name, and the pipeline's name, all of which it outlives.
    QString system;
    QString sourceName;
    QString subject;
    std::optional<Coincidence> coincidence;
    /// The pipeline's series that showed it, and what that measures.
    QString series;
    QString seriesTitle;
    /// It ended because a person dismissed it.
    bool dismissed = false;
    /// The diagnosis's cause, once that has lasted. Alerts follow this one.
    QString settledCause;
    /// From the rule's catalogue. Older files lack it: see `readFinding`.
    QString ruleTitle;
    /// Shared by findings with one cause. Older files lack it: see `incidentId`.
    QString incident;
    std::optional<Link> follows;
    /// Those of its pipeline, or else of its source.
    Labels labels;
    QString runbook;

    /// Nothing while it is open.
    std::optional<Outcome> outcome() const;
    /// Its identity. Keys sort by start.
    QString key() const;
    /// A short digest of that, for alerts.
    QString id() const { return idForKey(key()); }
    static QString idForKey(const QString& key);
    QString incidentId() const { return incident.isEmpty() ? id() : incident; }
    static QString ruleInKey(const QString& key);
    /// The source and the pipeline.
    static std::pair<QString, QString> pipelineInKey(const QString& key);
    /// "falling behind", or the rule's id if no catalogue has it.
    QString title() const { return ruleTitle.isEmpty() ? rule : ruleTitle; }
    /// "orders: falling behind"
    QString label() const;
    /// The evidence, with its cause or else any coincidence, and a warning if it is out of sight or clearing.
    QString evidence() const;
    /// What to do now, which is nothing once it has ended.
    QString nextStep() const;
    /// The evidence and then the details, for a reader that has one field for both.
    QString evidenceAndDetails() const { return (evidence() + ' ' + diagnosis.details).trimmed(); }

    bool operator==(const Finding&) const = default;
    void fields(auto& field) {
        field("source", source)("pipeline", pipeline)("rule", rule)("since", since)("ended", ended);
        field("diagnosis", diagnosis)("out_of_sight", outOfSight)("timing", timing)("opened", opened);
        field("closed", closed)("abandoned", abandoned)("system", system)("source_name", sourceName);
        field("subject", subject)("coincidence", coincidence)("series", series)("series_title", seriesTitle);
        field("dismissed", dismissed)("settled_cause", settledCause)("rule_title", ruleTitle);
        field("incident", incident)("follows", follows)("labels", labels)("runbook", runbook)("clearing", clearing);
    }
};

/// "resolved", "withdrawn" or "dismissed".
QString outcomeName(Finding::Outcome outcome);

/// A time as the front of a key, so that keys sort by it.
QString sortableTime(Instant time);

} // namespace hw
