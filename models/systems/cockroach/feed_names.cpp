#include "models/systems/cockroach/feed_names.h"

namespace hw::cockroach {
namespace {

QStringList topicsOf(const FeedJob& job) {
    QStringList topics = job.topics.split(',', Qt::SkipEmptyParts);
    if (!topics.isEmpty())
        return topics;
    const Statement& statement = job.statement;
    const auto setting = [&statement](const char* name) {
        return statement.topicNaming.section(name, 1).section(' ', 0, 0);
    };
    const QString prefix = setting("topic_prefix=");
    if (const QString name = setting("topic_name="); !name.isEmpty())
        return {prefix + name};
    const bool fullNames = statement.options.contains("full_table_name");
    for (QString table : fullNames && !job.fullTableNames.isEmpty() ? job.fullTableNames : statement.tables)
        topics << prefix + table.remove('"').section('.', fullNames ? 0 : -1);
    return topics;
}

QList<Endpoint> writesOf(const FeedJob& job) {
    const QString sink = job.statement.sinkServer();
    if (!sink.contains("kafka://") && !sink.startsWith("confluent-cloud://"))
        return {};
    QStringList addresses = sink.section("://", 1).toLower().split(',');
    for (QString& address : addresses) {
        if (!address.contains(':'))
            address += ":9092";
    }
    QList<Endpoint> endpoints;
    for (const QString& topic : topicsOf(job))
        endpoints << Endpoint{.kind = Endpoint::Kind::Topic, .name = topic.trimmed(), .addresses = addresses};
    return endpoints;
}

} // namespace

FeedNames FeedNames::of(const FeedJob& job) {
    FeedNames names{.own = job.name(), .topics = writesOf(job)};
    if (const QString sink = job.statement.sinkServer(); sink.contains("kafka://"))
        names.brokers = sink.section("://", 1).toLower().split(',');
    return names;
}

bool FeedNames::areAlike(const FeedJob& one, const FeedJob& other) {
    return one.id == other.id && one.statement == other.statement && one.fullTableNames == other.fullTableNames &&
           one.topics == other.topics;
}

} // namespace hw::cockroach
