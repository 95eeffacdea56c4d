#include "models/feed/file_feed.h"

namespace hw {

FileFeed::FileFeed(History& history, const QString& path) : HistoryFeed(history) {
    setAbout({.file = path, .mayAct = false});
    connect(&history, &History::troubleChanged, this, [this](const HistoryTrouble& trouble) {
        notices().set(Notices::Topic::History, {trouble.headline, trouble.detail});
    });
}

QFuture<Result<void>> FileFeed::open() {
    const Promise<Result<void>> answer;
    const HistoryPlan plan{.kind = HistoryPlan::Kind::Incident, .path = about().file};
    whenReady(history().open(plan), this, [this, answer](const Result<OpenedHistory>& opened) {
        if (!opened) {
            answer.fulfil(fail(opened.error()));
            return;
        }
        emit startedOver(opened->extent.to);
        emit recalled(opened->happenings);
        setAbout({.name = opened->plan.name,
                  .simulated = opened->plan.simulated,
                  .file = about().file,
                  .extent = opened->extent,
                  .mayAct = false});
        answer.fulfil(Result<void>());
    });
    return answer.future();
}

} // namespace hw
