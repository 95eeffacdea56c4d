#pragma once

#include "models/core/finding.h"

namespace hw {

/// What a person has added: a note on the timeline, an acknowledgement or a dismissal of a finding, or a silence.
/// None is ever changed; a silence is lifted by a later one that has already run out.
struct Annotation {
    static constexpr auto kind = "annotation";
    static constexpr int version = 1;

    static constexpr Duration longestSilence = 90 * 24h;

    enum class Type : std::uint8_t { Note, Acknowledgement, Silence, Dismissal };

    Type type = Type::Note;
    /// The moment that it is about, which for a note may be before it was written.
    Instant time;
    QString author;
    QString text;
    /// What it is about, in words.
    QString subject;
    /// An acknowledgement's or a dismissal's: the finding's key.
    QString finding;
    /// A silence's: see `covers`.
    QString source;
    QString pipeline;
    QString rule;
    Instant until;
    /// An acknowledgement's: it holds for the rest of this incident too, up to this severity.
    QString incident;
    Health severity = Health::Ok;
    /// A silence's: a source, a pipeline or a rule that is left empty stands for all.
    bool broad = false;
    /// A silence's, if it was set ahead: when it begins.
    std::optional<Instant> from;

    QString key() const;
    /// Unless it is `broad`, a silence covers one rule wherever it fires, or else one pipeline's findings, or with
    /// no pipeline those about the source itself.
    bool covers(const Finding& other) const;
    Instant begins() const { return from.value_or(time); }
    bool isLifting() const { return type == Type::Silence && until <= time; }

    bool operator==(const Annotation&) const = default;
    void fields(auto& field) {
        field("type", type)("time", time)("author", author)("text", text)("subject", subject)("finding", finding);
        field("source", source)("pipeline", pipeline)("rule", rule)("until", until)("incident", incident);
        field("severity", severity)("broad", broad)("from", from);
    }
};

} // namespace hw
