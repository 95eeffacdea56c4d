#include "models/workspace/routing_keys.h"

#include "models/source/source_config.h"

#include <QRegularExpression>
#include <QUrl>

namespace hw {
namespace {

bool isObjectOrAbsent(const QJsonValue& value) {
    return value.isObject() || value.isUndefined() || value.isNull();
}

Result<Labels> readLabels(const QJsonValue& block) {
    static const QRegularExpression form("^(?!__)[a-zA-Z_][a-zA-Z0-9_]*\\z");
    // Alerts and metrics have labels of these names already.
    static const QStringList taken{"alertname", "severity", "service", "workspace", "source",
                                   "pipeline",  "cause",    "kind",    "name"};
    if (!isObjectOrAbsent(block))
        return invalidSetting(key::labels, R"(must be an object, such as {"team": "payments"})");
    const QJsonObject written = block.toObject();
    Labels labels;
    for (auto label = written.begin(); label != written.end(); ++label) {
        const QString path = dotted(key::labels, label.key());
        if (!form.match(label.key()).hasMatch())
            return invalidSetting(path, "must have a name of letters, digits and _, which begins with a letter");
        if (taken.contains(label.key()))
            return invalidSetting(path, "is a label that Highwater sets itself: choose another name");
        if (label->isObject() || label->isArray())
            return invalidSetting(path, "must be text in quotes");
        labels.insert(label.key(), label->toVariant().toString().trimmed());
    }
    return labels;
}

Result<QMap<QString, Health>> readSeverities(const QJsonValue& block) {
    static const QMap<QString, Health> words{
        {"critical", Health::Critical}, {"warning", Health::Warning}, {"off", Health::Ok}};
    if (!isObjectOrAbsent(block))
        return invalidSetting(key::severity, R"(must be an object, such as {"pipeline.gone": "off"})");
    const QJsonObject written = block.toObject();
    QMap<QString, Health> severities;
    for (auto rule = written.begin(); rule != written.end(); ++rule) {
        const auto word = words.constFind(rule->toString().trimmed().toLower());
        if (word == words.cend())
            return invalidSetting(dotted(key::severity, rule.key()), R"(must be "critical", "warning" or "off")");
        severities.insert(rule.key(), *word);
    }
    return severities;
}

} // namespace

Result<Routing> readRouting(const QJsonObject& block) {
    const auto severities = readSeverities(block[key::severity]);
    if (!severities)
        return fail(severities.error());
    const auto labels = readLabels(block[key::labels]);
    if (!labels)
        return fail(labels.error());
    const QJsonValue runbook = block[key::runbook];
    const QString link = runbook.toString().trimmed();
    const bool isLeftOut = runbook.isUndefined() || runbook.isNull() || (runbook.isString() && link.isEmpty());
    if (!isLeftOut && !isWebAddress(link))
        return invalidSetting(key::runbook, "must be a link that begins with https:// or http://");
    return Routing{.severities = *severities, .labels = *labels, .runbook = link};
}

bool isWebAddress(const QString& text) {
    const QUrl url(text);
    return url.isValid() && !url.host().isEmpty() && (url.scheme() == "https" || url.scheme() == "http");
}

} // namespace hw
