#include "tests/support/suite.h"

#include "app/platform/platform.h"
#include "models/text/json.h"

#include <QCoreApplication>
#include <QDir>
#include <QEventLoop>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QTimer>

#include <libdeflate.h>

#include <span>

namespace hw::test {
namespace {

QHash<QString, Suite::Factory>& suites() {
    static QHash<QString, Suite::Factory> all;
    return all;
}

} // namespace

bool Suite::add(const char* file, Factory factory) noexcept {
    suites().insert(QFileInfo(file).baseName(), factory);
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

QString Suite::path(const QString& name) const {
    // On macOS the temporary folder is behind a link, and Highwater names its files by their real paths.
    return QDir(QDir(m_folder.path()).canonicalPath()).filePath(name);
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

QByteArray gzipped(const QByteArray& bytes) {
    libdeflate_compressor* compressor = libdeflate_alloc_compressor(1);
    QByteArray packed(static_cast<qsizetype>(libdeflate_gzip_compress_bound(compressor, bytes.size())),
                      Qt::Uninitialized);
    const size_t size =
        libdeflate_gzip_compress(compressor, bytes.constData(), bytes.size(), packed.data(), packed.size());
    libdeflate_free_compressor(compressor);
    return packed.first(static_cast<qsizetype>(size));
}

QString checkoutPath(const QString& relative) {
    return QString(HIGHWATER_ROOT) + '/' + relative;
}

QString highwaterProgram() {
    return qEnvironmentVariable("HIGHWATER_TEST_PROGRAM", HIGHWATER_PROGRAM);
}

QJsonObject Run::json() const {
    return parseJson(out).value_or(QJsonValue()).toObject();
}

Run run(const QString& program, const QStringList& arguments, const QHash<QString, QString>& environment,
        const QByteArray& input, std::chrono::milliseconds limit) {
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
    QTimer::singleShot(limit, &process, &QProcess::kill);
    loop.exec();
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError()};
}

int runSuite(int argc, char** argv, std::unique_ptr<QCoreApplication> (*makeApplication)(int&, char**)) {
    // Tests see none of the user's display, settings, keychain or proxy.
    const QTemporaryDir home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("LC_ALL", "C.UTF-8");
    // India's time, in the one form that Windows reads too.
    qputenv("TZ", "IST-5:30");
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
#ifdef Q_OS_LINUX
    if (!qEnvironmentVariableIsSet("HIGHWATER_TEST_OWN_BUS"))
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toUtf8());
#else
    qputenv("HIGHWATER_KEYCHAIN", "off");
#endif
    for (const char* variable : {"DISPLAY", "WAYLAND_DISPLAY", "http_proxy", "https_proxy", "no_proxy", "NO_PROXY"})
        qunsetenv(variable);
#ifdef Q_OS_WIN
    // Without it the offscreen platform finds no fonts.
    app::platform::prepareProcess();
    // With no console, as under CTest, Qt Test would tell only a debugger what failed.
    qputenv("QT_FORCE_STDERR_LOGGING", "1");
#endif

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
