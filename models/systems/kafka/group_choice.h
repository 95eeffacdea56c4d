#pragma once

#include "models/core/endpoint.h"
#include "models/core/result.h"

#include <QJsonValue>
#include <QRegularExpression>

#include <optional>

namespace hw::kafka {

/// Which consumer groups are watched: those that the workspace lists, and those that watched pipelines feed. With
/// no such pipeline and no list, it is all of them.
class GroupChoice {
public:
    /// From the `groups` key.
    static Result<GroupChoice> fromList(const QJsonValue& list);

    /// Says what watched pipelines use of this cluster.
    void follow(const QList<Endpoint>& endpoints) { m_followed = endpoints; }
    bool knowsPipelines() const { return m_followed.has_value(); }
    bool isWritten(const QString& topic) const;
    /// Whether it is watched whatever it reads.
    bool names(const QString& group) const;
    bool isSinksGroup(const QString& group) const;

private:
    QList<QRegularExpression> m_patterns;
    std::optional<QList<Endpoint>> m_followed;
};

} // namespace hw::kafka
