#pragma once

#include "models/alerts/alert.h"
#include "models/core/happenings.h"
#include "models/core/recall.h"
#include "models/core/worker.h"
#include "models/feed/notices.h"

namespace hw {

/// All that a front may know and ask for: the stream of what happens, the past, and `annotate` and `request`. It
/// belongs to the front's thread, and none of its calls waits.
class Feed : public QObject {
    Q_OBJECT

public:
    struct About {
        /// The workspace's.
        QString name;
        bool simulated = false;
        /// The incident file, if that is what it shows. Nothing can then be added, and there is no stream.
        QString file;
        /// Set once that file is open. Its end stands for the present.
        std::optional<TimeRange> extent;
        /// The hub's "host:port", if that is what it shows, and who the hub takes this front for.
        QString hub;
        QString user;
        /// False if `annotate` and `request` would be refused.
        bool mayAct = true;

        /// The workspace is this program's own, and so can be edited here.
        bool isLocal() const { return file.isEmpty() && hub.isEmpty(); }
        bool operator==(const About&) const = default;
    };

    const About& about() const { return m_about; }
    Notices& notices() { return m_notices; }
    virtual Instant now() const = 0;

    /// What was known of each source then, in the workspace's order. No rule is run again.
    virtual QFuture<Result<QList<Verdict>>> stateAt(Instant time) = 0;
    virtual QFuture<Recalled> recall(const Recall& wanted) = 0;
    /// A Trace for each key. Each bucket keeps its first, least, greatest and last sample.
    virtual QFuture<QList<Trace>> trace(const QList<SeriesKey>& keys, TimeRange range, int buckets) = 0;
    /// Sentences on what is missing from the answers about that range, such as any time longer than
    /// `longestPause` without a poll. Ask for them last.
    virtual QFuture<QStringList> omissions(TimeRange range, Duration longestPause) = 0;
    /// Writes that range as an incident file.
    virtual QFuture<Result<void>> exportTo(const QString& path, TimeRange range) = 0;

    /// Each that is taken comes back as `annotated`. It succeeds only once they are stored. A failure of the kind
    /// Storage means that they are in force, but would not outlast a restart.
    virtual QFuture<Result<void>> annotate(const QList<Annotation>& annotations) = 0;
    virtual void request(const QString& source, const Request& request) = 0;

signals:
    void aboutChanged();
    /// All that came before is void.
    void startedOver(hw::Instant now);
    /// All that has happened so far. It replaces what was known.
    void recalled(const hw::Happenings& happenings);
    /// A source is watched, or its settings have changed.
    void listed(const QString& source, const hw::SourceStatus::Listing& listing);
    void unlisted(const QString& source);
    /// It has no samples. A front that falls behind gets several Verdicts of a source joined into one.
    void judged(const hw::Verdict& verdict);
    void annotated(const hw::Annotation& annotation);
    void announced(const QList<hw::Alert>& alerts);
    void ticked(hw::Instant now);

protected:
    void setAbout(const About& about) {
        m_about = about;
        emit aboutChanged();
    }

private:
    About m_about;
    Notices m_notices;
};

} // namespace hw
