#pragma once

#include "models/core/finding.h"
#include "models/core/record.h"

#include <span>
#include <type_traits>

namespace hw {

/// A value of one system's own enum of charts, which shared code carries without knowing it.
class ChartId {
public:
    constexpr ChartId() = default;
    template <class Chart>
        requires std::is_enum_v<Chart>
    constexpr ChartId(Chart chart) : m_number(static_cast<int>(chart)) {} // NOLINT(google-explicit-constructor)

    template <class Chart>
    constexpr Chart as() const {
        return static_cast<Chart>(m_number);
    }

private:
    int m_number = 0;
};

/// All that is fixed about a rule. Each system lists its own in one catalogue.
struct Rule {
    /// What it is about, a dot and its name: "pipeline.gone". Alerts, silences and stored files hold it, so it
    /// never changes.
    const char* id = "";
    /// As it is written in the middle of a sentence.
    const char* title = "";
    Condition::Timing timing = Condition::Timing::Held;
    /// The usual one. A diagnosis may give another.
    Health severity = Health::Warning;
    /// Where its system's page shows the trouble best.
    ChartId chart;
    /// The usual one. A diagnosis may give another.
    Role role = Role::Aside;
    bool losesData = false;
    /// Its finding follows what is true most of the time, so that short recoveries do not hold it back.
    bool byMajority = false;

    /// `id`, without making a new string for each pipeline.
    QString idText() const;
    /// The same rule, for a case in which one sighting is not enough.
    constexpr Rule heldIf(bool doubtful) const {
        Rule rule = *this;
        if (doubtful)
            rule.timing = Condition::Timing::Held;
        return rule;
    }
};

using RuleCatalogue = std::span<const Rule>;

/// Null if the catalogue has no such rule.
const Rule* findRule(RuleCatalogue catalogue, const QString& id);

/// Reads a stored finding if its rule is in the catalogue, and gives it the title that older files lack.
std::optional<Record> readFinding(RuleCatalogue catalogue, const Record& stored);

/// That as a RecordReader.
template <const auto& catalogue>
std::optional<Record> readFindingOf(const Record& stored) {
    return readFinding(catalogue, stored);
}

/// The chart that shows a rule, or `otherwise` for a rule of another catalogue.
template <class Chart>
Chart chartFor(RuleCatalogue catalogue, const QString& id, Chart otherwise) {
    const Rule* rule = findRule(catalogue, id);
    return rule ? rule->chart.as<Chart>() : otherwise;
}

} // namespace hw
