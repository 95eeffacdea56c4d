#include "models/workspace/key_table.h"

#include "models/source/connection_keys.h"
#include "models/workspace/settings.h"

namespace hw {
namespace {

QList<Field> rulesBlock() {
    return within(key::rules, fileOnly(QStringList{key::pipelines} + pipelineKeys()));
}

QList<Field> alertsBlock() {
    QList<Field> fields = fileOnly({key::webhookUrl, key::webhookUrlEnv, key::webhookUrlFile,
                                    key::webhookInKeychain, key::alertmanagerUrl, key::desktop, key::beep});
    fields << httpLoginFields({key::alertmanagerUrl});
    return within(key::alerts, fields);
}

} // namespace

QStringList workspaceKeys() {
    QList<Field> fields = fileOnly({key::version, key::name, key::pollInterval, key::sources});
    fields << within(key::history, fileOnly({key::keep, key::fullResolution, key::maxMb}));
    fields << rulesBlock() << alertsBlock();
    return keysInFile(fields);
}

QStringList sourceKeys(const System& system) {
    return keysInFile(fileOnly({key::id, key::name, key::type, key::pollInterval, key::aliases, key::links}) +
                      rulesBlock() + system.fields);
}

QStringList pipelineKeys() {
    QStringList keys;
    for (const ThresholdKey& each : thresholdKeys)
        keys << each.key;
    return keys;
}

} // namespace hw
