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
    /// A silence's: a source's pipeline, or else a rule wherever it fires.
    QString source;
    QString pipeline;
    QString rule;
    Instant until;
    /// An acknowledgement's: it holds for the rest of this incident too, up to this severity.
    QString incident;
    Health severity = Health::Ok;

    QString key() const {
        return QStringList{
            sortableTime(time), QString::number(static_cast<int>(type)), finding, source, pipeline, rule, text}
            .join('\n');
    }

    bool operator==(const Annotation&) const = default;
    void fields(auto& field) {
        field("type", type)("time", time)("author", author)("text", text)("subject", subject)("finding", finding);
        field("source", source)("pipeline", pipeline)("rule", rule)("until", until)("incident", incident);
        field("severity", severity);
    }
};

} // namespace hw
