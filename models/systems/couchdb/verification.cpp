#include "models/systems/couchdb/verification.h"

#include "models/text/wording.h"

namespace hw::couchdb {
namespace {

QString missingText(const Verification& result) {
    if (result.missing == 0 && result.toCopy > 0)
        return QString(
                   "The target lacks %1 of the %2 compared, which the job has yet to copy. It has all the others.")
            .arg(grouped(result.toCopy), counted(result.examined, "document"));
    if (result.missing == 0)
        return QString("The target has every revision that the job has passed (%1 compared).")
            .arg(counted(result.examined, "document"));
    QString text = QString("%1%2 %3 missing from the target, in documents such as %4.")
                       .arg(result.missingIsLowerBound ? "At least " : "", counted(result.missing, "revision"),
                            result.missing == 1 ? "is" : "are", result.examples.join(", "));
    if (result.filterUnknown)
        text += " This job's filter cannot be read, so documents that it leaves out count too.";
    return text;
}

QString conflictsText(const Verification& result) {
    if (!result.error.isEmpty())
        return sentence("conflicts could not be counted: " + result.error);
    if (!result.conflicts)
        return {};
    if (result.conflicts == 0)
        return result.conflictsIsLowerBound
                   ? "No conflicts were found, but not every document was checked for them."
                   : "No conflicts.";
    return QString("%1%2 in the target %3 in conflict. A re-scan can bring back a conflict that was purged.")
        .arg(result.conflictsIsLowerBound ? "At least " : "", counted(*result.conflicts, "document"),
             result.conflicts == 1 ? "is" : "are");
}

} // namespace

QString Verification::text() const {
    switch (stage) {
    case Stage::Running:
        return QString("Verifying: %1 compared%2.")
            .arg(counted(examined, "document"), remaining ? ", about " + grouped(*remaining) + " to go" : "");
    case Stage::Cancelled:
        return QString("Verification was cancelled after %1.").arg(counted(examined, "document"));
    case Stage::Failed: return sentence("verification failed: " + error);
    case Stage::Finished: break;
    }
    return QString(missingText(*this) + ' ' + conflictsText(*this)).trimmed();
}

} // namespace hw::couchdb
