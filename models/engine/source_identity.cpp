#include "models/engine/source_identity.h"

#include "models/source/connection_keys.h"
#include "models/text/address.h"
#include "models/text/json.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace hw {
namespace {

/// Starts the keys, among a listing's addresses, of the fields that are only a way to reach the servers.
constexpr QLatin1String routePrefix("via ");

QString digestOf(const QByteArray& bytes) {
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16));
}

/// A login in an address is no part of where it leads, and must not be in a digest.
QString withoutLogin(const QString& written) {
    const auto address = parseAnyAddress(written);
    return address ? address->url.toString(QUrl::RemoveQuery) : QString();
}

QStringList urlsInEntries(const QJsonArray& entries) {
    QStringList urls;
    for (const auto& each : entries) {
        const QJsonObject entry = each.toObject();
        for (auto value = entry.begin(); value != entry.end(); ++value) {
            if (value.key().endsWith("_url"))
                urls << withoutLogin(value->toString());
        }
    }
    return urls;
}

QStringList addressesIn(const Field& field, const QJsonValue& value) {
    if (field.kind == Field::Kind::Url)
        return {withoutLogin(value.toString())};
    if (field.identity == Field::Identity::Bootstrap)
        return serversIn(value);
    if (field.identity == Field::Identity::Entries)
        return urlsInEntries(value.toArray());
    return {value.toVariant().toString().trimmed()};
}

bool overlap(const QStringList& some, const QStringList& others) {
    return std::ranges::any_of(some, [&](const QString& each) { return others.contains(each); });
}

} // namespace

void identify(SourceStatus::Listing& listing, const SourceConfig& source, const System& system) {
    // `place` is all that older history files have, so the way that it is made cannot change.
    QJsonArray place{source.type()};
    for (const Field& field : system.fields) {
        const QJsonValue value = valueAt(source.keys, field.key);
        const bool isAddress = field.kind == Field::Kind::Url || field.kind == Field::Kind::Address ||
                               field.identity == Field::Identity::Entries;
        if (value.isUndefined() || !isAddress)
            continue;
        QStringList addresses = addressesIn(field, value);
        addresses.removeAll(QString());
        if (field.kind == Field::Kind::Address)
            place << value;
        else if (field.kind == Field::Kind::Url && !addresses.isEmpty())
            place << addresses.first();

        if (field.identity == Field::Identity::None)
            continue;
        const QString key = field.identity == Field::Identity::Route ? routePrefix + field.key : field.key;
        for (const QString& address : std::as_const(addresses))
            listing.addresses[key] << digestOf(address.toUtf8());
    }
    listing.place = digestOf(compactJson(place));
}

bool sameServers(const SourceStatus::Listing& before, const SourceStatus::Listing& after) {
    if (before.type != after.type)
        return false;
    if (before.addresses.isEmpty())
        return before.place == after.place;

    bool sharesServer = false;
    bool sharesRoute = false;
    bool routeDiffers = false;
    for (auto old = before.addresses.begin(); old != before.addresses.end(); ++old) {
        if (!after.addresses.contains(old.key()))
            continue;
        const bool shared = overlap(*old, after.addresses[old.key()]);
        if (old.key().startsWith(routePrefix)) {
            sharesRoute = sharesRoute || shared;
            routeDiffers = routeDiffers || !shared;
        } else if (shared) {
            sharesServer = true;
        } else {
            return false;
        }
    }
    return sharesServer || (sharesRoute && !routeDiffers);
}

} // namespace hw
