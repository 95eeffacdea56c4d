#pragma once

#include "models/clients/http/http_client.h"
#include "tests/support/suite.h"

namespace hw::test {

/// Real servers, started by tests/lab for as long as this lives. A step that fails ends the run: nothing is
/// skipped.
class Lab {
public:
    explicit Lab(const QStringList& parts);
    ~Lab();
    Q_DISABLE_COPY_MOVE(Lab)

    void command(const QString& verb, const QStringList& arguments = {}, const QByteArray& input = {}) const;
    /// From lab.json.
    QString value(const QString& key) const { return m_values[key].toString(); }
    QString file(const QString& name) const { return m_folder.filePath(name); }

    /// A request as the admin. Errors come back as their JSON bodies.
    QJsonValue http(const QByteArray& method, const QString& server, const QString& path,
                    const QJsonValue& body = QJsonValue::Undefined);
    /// A workspace entry for a CouchDB server.
    QJsonObject couchSource(const QString& server) const;

    static void waitFor(const char* what, const std::function<bool()>& done);

private:
    QTemporaryDir m_folder;
    QJsonObject m_values;
    QNetworkAccessManager m_network;
};

} // namespace hw::test
