#pragma once

#include "models/core/update.h"

#include <QSet>

#include <map>
#include <unordered_map>

namespace hw {

/// A pipeline's place in a FlowMap. It lasts until that pipeline or its source is taken out.
struct Stage {
    QString source;
    const PipelineSummary* summary = nullptr;
    /// It writes a slot or a group, and so holds the place of the stage after it.
    bool holdsAPlace = false;

    const Transit& transit() const { return summary->transit; }

private:
    friend class FlowMap;

    QString m_id;
    /// The endpoints and the name that the keys were made from.
    QList<Endpoint> m_reads;
    QList<Endpoint> m_writes;
    QString m_name;
    QStringList m_readKeys;
    QStringList m_writeKeys;
    quint64 m_lastPut = 0;
    const PipelineSummary* m_beforeLastPut = nullptr;
};

using Stages = QList<const Stage*>;

/// Which pipelines are linked, by what they read and write and by what the workspace states.
///
/// Endpoints are on one server if they have its identity in common, or else an address that one source goes by.
class FlowMap {
public:
    struct Put {
        /// Null if the pipeline is no part of a flow.
        const Stage* stage = nullptr;
        /// What the stage pointed to before. Null if it is new.
        const PipelineSummary* last = nullptr;
    };

    FlowMap() = default;
    FlowMap(FlowMap&&) = default;
    FlowMap& operator=(FlowMap&&) = default;
    Q_DISABLE_COPY(FlowMap)
    ~FlowMap() = default;

    /// Adds the source, or takes in the names that it goes by and the links that it states. True if any is new.
    bool describe(const SourceStatus& status);
    /// Links anew if any source was described differently. `put` and `replace` do so too.
    void settleNames();
    /// Adds or changes these stages, and keeps the source's others. It points into `pipelines` until `replace`.
    /// Returns what became of each pipeline, in their order.
    std::vector<Put> put(const QString& source, const QList<PipelineSummary>& pipelines);
    /// Makes these the source's only stages. Returns the pipelines that it no longer points into.
    QList<PipelineSummary> replace(const QString& source, const QList<PipelineSummary>& pipelines);
    void remove(const QString& source);

    /// It changes whenever a link may have.
    quint64 shape() const { return m_shape; }
    const Stage* find(const QString& source, const QString& pipeline) const;
    /// By id.
    Stages stagesOf(const QString& source) const;
    QStringList sources() const;
    QString nameOf(const QString& source) const;
    QString typeOf(const QString& source) const;

    Stages before(const Stage& stage) const;
    Stages after(const Stage& stage) const;
    /// The slot or group that the stage reads through; and for one of those, that stage. Null if there is none.
    const Stage* holderOf(const Stage& stage) const;
    const Stage* readerOf(const Stage& stage) const;
    /// Whether `other` brings in only what the stage's own output already has, as in two-way replication.
    static bool runsAgainst(const Stage& other, const Stage& stage);
    /// The links that the workspace states for the stage and that name no pipeline.
    QStringList brokenLinks(const Stage& stage) const;

    /// One name for a server, whichever of its names the endpoint has.
    QString serverOf(const Endpoint& endpoint) const;
    /// The sources that watch that server.
    QStringList sourcesAt(const Endpoint& endpoint) const { return m_sourcesAt.value(serverOf(endpoint)); }
    /// Whether one of them finds the readers of that server's topics.
    bool listsReadersAt(const Endpoint& endpoint) const;

private:
    struct Source {
        QString name;
        QString type;
        bool listsReaders = false;
        QString identity;
        QStringList addresses;
        QMap<QString, QStringList> links;
        QList<PipelineSummary> pipelines;
        std::unordered_map<QString, Stage> stages;
        /// Those of the last `put`, in its order. The next nearly always has the same, which saves looking them up.
        std::vector<Stage*> lastPut;
    };

    void nameServer(const QString& id, const Source& source);
    void index(Stage& stage);
    void unindex(Stage& stage);
    QStringList statedLinks(const Stage& stage) const;

    std::map<QString, Source> m_sources;
    bool m_namesChanged = false;
    /// By identity or address, the server's one name; and by that name, its identity and its sources.
    QHash<QString, QString> m_servers;
    QHash<QString, QString> m_identities;
    QHash<QString, QStringList> m_sourcesAt;
    /// The "source/pipeline" of each stated link.
    QSet<QString> m_linked;
    /// By key.
    QHash<QString, Stages> m_writers;
    QHash<QString, Stages> m_readers;
    quint64 m_shape = 0;
    quint64 m_puts = 0;
};

} // namespace hw
