#include "models/clients/jolokia/jolokia.h"

#include "models/text/redaction.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace hw::jolokia {
namespace {

Bean beanNamed(const QString& name, const QJsonObject& attributes) {
    static const QRegularExpression property(R"re(([^,=:]+)=(?:"((?:\\.|[^"\\])*)"|([^,]*)))re");
    Bean bean{.domain = name.section(':', 0, 0), .attributes = attributes};
    for (auto matches = property.globalMatch(name.section(':', 1)); matches.hasNext();) {
        const auto match = matches.next();
        bean.keys.insert(match.captured(1), match.captured(2) + match.captured(3));
    }
    return bean;
}

} // namespace

Result<QList<Bean>> parseEntry(const QJsonObject& entry) {
    const int status = entry["status"].toInt();
    if (status == 404)
        return {};
    if (status != 200 && entry.contains("error"))
        return badReply(QString("Jolokia answered with status %1: ").arg(status) +
                        excerpt(entry["error"].toString()));
    if (status != 200 || !entry["value"].isObject())
        return badReply("the answer is not Jolokia's: check that the address ends in /jolokia");

    QList<Bean> beans;
    const QJsonObject byName = entry["value"].toObject();
    for (auto bean = byName.begin(); bean != byName.end(); ++bean)
        beans << beanNamed(bean.key(), bean.value().toObject());
    return beans;
}

QCoro::Task<Result<Beans>> read(Session* session, QList<Query> queries) {
    QJsonArray bulk;
    for (const Query& query : queries) {
        QJsonObject one{{"type", "read"}, {"mbean", query.pattern}};
        if (!query.attributes.isEmpty())
            one["attribute"] = QJsonArray::fromStringList(query.attributes);
        // Without this, one gauge that throws fails the whole pattern.
        one["config"] = QJsonObject{{"ignoreErrors", true}};
        bulk << one;
    }
    const auto reply = co_await session->post("/", bulk);
    const auto json = jsonOf(reply);
    if (!json && reply && json.error().kind != Failure::Kind::Forbidden && reply->status < 500 &&
        !session->connection().url.path().contains("jolokia"))
        co_return fail(json.error().kind,
                       json.error().message +
                           ". A jolokia_url usually ends in /jolokia, and an exporter's address in /metrics");
    if (!json)
        co_return fail(json.error());
    // A request that is refused as a whole gets one object instead of a list.
    if (json->isObject() && json->toObject().contains("status")) {
        if (const auto whole = parseEntry(json->toObject()); !whole)
            co_return fail(whole.error());
    }
    const QJsonArray entries = json->toArray();
    if (entries.size() != queries.size())
        co_return fail(reply->unexpected("a Jolokia reply"));

    Beans all;
    for (const auto& entry : entries) {
        const auto beans = parseEntry(entry.toObject());
        if (!beans)
            co_return fail(beans.error());
        all << *beans;
    }
    co_return all;
}

} // namespace hw::jolokia
