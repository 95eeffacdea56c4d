#pragma once

#include "tests/support/fake_server.h"

#include <QJsonObject>
#include <QMap>

namespace hw::test {

/// A CouchDB server with healthy, idle jobs from `NAME` to `NAME-copy` on itself, for faults and for the window's
/// tests.
class FakeCouch : public FakeServer {
public:
    FakeCouch();

    Reply healthy(const Request& request);

    /// Each job's sequence, by name.
    QMap<QString, int> jobs{{"alpha", 10}, {"beta", 20}};
    QSet<QString> crashing;
    /// Their documents are there, but the scheduler does not list them.
    QSet<QString> unscheduled;
    /// By job: what to put over its entry in the scheduler's lists, and over its task.
    QHash<QString, QJsonObject> entries;
    QHash<QString, QJsonObject> tasks;
    /// By job: its document.
    QHash<QString, QJsonObject> documents;
    /// If set, the admin's.
    QString password;
    int session = 1;

private:
    QJsonArray listing(const QHash<QString, QJsonObject>& overrides) const;
    Reply replicatorDatabase(const Request& request) const;
};

} // namespace hw::test
