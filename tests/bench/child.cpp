#include "tests/bench/child.h"

#include "models/text/json.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QDir>
#include <QFile>

#include <sys/prctl.h>

#include <csignal>
#include <cstdio>
#include <ctime>
#include <stdexcept>

namespace hw::bench {
namespace {

constexpr int longestWaitMs = 900'000;

} // namespace

Usage Usage::of(qint64 pid) {
    clockid_t clock{};
    timespec spent{};
    QFile file(QString("/proc/%1/status").arg(pid));
    if (clock_getcpuclockid(static_cast<pid_t>(pid), &clock) != 0 || clock_gettime(clock, &spent) != 0 ||
        !file.open(QIODevice::ReadOnly))
        abandon(QString("process %1 cannot be measured").arg(pid));
    const QString status = file.readAll();
    const auto megabytes = [&](const char* key) {
        return status.section(key, 1).section("kB", 0, 0).toDouble() * 1024 / 1e6;
    };
    const QDir descriptors(QString("/proc/%1/fd").arg(pid), {}, QDir::NoSort, QDir::Files | QDir::System);
    return {.cpuSeconds = static_cast<double>(spent.tv_sec) + static_cast<double>(spent.tv_nsec) / 1e9,
            .megabytes = megabytes("VmRSS:"),
            .peakMegabytes = megabytes("VmHWM:"),
            .threads = status.section("Threads:", 1).section('\n', 0, 0).toInt(),
            .descriptors = static_cast<int>(descriptors.count())};
}

Child::Command Child::role(const QString& name, const QJsonObject& request,
                           const QHash<QString, QString>& environment) {
    return {QCoreApplication::applicationFilePath(), {"--role", name, compactJson(request)}, environment};
}

Child::Child(const Command& command) {
    QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
    for (auto each = command.environment.begin(); each != command.environment.end(); ++each)
        variables.insert(each.key(), *each);
    m_process.setProcessEnvironment(variables);
    m_process.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    m_process.start(command.program, command.arguments);
    if (!m_process.waitForStarted())
        failed("did not start");
}

Child::~Child() {
    // Xvfb removes its socket only when it is asked to go.
    m_process.terminate();
    if (!m_process.waitForFinished(3000)) {
        m_process.kill();
        m_process.waitForFinished();
    }
}

void Child::failed(const QString& what) {
    abandon(QString("%1 %2: %3").arg(m_process.program(), what, m_process.readAllStandardError().right(2000)));
}

QByteArray Child::line() {
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(longestWaitMs))
            failed("gave no answer");
    }
    return m_process.readLine().trimmed();
}

QByteArray Child::output() {
    finish();
    return m_process.readAll();
}

QJsonObject Child::result() {
    const auto json = parseJson(output());
    if (!json)
        failed("gave no result");
    return json->toObject();
}

void Child::finish() {
    m_process.waitForFinished(longestWaitMs);
    if (m_process.state() != QProcess::NotRunning || m_process.exitStatus() != QProcess::NormalExit ||
        m_process.exitCode() != 0)
        failed("failed");
}

Usage Child::usage() {
    if (m_process.waitForFinished(0) || m_process.state() != QProcess::Running)
        failed("ended early");
    return Usage::of(m_process.processId());
}

std::pair<QByteArray, double> Child::outputAndPeakMegabytes() {
    double peak = 0;
    for (const QDeadlineTimer deadline(longestWaitMs); !m_process.waitForFinished(10);) {
        if (deadline.hasExpired())
            failed("did not end");
        peak = std::max(peak, Usage::of(m_process.processId()).peakMegabytes);
    }
    if (m_process.exitStatus() != QProcess::NormalExit)
        failed("crashed");
    return {m_process.readAll(), peak};
}

void abandon(const QString& why) {
    throw std::runtime_error(why.toStdString());
}

void say(const QString& line) {
    std::puts(qUtf8Printable(line));
    std::fflush(stdout);
}

void writeFile(const QString& path, const QByteArray& content) {
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(content) != content.size() || !file.flush())
        abandon(QString("cannot write %1: %2").arg(path, file.errorString()));
}

} // namespace hw::bench
