#pragma once

#include "models/feed/history_feed.h"

namespace hw {

/// The Feed of an incident file.
class FileFeed : public HistoryFeed {
public:
    /// `history` must belong to this thread.
    FileFeed(History& history, const QString& path);

    QFuture<Result<void>> open();

    Instant now() const override { return about().extent.value_or(TimeRange()).to; }
    QFuture<Result<void>> annotate(const QList<Annotation>& /*annotations*/) override {
        return readyFuture<Result<void>>(invalid("an incident file is opened read-only"));
    }
    /// A file has no sources to ask.
    void request(const QString& /*source*/, const Request& /*request*/) override {}
};

} // namespace hw
