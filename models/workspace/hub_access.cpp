#include "models/workspace/hub_access.h"

#include "models/core/user_folders.h"
#include "models/text/address.h"

#include <QFileInfo>
#include <QSettings>

namespace hw {
namespace {

QString hubsFile() {
    return configFolder() + "/hubs.ini";
}

QString authorityKeyOf(const QUrl& url) {
    return "ca_file/" + serverOf(url);
}

} // namespace

Result<HubAccess> HubAccess::parse(const QString& address, const QString& caFile) {
    const Result<Address> parsed = parseAddress(address);
    if (!parsed)
        return fail(parsed.error());
    if (!parsed->username.isEmpty() || !parsed->password.isEmpty())
        return invalid(
            "a hub's address holds no login: its token goes in HIGHWATER_TOKEN, or in File > Connect to a hub");
    HubAccess access{.url = parsed->url, .caFile = caFile.trimmed()};
    if (!address.contains("://") && !isLoopback(access.url))
        access.url.setScheme("https");
    if (access.url.scheme() != "https" && !isLoopback(access.url))
        return invalid("a token is not sent in the clear to another machine: use the hub's https:// address");

    if (access.caFile.isEmpty())
        access.caFile = qEnvironmentVariable("HIGHWATER_CA_FILE");
    if (access.caFile.isEmpty())
        access.caFile = QSettings(hubsFile(), QSettings::IniFormat).value(authorityKeyOf(access.url)).toString();
    return access;
}

std::optional<HubAccess> HubAccess::last() {
    const Result<HubAccess> access = parse(QSettings(hubsFile(), QSettings::IniFormat).value("last").toString());
    return access ? std::optional(*access) : std::nullopt;
}

void HubAccess::remember() const {
    QSettings settings(hubsFile(), QSettings::IniFormat);
    settings.setValue("last", url.toString());
    settings.setValue(authorityKeyOf(url), caFile.isEmpty() ? QString() : QFileInfo(caFile).absoluteFilePath());
}

QString HubAccess::keychainAccount() const {
    return "hub: " + originOf(url) + url.path();
}

} // namespace hw
