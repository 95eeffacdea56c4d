#pragma once

#include "models/board/system_models.h"

namespace hw::kafka {

/// A thread's death, which is known to lie between two polls.
struct Death {
    enum class Thread : std::uint8_t { Fetcher, Cleaner };

    Thread thread = Thread::Fetcher;
    /// The last poll that did not show it; nothing if it was dead at the first.
    std::optional<Instant> after;
    Instant before;
    /// When the count of dead threads was back at 0.
    std::optional<Instant> cleared;

    QString threadName() const { return thread == Thread::Fetcher ? "replica fetcher" : "log cleaner"; }
    bool operator==(const Death&) const = default;
    void fields(auto& field) { field("thread", thread)("after", after)("before", before)("cleared", cleared); }
};

/// A broker's record, under its name.
struct Broker {
    static constexpr auto kind = "kafka.broker";
    static constexpr int version = 1;

    /// Reported and derived, by the names in BrokerMetrics.
    QHash<QString, double> figures;
    QStringList derived;
    /// Oldest first. They stay after the broker restarts.
    QList<Death> deaths;

    std::optional<double> figure(const char* name) const {
        return figures.contains(name) ? std::optional(figures[name]) : std::nullopt;
    }
    std::optional<qint64> count(const char* name) const {
        return figures.contains(name) ? std::optional(qRound64(figures[name])) : std::nullopt;
    }

    bool operator==(const Broker&) const = default;
    void fields(auto& field) { field("figures", figures)("derived", derived)("deaths", deaths); }
};

struct BrokerRow : PipelineRow {
    enum Column : std::uint8_t { Mark, Name, Status, columnCount };

    Shared<Broker> detail;

    Cell cell(int column) const {
        if (column == Mark)
            return summary->health;
        return column == Name ? Cell(summary->name) : Cell(state());
    }
    bool operator==(const BrokerRow&) const = default;
};

using BrokerTable = PipelineTable<BrokerRow>;

} // namespace hw::kafka
