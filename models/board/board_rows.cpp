#include "models/board/board_rows.h"

#include "models/text/wording.h"

namespace hw {

Cell SourceRow::cell(int column) const {
    if (column == Mark)
        return readable;
    if (column == Name)
        return name();
    return lastGood ? Cell(Age{*lastGood}) : Cell();
}

QString AnyPipelineRow::title() const {
    return inWords(kind()) + ' ' + summary->name;
}

Cell AnyPipelineRow::cell(int column) const {
    const auto textOrNothing = [](const QString& text) { return text.isEmpty() ? Cell() : Cell(text); };
    switch (column) {
    case Mark: return summary->health;
    case Name:
        return summary->name.toInt() > 0 || summary->name == "0" ? kind() + ' ' + summary->name : summary->name;
    case Kind: return inWords(kind());
    case Source: return sourceName;
    case Status: return state();
    case Behind: return textOrNothing(summary->glance.behind);
    case Trend: return series();
    default: return textOrNothing(summary->health == Health::Unknown ? summary->note : summary->glance.outlook);
    }
}

Cell FindingRow::cell(int column) const {
    switch (column) {
    case Mark: return diagnosis.severity;
    case Summary: return diagnosis.summary;
    case Source: return sourceName;
    case Rule: return rule;
    case Since: return since;
    case Lasted:
        return ended ? Cell(Duration(std::chrono::floor<std::chrono::seconds>(*ended - since))) : Cell(Age{since});
    default: break;
    }
    if (ended)
        return inWords(outcomeName(*outcome()));
    return silence ? "Silenced" : acknowledgement ? "Acknowledged" : "Open";
}

bool ranksBefore(const FindingRow& a, const FindingRow& b) {
    if (a.ended != b.ended)
        return a.ended && b.ended ? a.ended > b.ended : !a.ended;
    const auto rank = [](const FindingRow& row) {
        return std::tuple<int, bool, bool, bool, Instant, const QString&, const QString&, const QString&>(
            urgency(row.health()), row.clearing, row.attended(), !row.diagnosis.losesData, row.since, row.source,
            row.pipeline, row.rule);
    };
    return rank(a) < rank(b);
}

} // namespace hw
