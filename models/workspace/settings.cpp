#include "models/workspace/settings.h"

#include "models/text/wording.h"
#include "models/workspace/routing_keys.h"

namespace hw {
namespace {

Result<void> checkBlock(const QJsonValue& block, const QString& name) {
    if (block.isObject() || block.isUndefined() || block.isNull())
        return {};
    return invalidSetting(name, "must be an object, {…}");
}

/// A failure about a key of a block, with the key as the whole file names it.
Failure inBlock(const QString& block, Failure failure) {
    failure.message.prepend(block + '.');
    failure.setting.prepend(block + '.');
    return failure;
}

Result<Thresholds> readThresholds(const QJsonValue& block, const QString& name) {
    if (const auto checked = checkBlock(block, name); !checked)
        return fail(checked.error());
    Thresholds thresholds;
    for (const ThresholdKey& each : thresholdKeys) {
        const auto duration = durationAt(block.toObject(), each.key, 0ms);
        if (!duration)
            return fail(inBlock(name, duration.error()));
        thresholds.*each.member = *duration;
    }
    const auto routing = readRouting(block.toObject());
    if (!routing)
        return fail(inBlock(name, routing.error()));
    thresholds.routing = *routing;
    return thresholds;
}

} // namespace

Result<std::optional<Duration>> durationAt(const QJsonObject& keys, const QString& key, Duration least,
                                           Duration most) {
    const QJsonValue value = valueAt(keys, key);
    if (value.isUndefined() || value.isNull())
        return std::nullopt;
    const auto duration = parseDuration(value.toString());
    if (!duration)
        return invalidSetting(key, R"(must be a duration with its unit, such as "30s" or "5m")");
    if (*duration < least || *duration > most)
        return invalidSetting(key, QString("must be between %1 and %2").arg(spelled(least), spelled(most)));
    return duration;
}

Result<Rules> readRules(const QJsonObject& keys, const Rules& inherited) {
    const QJsonValue pipelines = keys[key::rules].toObject().value(key::pipelines);
    const QString path = dotted(key::rules, key::pipelines);
    const auto own =
        checkBlock(pipelines, path).and_then([&] { return readThresholds(keys[key::rules], key::rules); });
    if (!own)
        return fail(own.error());
    const auto beside = readRouting({{key::labels, keys[key::labels]}, {key::runbook, keys[key::runbook]}});
    if (!beside)
        return fail(beside.error());
    Rules rules = inherited.with(*own).with({.routing = *beside});
    for (const QString& pipeline : pipelines.toObject().keys()) {
        const auto thresholds = readThresholds(pipelines[pipeline], dotted(path, pipeline));
        if (!thresholds)
            return fail(thresholds.error());
        if (!pipeline.isEmpty())
            rules.pipelines.insert(pipeline, *thresholds);
    }
    return rules;
}

Result<QMap<QString, QStringList>> linksIn(const QJsonObject& keys) {
    if (const auto checked = checkBlock(keys[key::links], key::links); !checked)
        return fail(checked.error());
    const QJsonObject block = keys[key::links].toObject();
    QMap<QString, QStringList> links;
    for (auto link = block.begin(); link != block.end(); ++link) {
        const QStringList before = link->toVariant().toStringList();
        const auto namesAPipeline = [](const QString& each) { return each.contains('/'); };
        if (before.isEmpty() || !std::ranges::all_of(before, namesAPipeline))
            return invalidSetting(dotted(key::links, link.key()),
                                  R"(must name what comes before that pipeline, such as ["cdc/shop"])");
        links.insert(link.key(), before);
    }
    return links;
}

Result<HistoryLimits> readHistoryLimits(const QJsonObject& workspace, HistoryLimits limits) {
    constexpr Duration longest = HistoryLimits::forEver;
    const auto keep = checkBlock(workspace[key::history], key::history).and_then([&] {
        return durationAt(workspace, dotted(key::history, key::keep), 1h, longest);
    });
    const auto full = durationAt(workspace, dotted(key::history, key::fullResolution), 0ms, longest);
    if (!keep || !full)
        return fail(keep ? full.error() : keep.error());
    limits.age = keep->value_or(limits.age);
    limits.fullResolution = full->value_or(limits.fullResolution);
    const QString sizeKey = dotted(key::history, key::maxMb);
    if (const QJsonValue size = valueAt(workspace, sizeKey); !size.isUndefined() && !size.isNull()) {
        const double megabytes = size.toVariant().toDouble();
        if (qIsNaN(megabytes) || megabytes < 1 || megabytes > 1e6)
            return invalidSetting(sizeKey, "must be a number from 1 to 1,000,000");
        limits.bytes = qRound64(megabytes * 1024 * 1024);
    }
    return limits;
}

} // namespace hw
