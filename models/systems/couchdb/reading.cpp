#include "models/systems/couchdb/reading.h"

namespace hw::couchdb {

QString EndFault::nextStep() const {
    if (outcome == CheckpointEnd::Outcome::NoDatabase)
        return QString("Create the %1 database, or correct its name in the job.").arg(side());
    if (outcome == CheckpointEnd::Outcome::NotAuthorised)
        return QString("Give Highwater a login that is a member of the %1 database.").arg(side());
    return QString("Check that the %1's server is up, and that Highwater can reach it.").arg(side());
}

} // namespace hw::couchdb
