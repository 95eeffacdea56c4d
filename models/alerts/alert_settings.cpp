#include "models/alerts/alert_settings.h"

#include "models/source/connection_keys.h"

namespace hw {

AlertSettings AlertSettings::of(const Workspace& workspace) {
    AlertSettings settings{workspace.json()["alerts"].toObject(), workspace.name(), workspace.path()};
    for (const SourceConfig& source : workspace.sources())
        settings.sourceIds << source.id();
    return settings;
}

bool AlertSettings::has(AlertChannel channel) const {
    const auto given = [this](const char* key) { return !keys[key].toString().trimmed().isEmpty(); };
    if (channel == AlertChannel::Alertmanager)
        return given("alertmanager_url");
    return given("webhook_url") || given("webhook_url_env") || given("webhook_url_file") ||
           keys["webhook_in_keychain"].toBool();
}

SourceConfig AlertSettings::asSource() const {
    SourceConfig source{keys, QFileInfo(workspacePath).absolutePath()};
    source.keys["name"] = "alerts";
    return source;
}

Secret AlertSettings::webhookUrl(const std::shared_ptr<Secrets>& secrets) const {
    if (QString url = keys["webhook_url"].toString(); !url.isEmpty())
        return [url] { return url; };
    // The usual errors would quote it.
    if ((keys["webhook_url_env"].toString() + keys["webhook_url_file"].toString()).contains("://"))
        return []() -> Result<QString> {
            return invalid("the URL itself goes under webhook_url; the other keys name where it is kept");
        };
    return readSecret({{"token_env", keys["webhook_url_env"]}, {"token_file", keys["webhook_url_file"]}},
                      webhookAccount(), asSource(), secrets);
}

Result<Connection> AlertSettings::alertmanager(const std::shared_ptr<Secrets>& secrets) const {
    return readConnection(keys, "alertmanager_url", asSource(), secrets);
}

} // namespace hw
