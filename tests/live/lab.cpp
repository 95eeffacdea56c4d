#include "tests/live/lab.h"

#include "models/text/json.h"

#include <QEventLoop>
#include <QNetworkReply>

#include <stdexcept>

namespace hw::test {

namespace {

[[noreturn]] void giveUp(const QString& why) {
    QTest::qFail(qPrintable(why), __FILE__, __LINE__);
    throw std::runtime_error(why.toStdString());
}

} // namespace

Lab::Lab(const QStringList& parts) {
    command("start", parts);
    m_values = readJsonFile(file("lab.json")).value();
}

Lab::~Lab() {
    run(checkoutPath("tests/lab/lab"), {"stop", m_folder.path()});
}

void Lab::command(const QString& verb, const QStringList& arguments, const QByteArray& input) const {
    const Run result =
        run(checkoutPath("tests/lab/lab"), QStringList{verb, m_folder.path()} + arguments, {}, input);
    if (result.code != 0)
        giveUp("lab " + verb + " failed: " + result.err.right(2000));
}

QJsonValue Lab::http(const QByteArray& method, const QString& server, const QString& path, const QJsonValue& body) {
    QNetworkRequest request(QUrl::fromEncoded((value(server) + '/' + path).toUtf8()));
    request.setRawHeader("Authorization", "Basic " + ("admin:" + value("password")).toUtf8().toBase64());
    request.setRawHeader("Content-Type", "application/json");
    request.setRawHeader("Connection", "close");
    request.setTransferTimeout(60'000);
    const QByteArray bytes = body.isUndefined() ? QByteArray()
                             : body.isString()  ? '"' + body.toString().toUtf8() + '"'
                                                : compactJson(body);
    const std::unique_ptr<QNetworkReply> reply(m_network.sendCustomRequest(request, method, bytes));
    QEventLoop loop;
    QObject::connect(reply.get(), &QNetworkReply::finished, &loop, &QEventLoop::quit);
    loop.exec();
    return parseJson(reply->readAll()).value_or(QJsonValue());
}

QJsonObject Lab::couchSource(const QString& server) const {
    return {{"name", server},
            {"type", "couchdb"},
            {"url", value(server)},
            {"username", "admin"},
            {"password_file", file("couch.pass")},
            {"requests_per_second", 500}};
}

void Lab::waitFor(const char* what, const std::function<bool()>& done) {
    for (const QDeadlineTimer deadline(90s); !done(); QTest::qWait(50)) {
        if (deadline.hasExpired())
            giveUp(QString("waited in vain for ") + what);
    }
}

} // namespace hw::test
