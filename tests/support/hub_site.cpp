#include "tests/support/hub_site.h"

#include "models/clients/http/http_client.h"
#include "models/text/address.h"
#include "tests/support/suite.h"

namespace hw::test {
namespace {

/// The same for every site of one workspace.
QString keptToken(const QString& usersFile, const QString& name, hub::Access access) {
    static QHash<QString, QString> tokens;
    QString& token = tokens[usersFile + name];
    if (token.isEmpty())
        token = hub::issueToken(usersFile, name, access).value();
    return token;
}

} // namespace

HubSite::HubSite(const QString& workspaceFile, quint16 port, DiskTolerance tolerance)
    : Station(workspaceFile, fromUnixMs(1'790'000'000'000), tolerance),
      usersFile(workspaceFile + ".users"),
      operatorToken(keptToken(usersFile, "ana", hub::Access::Operator)),
      viewerToken(keptToken(usersFile, "wall", hub::Access::Viewer)) {
    url = m_hub.listen({.host = "127.0.0.1", .port = port}, usersFile).value();
    ticker.callOnTimeout([this] { service().tick(); });
    ticker.start(500ms);
    tick();
}

HttpReply HubSite::send(const QString& path, const QString& token, const std::optional<QByteArray>& body) const {
    HttpRequest request{.url = below(url, path),
                        .contentType = body ? "application/cbor" : "",
                        .body = body.value_or(QByteArray()),
                        .headers = {{hub::protocolHeader, QByteArray::number(hub::protocolVersion)}},
                        .limits = {.deadline = 60s}};
    if (!token.isEmpty())
        request.headers.insert("Authorization", "Bearer " + token.toLatin1());
    HttpClient http;
    return QCoro::waitFor(http.send(request)).value_or(HttpReply());
}

ServeProcess::ServeProcess(const QStringList& arguments) {
    const QByteArray announcement = "Listening on ";
    process.start(highwaterProgram(), QStringList{"serve"} + arguments);
    QByteArray said;
    const auto hasAnswered = [&] {
        said += process.readAllStandardOutput();
        return process.state() == QProcess::NotRunning || (said.contains(announcement) && said.endsWith('\n'));
    };
    if (QTest::qWaitFor(hasAnswered, 120'000) && said.contains(announcement))
        url = QUrl::fromEncoded(said.mid(said.indexOf(announcement) + announcement.size()).trimmed());
}

ServeProcess::~ServeProcess() {
    process.kill();
    process.waitForFinished();
}

} // namespace hw::test
