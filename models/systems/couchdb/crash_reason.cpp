#include "models/systems/couchdb/crash_reason.h"

#include "models/text/address.h"

#include <QRegularExpression>
#include <QUrl>

#include <array>

namespace hw::couchdb {
namespace {

QString endAtFault(const Job& job) {
    const auto either = [](bool source, bool target) {
        if (source == target)
            return QString();
        return QString(source ? "the source" : "the target");
    };
    const auto names = [&](const QString& text) { return !text.isEmpty() && job.error.contains(text); };
    const auto server = [](const QString& url) { return QUrl(url).authority(); };
    // From the surest sign to the weakest: the database's URL, its server, then the error's own words.
    for (const QString& end : {either(names(job.sourceUrl), names(job.targetUrl)),
                               either(names(server(job.sourceUrl)), names(server(job.targetUrl))),
                               either(names("source") || names("changes_re"),
                                      names("target") || names("bulk_docs") || names("revs_diff"))}) {
        if (!end.isEmpty())
            return end;
    }
    return "one end";
}

} // namespace

CrashReason explainCrash(const Job& job, const std::optional<EndFault>& fault) {
    struct Known {
        const char* cause;
        QRegularExpression pattern;
        const char* what;
        const char* nextStep;
        qint64 harmlessCrashes = 0;
    };
    static const std::array known{
        Known{
            "moving", QRegularExpression("Duplicate replication running on another node"),
            "another node of the cluster still runs it",
            "Check that /_membership lists the same nodes on every node, and that no other job does the same work.",
            2},
        Known{"duplicate", QRegularExpression("already (started|running)"),
              "another job already does the same replication", "Delete one of the two documents."},
        Known{"filter", QRegularExpression("open document `_design|filter function"),
              "its filter was not found on the source",
              "Restore the design document on the source, or correct the job's filter."},
        Known{"login", QRegularExpression("unauthori[sz]ed"), "%1 refused the job's login",
              "Correct the user name and password in the job's document."},
        Known{"rights", QRegularExpression("forbidden"), "%1 does not let the job's user in",
              "Add that user to the database's members."},
        Known{"database", QRegularExpression("db_not_found"), "%1's database does not exist",
              "Create the database, or correct its name in the job."},
        Known{"deleted", QRegularExpression("Database does not exist"),
              "%1's database was deleted while the job ran", "Create the database, unless it is back."},
        Known{"recreated", QRegularExpression("instance_start_time"),
              "%1's database was recreated while the job ran", ""},
        Known{"name", QRegularExpression("nxdomain"), "%1's host name does not resolve",
              "Check the name in the job, and DNS on the server that runs it."},
        Known{"tls", QRegularExpression("tls_alert|certificate|unknown_ca"), "the TLS connection to %1 failed",
              "Check that server's certificate and the replicator's trusted certificates."},
        Known{"unreachable", QRegularExpression("econnrefused|conn_failed|ehostunreach|enetunreach"),
              "%1 cannot be reached",
              "Check that %1's server is up, and reachable from the server that runs the job.", 1},
        Known{"filter_error", QRegularExpression(R"(_changes\?\S*filter=\S*\s*\{code,500\})"),
              "the source answers HTTP 500 to the job's filtered _changes request",
              "Read the source's log, and correct the filter function if it throws on a document.", 1},
        Known{"timeout", QRegularExpression("time(d_?)?out(?!=)"), "%1 did not answer in time",
              "Check %1's load and the network; raise connection_timeout if it is only slow.", 1},
        Known{"size", QRegularExpression("too_large|\\b413\\b"), "a request was too large for %1",
              "Lower worker_batch_size, or raise that server's size limits."},
        Known{"checkpoint", QRegularExpression("checkpoint_commit_failure"),
              "it could not write its checkpoint to %1",
              "Check that the job's user may write there, and that the disk has room.", 1},
        Known{"connection", QRegularExpression("changes_re|conn(ection)?_clos|nodedown"),
              "the connection to %1 keeps breaking", "Check the network and any proxy's idle timeout.", 1},
    };
    const auto withCause = [](QLatin1String cause) {
        return std::ranges::find_if(known,
                                    [cause](const Known& each) { return cause == QLatin1String(each.cause); });
    };
    auto found = std::ranges::find_if(known, [&](const Known& each) { return job.error.contains(each.pattern); });
    QString end = endAtFault(job);

    // A server that is down shows as any of several vague errors, even as a failed login.
    const bool vague = found == known.end() || found->harmlessCrashes == 1;
    if (fault && vague && fault->outcome != CheckpointEnd::Outcome::NotAuthorised) {
        found = withCause(
            QLatin1String(fault->outcome == CheckpointEnd::Outcome::NoDatabase ? "database" : "unreachable"));
        end = "the " + fault->side();
    } else if (found == known.end() && job.error.contains("replication_auth_error")) {
        return {"it could not open a session at " + end,
                "Check that the source and the target are reachable from the server that runs the job, and that "
                "they accept the job's logins.",
                "session", 1};
    }
    if (found == known.end())
        return {"the server gives a reason that Highwater does not know",
                "Read the server's log around the time of the crash.", "other"};
    return {QString(found->what).replace("%1", end), QString(found->nextStep).replace("%1", end), found->cause,
            found->harmlessCrashes};
}

QString serverAtFault(const Job& job) {
    QString source = serverOf(QUrl(job.sourceUrl));
    const QString target = serverOf(QUrl(job.targetUrl));
    const QString end = endAtFault(job);
    if (end == "the source" || source == target)
        return source;
    return end == "the target" ? target : QString();
}

std::optional<Instant> nextRetry(const Job& job) {
    constexpr qint64 mostDoublings = 10;
    if (job.crashes.isEmpty())
        return std::nullopt;
    return job.crashes.first().time + 30s * (1 << (std::clamp<qint64>(job.errorCount, 1, mostDoublings + 1) - 1));
}

} // namespace hw::couchdb
