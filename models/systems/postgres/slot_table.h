#pragma once

#include "models/board/system_models.h"

namespace hw::postgres {

struct SlotRow : PipelineRow {
    enum Column : std::uint8_t { Mark, Name, Database, Status, Held, Trend, CompleteUpTo, Outlook, columnCount };

    Cell cell(int column) const {
        const auto textOrNothing = [](const QString& text) { return text.isEmpty() ? Cell() : Cell(text); };
        switch (column) {
        case Mark: return summary->health;
        case Name: return summary->name;
        case Database: return textOrNothing(summary->values[u"database"].toString());
        case Status: return state();
        case Held: return textOrNothing(summary->glance.behind);
        case Trend: return SeriesKey{source, summary->id, summary->glance.series};
        case CompleteUpTo: return cellOf(summary->transit.completeUpTo);
        default: return textOrNothing(summary->glance.outlook);
        }
    }
    bool operator==(const SlotRow&) const = default;
};

/// PostgreSQL's share of a Board. A slot's summary holds all that is shown of it.
class SlotTable : public KeyedTableModel<SlotRow>, public SystemModels {
public:
    void apply(const Verdict& verdict) override {
        QList<SlotRow> rows;
        for (const PipelineRow& row : pipelineRowsOf(verdict))
            rows << SlotRow{row};
        replace(verdict.source, std::move(rows));
    }
    void forget(const QString& source) override { replace(source, {}); }
};

} // namespace hw::postgres
