#pragma once

#include "models/board/system_models.h"
#include "models/core/annotation.h"

/// The rows of the Board's models that span systems.
namespace hw {

/// A source, and whether it can be read.
struct SourceRow : SourceStatus {
    enum Column : std::uint8_t { Mark, Name, Freshness, columnCount };

    QString key() const { return source; }
    Health health() const { return readable; }
    bool stale() const { return readable == Health::Unknown; }
    Cell cell(int column) const;
    bool operator==(const SourceRow&) const = default;
};

/// A pipeline of any system.
struct AnyPipelineRow : PipelineRow {
    enum Column : std::uint8_t { Mark, Name, Kind, Source, Status, Behind, Trend, Outlook, columnCount };

    /// What its system's pipelines are, unless one says otherwise.
    QString usualKind;
    QString sourceName;

    QString kind() const { return summary->values[u"kind"].toString(usualKind); }
    /// "Changefeed orders"
    QString title() const;
    SeriesKey series() const { return {source, summary->id, summary->glance.series}; }
    Cell cell(int column) const;
    bool operator==(const AnyPipelineRow&) const = default;
};

/// A finding, open or ended, with what people have said of it by the Board's time.
struct FindingRow : Finding {
    enum Column : std::uint8_t { Mark, Summary, Source, Rule, Since, Lasted, Status, columnCount };

    std::optional<Annotation> acknowledgement;
    std::optional<Annotation> silence;

    Health health() const { return diagnosis.severity; }
    bool stale() const { return outOfSight || ended; }
    /// Someone knows of it already.
    bool attended() const { return acknowledgement || silence; }
    Cell cell(int column) const;
    bool operator==(const FindingRow&) const = default;
};

/// Open before ended, then the worst, then what nobody attends to, then a loss of data, then what began first; or
/// what ended last.
bool ranksBefore(const FindingRow& a, const FindingRow& b);

} // namespace hw
