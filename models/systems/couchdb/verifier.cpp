#include "models/systems/couchdb/verifier.h"

#include "models/text/json.h"
#include "models/text/redaction.h"

namespace hw::couchdb {
namespace {

constexpr int changesPerPage = 1000;
constexpr qsizetype mostMissingDocuments = 200'000;
constexpr qsizetype mostBranchedDocuments = 1000;

QJsonObject revisionsById(const QJsonArray& changes) {
    QJsonObject byId;
    for (const auto& item : changes) {
        const QJsonObject change = item.toObject();
        QJsonArray revisions;
        for (const auto& leaf : change["changes"].toArray())
            revisions << leaf.toObject()["rev"];
        byId[change["id"].toString()] = revisions;
    }
    return byId;
}

} // namespace

Verifier::Verifier(Database source, Database target, Sequence position, std::optional<JobOptions> options,
                   Instant now, bool countsConflicts)
    : m_source(std::move(source)),
      m_target(std::move(target)),
      m_position(std::move(position)),
      m_options(options.value_or(JobOptions{})),
      m_countsConflicts(countsConflicts),
      // What lies before since_seq was left out on purpose.
      m_since(m_options.sinceSeq.value_or(Sequence{})) {
    m_progress.started = now;
    m_progress.filterUnknown = !options;
    if (!m_source.server || !m_target.server) {
        m_progress.stage = Verification::Stage::Failed;
        m_progress.error =
            (m_source.server ? m_target : m_source).label + " is on a server that is not in the workspace";
    }
}

void Verifier::cancel() {
    if (running())
        m_progress.stage = Verification::Stage::Cancelled;
}

QCoro::Task<Result<void>> Verifier::comparePage() {
    const auto page = co_await readChanges(m_source, m_options, m_since, changesPerPage);
    if (!page)
        co_return fail(page.error());
    QJsonObject lacking;
    if (!page->changes.isEmpty()) {
        const QJsonValue revisions = revisionsById(page->changes);
        const auto reply = co_await m_target.server->probe(m_target.path("/_revs_diff"), revisions);
        const auto json = jsonOf(reply);
        if (!json || !json->isObject())
            co_return fail(json ? reply->unexpected("a list of missing revisions") : json.error());
        lacking = json->toObject();
    }
    for (auto document = lacking.constBegin(); document != lacking.constEnd(); ++document) {
        if (m_missing.size() < mostMissingDocuments)
            m_missing.insert(document.key(), document.value().toObject()["missing"].toArray().size());
        else
            m_progress.missingIsLowerBound = true;
    }
    m_progress.examined += page->changes.size();
    m_progress.remaining = page->remaining;
    m_since = page->last;
    if (page->changes.size() < changesPerPage) {
        m_pass = Pass::Excusing;
        m_since = m_position;
    }
    co_return Result<void>();
}

QCoro::Task<Result<void>> Verifier::excusePage() {
    if (!m_missing.isEmpty()) {
        const auto page = co_await readChanges(m_source, m_options, m_since, changesPerPage);
        if (!page)
            co_return fail(page.error());
        for (const auto& change : page->changes)
            m_progress.toCopy += m_missing.remove(change.toObject()["id"].toString()) ? 1 : 0;
        m_since = page->last;
        if (page->changes.size() >= changesPerPage)
            co_return Result<void>();
    }
    m_pass = m_countsConflicts ? Pass::FindingBranches : Pass::Done;
    m_since = Sequence();
    co_return Result<void>();
}

QCoro::Task<Result<void>> Verifier::findBranches() {
    const JobOptions unfiltered;
    const auto page = co_await readChanges(m_target, unfiltered, m_since, changesPerPage);
    if (!page)
        co_return fail(page.error());
    for (const auto& item : page->changes) {
        const QJsonObject change = item.toObject();
        if (change["changes"].toArray().size() < 2 || change["deleted"].toBool())
            continue;
        if (m_branched.size() < mostBranchedDocuments)
            m_branched << change["id"].toString();
        else
            m_progress.conflictsIsLowerBound = true;
    }
    m_since = page->last;
    if (page->changes.size() < changesPerPage || m_progress.conflictsIsLowerBound) {
        m_branched.removeDuplicates();
        m_pass = Pass::CountingConflicts;
    }
    co_return Result<void>();
}

QCoro::Task<Result<void>> Verifier::countConflict() {
    if (m_branched.isEmpty()) {
        m_progress.conflicts = m_conflicts;
        m_pass = Pass::Done;
        co_return Result<void>();
    }
    // The server tests the document, and returns only its id.
    const QJsonObject selector{{"_id", m_branched.takeLast()}, {"_conflicts", QJsonObject{{"$exists", true}}}};
    const QJsonValue query =
        QJsonObject{{"selector", selector}, {"conflicts", true}, {"fields", QJsonArray{"_id"}}};
    const auto reply = co_await m_target.server->probe(m_target.path("/_find"), query);
    const auto json = jsonOf(reply);
    if (!json || !(*json)["docs"].isArray())
        co_return fail(json ? reply->unexpected("a list of documents") : json.error());
    m_conflicts += (*json)["docs"].toArray().size();
    co_return Result<void>();
}

QCoro::Task<> Verifier::step() {
    Result<void> done;
    if (m_pass == Pass::Comparing)
        done = co_await comparePage();
    else if (m_pass == Pass::Excusing)
        done = co_await excusePage();
    else if (m_pass == Pass::FindingBranches)
        done = co_await findBranches();
    else
        done = co_await countConflict();
    if (!running())
        co_return;

    if (!done)
        m_progress.error = done.error().message;
    // What is missing is known by the time that conflicts are counted, so a failure there takes nothing from it.
    if (!done && m_pass < Pass::FindingBranches)
        m_progress.stage = Verification::Stage::Failed;
    else if (!done || m_pass == Pass::Done)
        finish();
}

void Verifier::finish() {
    constexpr int mostExamples = 3;
    m_progress.stage = Verification::Stage::Finished;
    for (auto document = m_missing.cbegin(); document != m_missing.cend(); ++document) {
        m_progress.missing += document.value();
        if (m_progress.examples.size() < mostExamples)
            m_progress.examples << excerpt(document.key(), 40);
    }
    m_missing.clear();
    if (m_progress.missing == 0 && m_progress.missingIsLowerBound) {
        m_progress.stage = Verification::Stage::Failed;
        m_progress.error = "too many changes are still to be copied; verify again when the job has caught up";
    }
}

} // namespace hw::couchdb
