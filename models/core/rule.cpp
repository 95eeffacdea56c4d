#include "models/core/rule.h"

#include "models/core/per_thread.h"

#include <algorithm>

namespace hw {

QString Rule::idText() const {
    static const PerThread<QHash<const void*, QString>> texts;
    QString& text = texts.here()[id];
    if (text.isNull())
        text = id;
    return text;
}

const Rule* findRule(RuleCatalogue catalogue, const QString& id) {
    const auto found = std::ranges::find_if(catalogue, [&](const Rule& rule) { return id == rule.id; });
    return found == catalogue.end() ? nullptr : &*found;
}

std::optional<Record> readFinding(RuleCatalogue catalogue, const Record& stored) {
    if (!stored.is<Finding>())
        return std::nullopt;
    // The key names the rule, so only the right catalogue has to decode the record.
    const Rule* rule = findRule(catalogue, Finding::ruleInKey(stored.key()));
    if (!rule)
        return std::nullopt;
    std::optional<Finding> finding = codec::decode<Finding>(stored.bytes());
    if (!finding)
        return std::nullopt;
    finding->ruleTitle = rule->title;
    return Record::of(stored.key(), std::move(*finding));
}

} // namespace hw
