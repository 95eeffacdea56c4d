#include "models/flows/flow_map.h"

namespace hw {
namespace {

QString comparableAddress(const QString& address) {
    QString lower = address.toLower();
    for (const char* loopback : {"localhost:", "[::1]:"}) {
        if (lower.startsWith(loopback))
            return "127.0.0.1:" + lower.section(':', -1);
    }
    return lower;
}

QString endpointKey(Endpoint::Kind kind, const QString& server, const QString& name) {
    return QString::number(static_cast<int>(kind)) + server + '\n' + name;
}

/// A stated link can also put a group before a stage that reads what the group's consumers write. That group is a
/// writer like any other.
bool canHold(const Stage& writer, const Stage& stage) {
    return writer.holdsAPlace && std::ranges::any_of(stage.transit().reads, [&writer](const Endpoint& read) {
               return read.kind == writer.transit().writes.first().kind;
           });
}

QString linkKey(const QString& sourceAndPipeline) {
    return "link\n" + sourceAndPipeline;
}

/// A pipeline that has done its work, or whose end a person has accepted, holds nothing up any more.
bool isLiveStage(const PipelineSummary& pipeline) {
    return pipeline.transit.isStage && (!pipeline.finished || pipeline.health != Health::Ok);
}

/// The stages under any of the keys, each once.
Stages gatherStages(const QHash<QString, Stages>& index, const QStringList& keys, const Stage& except) {
    Stages found;
    int lists = 0;
    for (const QString& key : keys) {
        if (const auto listed = index.constFind(key); listed != index.cend()) {
            found << *listed;
            ++lists;
        }
    }
    if (lists > 1) {
        QSet<const Stage*> seen;
        found.removeIf([&seen](const Stage* stage) {
            const bool repeated = seen.contains(stage);
            seen.insert(stage);
            return repeated;
        });
    }
    if (found.contains(&except))
        found.removeAll(&except);
    return found;
}

} // namespace

bool FlowMap::describe(const SourceStatus& status) {
    QStringList addresses;
    for (const QString& address : status.listing.servers + status.addresses) {
        // A bare host may run several servers.
        if (address.contains(':'))
            addresses << comparableAddress(address);
    }
    Source& source = m_sources[status.source];
    if (source.name == status.name() && source.identity == status.identity && source.addresses == addresses &&
        source.links == status.listing.links && source.type == status.type() &&
        source.listsReaders == status.listing.follows)
        return false;
    source.type = status.type();
    source.listsReaders = status.listing.follows;
    source.name = status.name();
    source.identity = status.identity;
    source.addresses = addresses;
    source.links = status.listing.links;
    m_namesChanged = true;
    return true;
}

void FlowMap::nameServer(const QString& id, const Source& source) {
    if (source.identity.isEmpty() && source.addresses.isEmpty())
        return;
    QString server = source.identity;
    for (const QString& address : source.addresses) {
        if (server.isEmpty())
            server = m_servers.value(address);
    }
    if (server.isEmpty())
        server = source.addresses.first();
    if (!source.identity.isEmpty()) {
        m_servers.insert(source.identity, server);
        m_identities.insert(server, source.identity);
    }
    for (const QString& address : source.addresses)
        m_servers.insert(address, m_servers.value(address, server));
    m_sourcesAt[server] << id;
}

void FlowMap::settleNames() {
    if (!m_namesChanged)
        return;
    m_namesChanged = false;
    m_servers.clear();
    m_identities.clear();
    m_sourcesAt.clear();
    m_linked.clear();
    // Servers that know their identity go first, so that a source with only an address can join one of them.
    for (const bool identified : {true, false}) {
        for (const auto& [id, source] : m_sources) {
            if (source.identity.isEmpty() != identified)
                nameServer(id, source);
        }
    }
    for (const auto& [id, source] : m_sources) {
        for (const QStringList& targets : source.links)
            m_linked.unite({targets.begin(), targets.end()});
    }
    m_writers.clear();
    m_readers.clear();
    for (auto& [id, source] : m_sources) {
        for (auto& [pipeline, stage] : source.stages)
            index(stage);
    }
    ++m_shape;
}

QString FlowMap::serverOf(const Endpoint& endpoint) const {
    const bool identified = !endpoint.identity.isEmpty();
    if (identified && m_servers.contains(endpoint.identity))
        return m_servers.value(endpoint.identity);
    for (const QString& address : endpoint.addresses) {
        const QString server = m_servers.value(comparableAddress(address));
        // One address can lead to different servers from different machines.
        const bool isAnother = identified && m_identities.contains(server);
        if (!server.isEmpty() && !isAnother)
            return server;
    }
    return identified ? endpoint.identity : comparableAddress(endpoint.addresses.value(0));
}

QStringList FlowMap::statedLinks(const Stage& stage) const {
    const QMap<QString, QStringList>& links = m_sources.at(stage.source).links;
    return links.value(stage.summary->id, links.value(stage.summary->name));
}

void FlowMap::index(Stage& stage) {
    const PipelineSummary& summary = *stage.summary;
    stage.m_reads = summary.transit.reads;
    stage.m_writes = summary.transit.writes;
    stage.m_name = summary.name;
    stage.holdsAPlace = std::ranges::any_of(stage.m_writes, &Endpoint::holdsAPlace);
    stage.m_readKeys.clear();
    stage.m_writeKeys.clear();
    // Where a server is not known at all, endpoints link only within their source.
    const auto serverFor = [&](const Endpoint& endpoint) {
        const QString server = serverOf(endpoint);
        return server.isEmpty() ? '\n' + stage.source : server;
    };
    for (const Endpoint& endpoint : std::as_const(stage.m_writes))
        stage.m_writeKeys << endpointKey(endpoint.kind, serverFor(endpoint), endpoint.name);
    for (const Endpoint& endpoint : std::as_const(stage.m_reads)) {
        const QString server = serverFor(endpoint);
        stage.m_readKeys << endpointKey(endpoint.kind, server, endpoint.name);
        for (qsizetype at = 0; endpoint.kind == Endpoint::Kind::Topic && at < endpoint.name.size(); ++at) {
            if (endpoint.name[at] == '.')
                stage.m_readKeys << endpointKey(endpoint.kind, server, endpoint.name.left(at + 1));
        }
    }
    for (const QString& target : statedLinks(stage))
        stage.m_readKeys << linkKey(target);
    for (const QString& name : {summary.id, summary.name}) {
        if (const QString target = nameOf(stage.source) + '/' + name; m_linked.contains(target))
            stage.m_writeKeys << linkKey(target);
    }

    stage.m_readKeys.removeDuplicates();
    stage.m_writeKeys.removeDuplicates();
    for (const QString& key : std::as_const(stage.m_readKeys))
        m_readers[key] << &stage;
    for (const QString& key : std::as_const(stage.m_writeKeys))
        m_writers[key] << &stage;
    ++m_shape;
}

void FlowMap::unindex(Stage& stage) {
    const auto takeOut = [&stage](QHash<QString, Stages>& index, const QStringList& keys) {
        for (const QString& key : keys) {
            Stages& stages = index[key];
            stages.removeOne(&stage);
            if (stages.isEmpty())
                index.remove(key);
        }
    };
    takeOut(m_readers, stage.m_readKeys);
    takeOut(m_writers, stage.m_writeKeys);
    ++m_shape;
}

std::vector<FlowMap::Put> FlowMap::put(const QString& source, const QList<PipelineSummary>& pipelines) {
    settleNames();
    ++m_puts;
    Source& entry = m_sources[source];
    const std::vector<Stage*> expected = std::exchange(entry.lastPut, {});
    std::vector<Put> outcomes;
    outcomes.reserve(pipelines.size());
    for (const PipelineSummary& pipeline : pipelines) {
        Put& outcome = outcomes.emplace_back();
        if (!isLiveStage(pipeline))
            continue;
        const size_t place = entry.lastPut.size();
        const bool isExpected = place < expected.size() && expected[place]->m_id == pipeline.id;
        Stage& stage = isExpected ? *expected[place] : entry.stages[pipeline.id];
        const bool isNew = !stage.summary;
        if (isNew) {
            stage.source = source;
            stage.m_id = pipeline.id;
        }
        // Of two pipelines with one id, the second takes the stage from the first.
        if (std::exchange(stage.m_lastPut, m_puts) != m_puts) {
            stage.m_beforeLastPut = stage.summary;
            entry.lastPut.push_back(&stage);
        }
        stage.summary = &pipeline;
        outcome = {.stage = &stage, .last = stage.m_beforeLastPut};
        if (isNew || stage.m_reads != pipeline.transit.reads || stage.m_writes != pipeline.transit.writes ||
            stage.m_name != pipeline.name) {
            unindex(stage);
            index(stage);
        }
    }
    return outcomes;
}

QList<PipelineSummary> FlowMap::replace(const QString& source, const QList<PipelineSummary>& pipelines) {
    Source& entry = m_sources[source];
    QList<PipelineSummary> before = std::exchange(entry.pipelines, pipelines);
    put(source, entry.pipelines);
    for (auto stage = entry.stages.begin(); entry.stages.size() > entry.lastPut.size();) {
        if (stage->second.m_lastPut == m_puts) {
            ++stage;
        } else {
            unindex(stage->second);
            stage = entry.stages.erase(stage);
        }
    }
    return before;
}

void FlowMap::remove(const QString& source) {
    replace(source, {});
    m_sources.erase(source);
    m_namesChanged = true;
    settleNames();
}

const Stage* FlowMap::find(const QString& source, const QString& pipeline) const {
    const auto entry = m_sources.find(source);
    if (entry == m_sources.end())
        return nullptr;
    const auto stage = entry->second.stages.find(pipeline);
    return stage == entry->second.stages.end() ? nullptr : &stage->second;
}

Stages FlowMap::stagesOf(const QString& source) const {
    Stages stages;
    if (const auto entry = m_sources.find(source); entry != m_sources.end()) {
        for (const auto& [id, stage] : entry->second.stages)
            stages << &stage;
    }
    std::ranges::sort(stages, {}, [](const Stage* stage) -> const QString& { return stage->summary->id; });
    return stages;
}

QStringList FlowMap::sources() const {
    QStringList ids;
    for (const auto& [id, source] : m_sources)
        ids << id;
    return ids;
}

QString FlowMap::nameOf(const QString& source) const {
    const auto entry = m_sources.find(source);
    return entry == m_sources.end() ? source : entry->second.name;
}

QString FlowMap::typeOf(const QString& source) const {
    const auto entry = m_sources.find(source);
    return entry == m_sources.end() ? QString() : entry->second.type;
}

bool FlowMap::listsReadersAt(const Endpoint& endpoint) const {
    return std::ranges::any_of(sourcesAt(endpoint),
                               [this](const QString& id) { return m_sources.at(id).listsReaders; });
}

const Stage* FlowMap::holderOf(const Stage& stage) const {
    for (const QString& key : stage.m_readKeys) {
        const auto writers = m_writers.constFind(key);
        if (writers != m_writers.cend() && writers->first() != &stage && canHold(*writers->first(), stage))
            return writers->first();
    }
    return nullptr;
}

const Stage* FlowMap::readerOf(const Stage& stage) const {
    // A deleted reader stays on the map for a while, beside the one that took its place.
    const Stage* unseen = nullptr;
    for (const Stage* reader : stage.holdsAPlace ? after(stage) : Stages()) {
        if (holderOf(*reader) != &stage)
            continue;
        if (!reader->summary->outOfSight)
            return reader;
        if (!unseen)
            unseen = reader;
    }
    return unseen;
}

Stages FlowMap::before(const Stage& stage) const {
    if (const Stage* holder = holderOf(stage))
        return {holder};
    return gatherStages(m_writers, stage.m_readKeys, stage);
}

Stages FlowMap::after(const Stage& stage) const {
    Stages readers = gatherStages(m_readers, stage.m_writeKeys, stage);
    readers.removeIf([&](const Stage* reader) {
        const Stage* holder = holderOf(*reader);
        return holder && holder != &stage;
    });
    return readers;
}

bool FlowMap::runsAgainst(const Stage& other, const Stage& stage) {
    return other.m_readKeys.size() == 1 && stage.m_writeKeys.contains(other.m_readKeys.first());
}

QStringList FlowMap::brokenLinks(const Stage& stage) const {
    if (m_linked.isEmpty())
        return {};
    QStringList links = statedLinks(stage);
    links.removeIf([this](const QString& target) { return m_writers.contains(linkKey(target)); });
    return links;
}

} // namespace hw
