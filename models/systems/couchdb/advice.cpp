#include "models/systems/couchdb/advice.h"

#include "models/systems/couchdb/repair.h"

namespace hw::couchdb {
namespace {

bool startsFromNow(const JobView& view) {
    return !view.memory.log.versions.isEmpty() && view.memory.log.versions.last().startsFromNow();
}

QString repairInWords(const JobView& view, Advice::Repair repair) {
    const bool reset = repair == Advice::Repair::Reset;
    if (view.job.transient()) {
        return reset ? QString("cancel the job, delete _local/%1 in its target, and repeat the POST to /_replicate "
                               "that started it.")
                           .arg(view.memory.checkpointId)
                     : "cancel the job, and repeat the POST to /_replicate that started it.";
    }
    if (reset)
        return "reset the job, so that it re-scans from 0.";
    return startsFromNow(view)
               ? "restart the job without its since_seq. With since_seq, it would skip the waiting changes."
               : "restart the job.";
}

} // namespace

Advice adviceOnLoss(const JobView& view) {
    if (view.memory.lossWatch.rescanning())
        return {"Let the re-scan from 0 finish: it brings the documents back."};
    const auto& versions = view.memory.log.versions;
    const auto point = versions.isEmpty() ? std::nullopt : versions.last().restart();
    if (point && point->resume.isStart())
        return {{}, Advice::Repair::Restart, "It then starts from 0, and copies what is missing."};
    if (startsFromNow(view))
        return {{}, Advice::Repair::Reset, "It also copies what since_seq left out when the job was new."};
    if (!versions.isEmpty() && versions.last().beforeSinceSeq())
        return {{},
                Advice::Repair::Reset,
                "The job must run without its since_seq. If you meant to skip those changes, dismiss this finding "
                "instead."};
    return {{}, Advice::Repair::Reset};
}

void advise(const JobView& view, const Advice& advice, Diagnosis& diagnosis) {
    QStringList sentences{advice.first};
    std::optional<Command> repair;
    if (advice.repair != Advice::Repair::None) {
        const QString words = repairInWords(view, advice.repair);
        sentences << (advice.first.isEmpty() ? words.left(1).toUpper() + words.mid(1) : "Then " + words);
        repair = advice.repair == Advice::Repair::Restart
                     ? restartCommand(view.job, view.serverUrl, startsFromNow(view))
                     : resetCommand(view.job, view.serverUrl, view.memory.ends.targetUrl, view.memory.checkpointId);
    }
    if (advice.repair == Advice::Repair::Reset)
        sentences << "That brings back any document that was purged at the target only.";
    sentences << advice.afterwards;
    diagnosis.nextStep = sentences.join(' ').simplified();
    diagnosis.commands.clear();
    if (repair)
        diagnosis.commands << *repair;
    diagnosis.commands << inspectCommand(view.job, view.serverUrl);
}

} // namespace hw::couchdb
