#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "models/text/wording.h"
#include "models/workspace/service_export.h"

namespace hw::app {

int runToken(const Options& options) {
    if (!options.role) {
        const Result<void> revoked = hub::revokeToken(options.users, options.name);
        return revoked ? 0 : failWith(revoked.error().message);
    }
    const Result<QString> token = hub::issueToken(options.users, options.name, *options.role);
    if (!token)
        return failWith(token.error().message);
    print(*token + '\n');
    return 0;
}

int runExport(const Options& options) {
    const Result<ServiceExport> made = loadWorkspace(options).and_then(&ServiceExport::of);
    if (!made)
        return failWith(made.error().message);
    if (const Result<void> written = made->write(options.output, options.listen); !written)
        return failWith(written.error().message);
    for (const QString& caution : made->cautions)
        warn(caution);
    print(QString("Wrote %1. Its file \"passwords\" has %2 to fill in.\n")
              .arg(options.output, counted(made->secrets.size(), "value")));
    return 0;
}

} // namespace hw::app
