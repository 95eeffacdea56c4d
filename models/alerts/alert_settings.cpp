#include "models/alerts/alert_settings.h"

#include "models/source/connection_keys.h"

namespace hw {

AlertSettings AlertSettings::of(const Workspace& workspace) {
    AlertSettings settings{workspace.json()[key::alerts].toObject(), workspace.name(), workspace.path()};
    for (const SourceConfig& source : workspace.sources())
        settings.sourceIds << source.id();
    return settings;
}

bool AlertSettings::has(AlertChannel channel) const {
    const auto given = [this](const char* key) { return !keys[key].toString().trimmed().isEmpty(); };
    if (channel == AlertChannel::Alertmanager)
        return given(key::alertmanagerUrl);
    return given(key::webhookUrl) || given(key::webhookUrlEnv) || given(key::webhookUrlFile) ||
           keys[key::webhookInKeychain].toBool();
}

SourceConfig AlertSettings::asSource() const {
    SourceConfig source{keys, QFileInfo(workspacePath).absolutePath()};
    source.keys[key::name] = "alerts";
    return source;
}

Secret AlertSettings::webhookUrl(const std::shared_ptr<Secrets>& secrets) const {
    if (QString url = keys[key::webhookUrl].toString(); !url.isEmpty())
        return [url] { return url; };
    // The usual errors would quote it.
    if ((keys[key::webhookUrlEnv].toString() + keys[key::webhookUrlFile].toString()).contains("://"))
        return []() -> Result<QString> {
            return invalid("the URL itself goes under webhook_url; the other keys name where it is kept");
        };
    return readSecret({{key::tokenEnv, keys[key::webhookUrlEnv]}, {key::tokenFile, keys[key::webhookUrlFile]}},
                      webhookAccount(), asSource(), secrets);
}

Result<Connection> AlertSettings::alertmanager(const std::shared_ptr<Secrets>& secrets) const {
    return readConnection(keys, key::alertmanagerUrl, asSource(), secrets);
}

} // namespace hw
