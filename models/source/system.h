#pragma once

#include "models/board/system_models.h"
#include "models/core/exchange.h"
#include "models/source/field.h"
#include "models/source/secrets.h"
#include "models/source/set_up.h"
#include "models/source/source_config.h"
#include "models/source/watcher.h"

namespace hw {

/// What a Watcher is made from.
struct WatchContext {
    SourceConfig source;
    /// The workspace's other sources of the same type.
    QList<SourceConfig> peers;
    std::shared_ptr<Secrets> secrets;
    const Clock* clock = nullptr;
    /// Optional.
    ExchangeObserver observer;
};

/// A kind of source. Shared code knows a system only through this.
struct System {
    QString type;         ///< As the workspace file names it.
    QString title;        ///< As people name it.
    QString pipelineKind; ///< What JSON output calls one of its pipelines.
    /// Every key that it reads, besides those that all sources have.
    QList<Field> fields;
    /// Whether a change to one source of this type concerns the others.
    bool usesPeers = false;

    RuleCatalogue rules;
    /// One of its sources, in a sentence: "a … cluster".
    QString sourceInWords;

    /// Checks the settings and makes the Watcher, without contacting anything.
    std::function<Result<std::unique_ptr<Watcher>>(const WatchContext&, HttpClient&)> watch;
    std::function<std::unique_ptr<SystemModels>()> makeModels;
    /// One for each type of record that its tracker sends, and one for its findings, for history to read them back.
    QList<RecordReader> recordReaders;
    /// Optional: the servers that a source is, and those that all its pipelines deliver to, as "host" or
    /// "host:port".
    std::function<QStringList(const SourceConfig&)> servers;
    std::function<QStringList(const SourceConfig&)> reliesOn;

    /// What its pipelines may write for others to read.
    std::optional<Endpoint::Kind> writes;
    /// Optional: whether a source wants `Request::Kind::Follow`.
    std::function<bool(const SourceConfig&)> follows;
    /// Optional: the keys of a new source that would watch the endpoint's server. Nothing if that is not this
    /// system.
    std::function<std::optional<QJsonObject>(const Endpoint&)> draftFor;

    /// Nothing if what was seen is not this system.
    std::function<std::optional<Recognition>(const Glimpse&)> recognise;
    /// Optional: what a server mentions, besides the endpoints that its pipelines read and write.
    std::function<QList<Offer>(const Update&)> offersIn;
    /// Optional: the server's name and version, if the exchange shows them.
    std::function<QString(const Exchange&)> versionIn;
    /// How that begins for the real server that the tests run. Empty if they run none.
    QString testedWith;
};

using Systems = QList<System>;

/// Of every rule, the shared ones too.
QStringList ruleIdsOf(const Systems& systems);
/// Null if this version has no such system.
const System* findSystem(const Systems& systems, const QString& type);

} // namespace hw
