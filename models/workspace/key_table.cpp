#include "models/workspace/key_table.h"

#include "models/source/connection_keys.h"
#include "models/workspace/settings.h"

namespace hw {
namespace {

QList<Field> rulesBlock() {
    return within(key::rules, fileOnly(QStringList{key::pipelines} + pipelineKeys()));
}

QList<Field> alertsBlock() {
    QList<Field> fields =
        fileOnly(keysOfSecret(key::webhookUrl) + keysOfSecret(key::heartbeatUrl) +
                 QStringList{key::webhookInKeychain, key::heartbeatInKeychain, key::heartbeatInterval,
                             key::alertmanagerUrl, key::desktop, key::beep});
    fields << inEachEntry(key::channels, keysOfSecret(key::url) + keysOfSecret(key::routingKey) +
                                             QStringList{key::type, key::name, key::inKeychain, key::match});
    fields << httpLoginFields({key::alertmanagerUrl});
    return within(key::alerts, fields);
}

} // namespace

QStringList workspaceKeys() {
    QList<Field> fields =
        fileOnly({key::version, key::name, key::pollInterval, key::sources, key::labels, key::runbook});
    fields << within(key::history, fileOnly({key::keep, key::fullResolution, key::maxMb}));
    fields << rulesBlock() << alertsBlock();
    return keysInFile(fields);
}

QStringList sourceKeys(const System& system) {
    return keysInFile(fileOnly({key::id, key::name, key::type, key::pollInterval, key::aliases, key::links,
                                key::labels, key::runbook}) +
                      rulesBlock() + system.fields);
}

QList<Field> fieldsOfEverySource(const System& system) {
    QList<Field> fields{
        {.key = key::pollInterval, .label = "Poll every", .hint = "As the workspace does"},
        pairsField({.key = key::links, .label = "Stated links", .hint = "PIPELINE=SOURCE/PIPELINE BEFORE IT"})};
    if (std::ranges::find(system.fields, key::aliases, &Field::key) == system.fields.end())
        fields << listField(
            {.key = key::aliases, .label = "Other addresses", .hint = "host:port, as pipelines name it"});
    return advanced(fields);
}

QStringList keysOfSecret(const QString& key) {
    return {key, key + "_env", key + "_file"};
}

QStringList pipelineKeys() {
    QStringList keys{key::severity, key::labels, key::runbook};
    for (const ThresholdKey& each : thresholdKeys)
        keys << each.key;
    return keys;
}

} // namespace hw
