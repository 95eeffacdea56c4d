#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/wiring/assembly.h"
#include "app/wiring/waiting.h"
#include "models/report/checkup.h"

#include <QSaveFile>

namespace hw::app {
namespace {

Result<void> savePrivately(const QString& path, const QByteArray& bytes) {
    QSaveFile file(path);
    const bool saved = file.open(QIODevice::WriteOnly) &&
                       file.setPermissions(QFile::ReadOwner | QFile::WriteOwner) &&
                       file.write(bytes) == bytes.size() && file.commit();
    return saved ? Result<void>() : invalid("cannot write " + path + ": " + file.errorString());
}

} // namespace

int runDoctor(const Options& options) {
    Assembly assembly;
    const Result<Workspace> workspace = workspaceToWatch(assembly, options);
    if (!workspace)
        return failWith(workspace.error().message);
    if (QFileInfo(options.output) == QFileInfo(workspace->path()))
        return failWith("--save would overwrite the workspace: name another file");
    pollForVerdicts(assembly, *workspace);

    QList<QFuture<Examination>> underWay;
    for (const SourceConfig& source : workspace->sources())
        underWay << assembly.service().examine(source);
    QList<Examination> examined;
    Health health = Health::Ok;
    for (const QFuture<Examination>& each : std::as_const(underWay)) {
        examined << resultOf(each);
        health = worst(health, examined.last().update.health);
    }
    const QString text = checkupText(examined, assembly.board(), assembly.workspace().systems());
    print(text);
    if (!options.output.isEmpty()) {
        if (const Result<void> saved = savePrivately(options.output, checkupFile(examined, text)); !saved)
            return failWith(saved.error().message);
        print(
            "\nThe replies are in " + options.output +
            ". Secrets are masked, but the names of hosts, tables and jobs are not: read it before you send it.\n");
    }
    return exitCodeFor(health);
}

} // namespace hw::app
