#pragma once

#include "models/core/clock.h"

#include <QJsonObject>
#include <QProcess>

namespace hw::bench {

/// What a process has used so far. Memory is resident, in millions of bytes.
struct Usage {
    double cpuSeconds = 0;
    double megabytes = 0;
    double peakMegabytes = 0;
    int threads = 0;
    int descriptors = 0;

    static Usage of(qint64 pid);
};

/// A process that is killed when this is destroyed, or when the benchmark dies.
class Child {
public:
    struct Command {
        QString program;
        QStringList arguments;
        QHash<QString, QString> environment;
    };
    /// This program again, in one of the roles that main.cpp lists.
    static Command role(const QString& name, const QJsonObject& request,
                        const QHash<QString, QString>& environment = {});

    explicit Child(const Command& command);
    ~Child();
    Q_DISABLE_COPY_MOVE(Child)

    /// The next line that it prints.
    QByteArray line();
    /// What a role returned.
    QJsonObject result();
    /// All that it prints.
    QByteArray output();
    /// Waits for it to end well.
    void finish();
    Usage usage();
    /// Waits for it to end, with any exit code, and gives what it printed and its peak of memory.
    std::pair<QByteArray, double> outputAndPeakMegabytes();

private:
    [[noreturn]] void failed(const QString& what);

    QProcess m_process;
};

/// Ends a benchmark that cannot give an honest figure.
[[noreturn]] void abandon(const QString& why);
void say(const QString& line);
void writeFile(const QString& path, const QByteArray& content);

} // namespace hw::bench
