#include "tests/support/suite.h"

#include "models/text/json.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QProcess>
#include <QRegularExpression>

#include <span>

namespace hw::test {
namespace {

QHash<QString, Suite::Factory>& suites() {
    static QHash<QString, Suite::Factory> all;
    return all;
}

} // namespace

bool Suite::add(const char* file, Factory factory) noexcept {
    suites().insert(QString(file).section('/', -1).section('.', 0, 0), factory);
    return true;
}

void Suite::init() {
    // Qt 6.4 gives the second when a server's error arrives just after its request was aborted.
    QTest::failOnWarning(
        QRegularExpression("^(?!This plugin does not support|QNetworkReplyImplPrivate::error: Internal problem)"));
}

QString Suite::write(const QString& name, const QByteArray& content) const {
    QFile file(path(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size())
        qFatal("cannot write %s", qPrintable(file.fileName()));
    return file.fileName();
}

QJsonObject object(const QString& singleQuoted) {
    const auto json = parseJson(QString(singleQuoted).replace('\'', '"').toUtf8());
    if (!json)
        qFatal("not JSON: %s", qPrintable(singleQuoted));
    return json->toObject();
}

QByteArray contentOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

QString checkoutPath(const QString& relative) {
    return QString(HIGHWATER_ROOT) + '/' + relative;
}

QString highwaterProgram() {
    return HIGHWATER_PROGRAM;
}

QJsonObject Run::json() const {
    return parseJson(out).value_or(QJsonValue()).toObject();
}

Run run(const QString& program, const QStringList& arguments, const QHash<QString, QString>& environment,
        const QByteArray& input) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (auto each = environment.begin(); each != environment.end(); ++each) {
        if (each->isEmpty())
            variables.remove(each.key());
        else
            variables.insert(each.key(), *each);
    }
    QProcess process;
    QEventLoop loop;
    QObject::connect(&process, &QProcess::finished, &loop, &QEventLoop::quit);
    process.setProcessEnvironment(variables);
    process.start(program, arguments);
    if (!process.waitForStarted())
        return {-1, {}, "cannot start " + program.toUtf8()};
    process.write(input);
    process.closeWriteChannel();
    loop.exec();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

int runSuite(int argc, char** argv, std::unique_ptr<QCoreApplication> (*makeApplication)(int&, char**)) {
    // Tests see none of the user's display, settings, keychain or proxy.
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("LC_ALL", "C.UTF-8");
    qputenv("TZ", "Asia/Kolkata");
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
    if (!qEnvironmentVariableIsSet("HIGHWATER_TEST_OWN_BUS"))
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toUtf8());
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "http_proxy", "https_proxy", "no_proxy", "NO_PROXY"})
        qunsetenv(variable);

    const std::unique_ptr<QCoreApplication> application = makeApplication(argc, argv);
    QStringList arguments = QCoreApplication::arguments();
    const auto factory = suites().value(arguments.value(1));
    if (!factory)
        qFatal("name a suite: %s", qPrintable(suites().keys().join(' ')));
    arguments.removeAt(1);
    // Unwinding destroys the suite, which stops any servers that it started.
    try {
        return QTest::qExec(factory().get(), arguments);
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
}

} // namespace hw::test
