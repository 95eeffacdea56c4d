#include "app/platform/platform.h"
#include "models/text/json.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/child.h"
#include "tests/bench/fleet.h"

#include <QApplication>
#include <QFileInfo>
#include <QTemporaryDir>

#include <array>
#include <span>

namespace hw::bench {
namespace {

struct Benchmark {
    const char* name;
    void (*run)();
};
constexpr std::array benchmarks{
    Benchmark{"record", benchRecord}, Benchmark{"parser", benchParser},   Benchmark{"storage", benchStorage},
    Benchmark{"fleet", benchFleet},   Benchmark{"tenfold", benchTenfold}, Benchmark{"sources", benchSources},
    Benchmark{"paging", benchPaging}, Benchmark{"floods", benchFloods},   Benchmark{"charts", benchCharts},
    Benchmark{"scale", benchScale},   Benchmark{"labels", benchLabels},   Benchmark{"wall", benchWall},
    Benchmark{"hub", benchHub}};

int& missedCount() {
    static int count = 0;
    return count;
}

int playRole(int argc, char** argv) {
    const QHash<QString, QJsonObject (*)(const QJsonObject&)> roles{
        {"fleet", serveFleet},  {"watch", watchInWindow}, {"fill", fillStore},
        {"charts", workCharts}, {"attach", attachWindow}, {"wall", playWall}};
    const std::unique_ptr<QCoreApplication> application(
        qEnvironmentVariableIsSet("DISPLAY") ? new QApplication(argc, argv) : new QCoreApplication(argc, argv));
    const QStringList arguments = QCoreApplication::arguments();
    const auto request = parseJson(arguments.value(3).toUtf8());
    if (!roles.contains(arguments.value(2)) || !request)
        abandon("--role takes a role and its request");
    say(compactJson(roles[arguments[2]](request->toObject())));
    return 0;
}

int runBenchmarks(int argc, char** argv) {
    // Nothing sees the user's display, settings, history, keychain or proxy.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + home.filePath("no-bus").toUtf8());
    qputenv("LC_ALL", "C.UTF-8");
    for (const char* variable :
         {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "http_proxy", "HTTP_PROXY", "all_proxy"})
        qunsetenv(variable);

    const QCoreApplication application(argc, argv);
    const QStringList asked = QCoreApplication::arguments().mid(1);
    QStringList known;
    for (const Benchmark& benchmark : benchmarks)
        known << benchmark.name;
    for (const QString& name : asked) {
        if (!known.contains(name))
            abandon(QString("there is no benchmark \"%1\"; there are %2").arg(name, known.join(", ")));
    }
    for (const Benchmark& benchmark : benchmarks) {
        if (!asked.isEmpty() && !asked.contains(benchmark.name))
            continue;
        say(benchmark.name);
        benchmark.run();
    }
    return missedCount() == 0 ? 0 : 1;
}

} // namespace

void judge(const QString& what, const QString& figure, const QString& target, bool met) {
    missedCount() += met ? 0 : 1;
    say(QString("  %1 %2 %3 target: %4")
            .arg(met ? "met" : "MISSED", -7)
            .arg(what, -36)
            .arg(figure, -44)
            .arg(target));
}

void remark(const QString& text) {
    say(QString(10, ' ') + text);
}

double percentile(std::vector<double> values, double fraction) {
    if (values.empty())
        abandon("nothing was measured");
    std::ranges::sort(values);
    return values[std::min(values.size() - 1, static_cast<size_t>(fraction * static_cast<double>(values.size())))];
}

QString prometheusProgram(const QString& name) {
    const QString path = qEnvironmentVariable("HIGHWATER_BENCH_PROMETHEUS") + '/' + name;
    if (!QFileInfo::exists(path))
        abandon(name + " is missing: run this through ./dev bench");
    return path;
}

} // namespace hw::bench

/// Exits 0 if every target was met, 1 if one was missed, and 2 if something could not be measured.
int main(int argc, char** argv) {
    hw::app::platform::prepareProcess();
    try {
        const std::span arguments(argv, argc);
        const bool isRole = argc > 1 && std::string_view(arguments[1]) == "--role";
        return isRole ? hw::bench::playRole(argc, argv) : hw::bench::runBenchmarks(argc, argv);
    } catch (const std::exception& error) {
        qCritical("bench: %s", error.what());
        return 2;
    }
}
