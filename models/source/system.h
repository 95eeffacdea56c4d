#pragma once

#include "models/board/system_models.h"
#include "models/source/secrets.h"
#include "models/source/source_config.h"
#include "models/source/watcher.h"

namespace hw {

/// One setting of a source, as the source dialog offers it.
struct Field {
    enum class Kind : std::uint8_t {
        Url,     ///< Says which server the source is. A password typed into it moves to the keychain.
        Address, ///< Says which server or topic the source is, but is no URL.
        Text,
        Password, ///< Kept in the keychain, never in the file.
        File,
        Choice,
    };
    /// What a Url or an Address says about which servers the source is.
    enum class Identity : std::uint8_t {
        Server,    ///< With another value, it is another source.
        Bootstrap, ///< The same, for a list of "host:port" of which one in common is enough.
        Entries,   ///< The same, for a list of objects with URLs. The field may be of any kind.
        Route,     ///< A way to read the servers. It counts only where no other field says which they are.
        None,
    };

    QString key; ///< Such as "url" or "prometheus.url".
    QString label;
    Kind kind = Kind::Text;
    QString hint;
    bool advanced = false;
    /// For a Choice. The first is the default.
    QStringList choices;
    /// For a Password: the keys of the addresses that it is for.
    QStringList addressKeys;
    /// For a value that is no string: how it is shown, and how what was typed changes it.
    std::function<QString(const QJsonValue&)> toText;
    std::function<QJsonValue(const QString& typed, const QJsonValue& before)> fromText;
    Identity identity = Identity::Server;
};

/// What a Watcher is made from.
struct WatchContext {
    SourceConfig source;
    /// The workspace's other sources of the same type.
    QList<SourceConfig> peers;
    std::shared_ptr<Secrets> secrets;
    const Clock* clock = nullptr;
};

/// A kind of source. Shared code knows a system only through this.
struct System {
    QString type;         ///< As the workspace file names it.
    QString title;        ///< As people name it.
    QString pipelineKind; ///< What JSON output calls one of its pipelines.
    QList<Field> fields;
    /// Keys that it reads but the dialog does not offer.
    QStringList otherKeys;
    /// Whether a change to one source of this type concerns the others.
    bool usesPeers = false;

    RuleCatalogue rules;

    /// Checks the settings and makes the Watcher, without contacting anything.
    std::function<Result<std::unique_ptr<Watcher>>(const WatchContext&, HttpClient&)> watch;
    std::function<std::unique_ptr<SystemModels>()> makeModels;
    /// One for each type of record that its tracker sends, and one for its findings, for history to read them back.
    QList<RecordReader> recordReaders;
    /// Optional: the servers that a source is, and those that all its pipelines deliver to, as "host" or
    /// "host:port".
    std::function<QStringList(const SourceConfig&)> servers;
    std::function<QStringList(const SourceConfig&)> reliesOn;
};

/// A System's `watch`, for a Poller that makes itself from the settings and a Tracker that needs only the rules.
template <class Poller, class Tracker, template <class, class> class Kind = PollingWatcher>
Result<std::unique_ptr<Watcher>> watchWith(const WatchContext& context, HttpClient& http) {
    auto poller = Poller::fromConfig(context, http);
    if (!poller)
        return fail(poller.error());
    return std::make_unique<Kind<Poller, Tracker>>(std::move(*poller), Tracker(context.source.rules),
                                                   *context.clock);
}

using Systems = QList<System>;

/// Null if this version has no such system.
const System* findSystem(const Systems& systems, const QString& type);

} // namespace hw
