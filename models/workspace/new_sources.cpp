#include "models/workspace/new_sources.h"

#include "models/source/keychain_accounts.h"
#include "models/text/address.h"

#include <QHostAddress>

namespace hw {
namespace {

QString keyWithin(const QString& block, const QString& key) {
    return block.isEmpty() ? key : dotted(block, key);
}

void addPassword(NewSource& source, const System& system, const QString& block, const QString& password) {
    const auto field = std::ranges::find(system.fields, keyWithin(block, key::password), &Field::key);
    if (password.isEmpty() || field == system.fields.end())
        return;
    for (const QString& account : keychainAccounts(source.config, *field))
        source.passwords.insert(account, password);
}

/// The first address among the keys.
QString addressIn(const QJsonObject& keys, const System& system) {
    for (const Field& field : system.fields) {
        if (const QString address = valueAt(keys, field.key).toString(); !address.isEmpty())
            return address;
    }
    return {};
}

} // namespace

QString nameFor(const Recognition& found, const QString& address, const QStringList& taken) {
    const Result<Address> parsed = parseAddress(address.section("://", -1).section(',', 0, 0));
    const QString host = parsed ? parsed->url.host() : QString();
    const bool hostTells = !host.isEmpty() && host != "localhost" && QHostAddress(host).isNull();
    const QString stem = hostTells ? host.section('.', 0, 0) : found.keys[key::type].toString();
    QString name = stem;
    for (int number = 2; taken.contains(name); ++number)
        name = stem + '-' + QString::number(number);
    return name;
}

NewSource newSource(const Workspace& workspace, const System& system, const QString& name, const Recognition& found,
                    const Lookup& lookup) {
    QJsonObject keys = found.keys;
    keys[key::name] = name;
    const auto set = [&](const QString& key, const QString& value) {
        const bool isRead = std::ranges::find(system.fields, key, &Field::key) != system.fields.end();
        if (isRead && !value.isEmpty())
            setValueAt(keys, key, value);
    };
    set(keyWithin(found.loginBlock, key::username), found.needsLogin ? lookup.username : QString());
    set(keyWithin(found.loginBlock, key::caFile), lookup.caFile);
    set(keyWithin(found.loginBlock, key::proxy), lookup.proxy);
    NewSource source{.config = workspace.configFor(workspace.identified(keys, {}))};
    if (found.needsLogin)
        addPassword(source, system, found.loginBlock, lookup.password);
    return source;
}

void shareLogin(NewSource& source, const System& system, const NewSource& other, const QString& block,
                const QJsonObject& more) {
    QJsonObject keys = other.config.keys[block].toObject();
    for (auto each = more.begin(); each != more.end(); ++each) {
        if (!each->toString().isEmpty())
            keys.insert(each.key(), *each);
    }
    source.config.keys[block] = keys;
    addPassword(source, system, block, other.passwords.values().value(0));
}

bool isAmong(const QJsonObject& keys, const QList<SourceConfig>& sources, const Systems& systems) {
    const SourceConfig candidate{.keys = keys};
    const System* system = findSystem(systems, candidate.type());
    if (!system || !system->servers)
        return false;
    const QStringList servers = system->servers(candidate);
    return std::ranges::any_of(sources, [&](const SourceConfig& source) {
        return source.type() == system->type &&
               std::ranges::find_first_of(servers, system->servers(source)) != servers.end();
    });
}

QList<Offer> offersOf(const System& system, const Update& update, const QList<SourceConfig>& watched,
                      const Systems& systems) {
    constexpr qsizetype mostOffers = 20;
    QList<Offer> offers = system.offersIn ? system.offersIn(update) : QList<Offer>();
    const auto consider = [&](const Endpoint& endpoint, const System& other) {
        std::optional<QJsonObject> draft = other.draftFor ? other.draftFor(endpoint) : std::nullopt;
        if (!draft || endpoint.addresses.value(0).isEmpty())
            return;
        draft->insert(key::type, other.type);
        const QString address = addressIn(*draft, other);
        if (!isAmong(*draft, watched, systems) &&
            std::ranges::find(offers, address, &Offer::address) == offers.end())
            offers << Offer{.label = other.title + ", which its " + system.pipelineKind + "s use",
                            .address = address};
    };
    for (const PipelineSummary& pipeline : update.pipelines) {
        for (const Endpoint& endpoint : pipeline.transit.reads + pipeline.transit.writes) {
            for (const System& other : systems)
                consider(endpoint, other);
        }
        if (offers.size() >= mostOffers)
            break;
    }
    return offers;
}

} // namespace hw
