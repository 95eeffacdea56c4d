#pragma once

#include "models/alerts/alert.h"
#include "models/core/happenings.h"
#include "models/core/recall.h"
#include "models/feed/notices.h"

/// What passes between a hub and its clients, in CBOR. Neither side trusts what the other sends.
namespace hw::hub {

/// What was judged longer ago than this is not the present. A hub refuses to tell it, and a client shows NO DATA.
inline constexpr Duration presentLastsFor = 8s;

/// How far a client has got in a hub's news.
struct Cursor {
    /// Another run has other numbers.
    QString run;
    qint64 last = 0;

    void fields(auto& field) { field("run", run)("last", last); }
};

struct TraceQuery {
    struct Key : SeriesKey {
        void fields(auto& field) { field("source", source)("pipeline", pipeline)("name", name); }
    };

    QList<Key> keys;
    TimeRange range;
    int buckets = 0;

    void fields(auto& field) { field("keys", keys)("from", range.from)("to", range.to)("buckets", buckets); }
};

/// The body of every request. Each route reads its own members.
struct Question {
    static constexpr int version = 1;
    /// In all of its `traces`.
    static constexpr qsizetype mostKeys = 1000;

    Cursor cursor;
    /// The client has nothing to show yet, so an outline is welcome.
    bool inAHurry = false;
    /// For a past state, its end is the time.
    TimeRange range;
    bool newestFirst = false;
    Duration longestPause{};
    QList<TraceQuery> traces;
    QString exportId;
    qint64 offset = 0;
    QList<Annotation> annotations;
    QString source;
    Request request;

    void fields(auto& field) {
        field("cursor", cursor)("in_a_hurry", inAHurry);
        field("from", range.from)("to", range.to)("newest_first", newestFirst);
        field("longest_pause", longestPause)("traces", traces)("export", exportId)("offset", offset);
        field("annotations", annotations)("source", source)("kind", request.kind)("pipeline", request.pipeline);
    }
};

/// The reply to any question but for news. Each route fills its own members.
struct Answer {
    QList<Verdict> verdicts;
    Recalled recalled;
    QList<Trace> traces;
    QStringList omissions;
    QString exportId;
    qint64 exportBytes = 0;
    QByteArray exportPart;
};

/// One piece of news. It is packed once, and sent to every client as it is.
struct Item {
    enum class Kind : std::uint8_t {
        Verdict,    ///< Unless it is a whole one, it is packed against its source's baseline, and takes its place.
        Baseline,   ///< No news: it gives a newcomer the baseline that the others have.
        Happenings, ///< All that has happened.
        Annotation,
        Alerts,
        Records, ///< A batch of the records of the whole Verdict before it.
    };

    Kind kind = Kind::Verdict;
    QString source;
    codec::Blob packed;

    void fields(auto& field) { field("kind", kind)("source", source)("packed", packed); }
};

/// The reply to a question for news.
struct Bulletin {
    static constexpr int version = 1;

    struct Notice {
        Notices::Topic topic = Notices::Topic::Workspace;
        Notices::Notice notice;

        void fields(auto& field) { field("topic", topic)("headline", notice.headline)("detail", notice.detail); }
    };

    Cursor cursor;
    /// By the hub's clock, and how long before that its engine last ticked.
    Instant now;
    Duration sinceTick{};
    QString workspace;
    bool simulated = false;
    QString user;
    bool mayAct = false;
    QList<Notice> notices;
    /// If so, the items begin with all that has happened and then a whole Verdict of each of these sources.
    bool afresh = false;
    /// It begins afresh, but lacks the systems' own records, and gives no place in the news.
    bool outline = false;
    QStringList sources;
    QList<Item> items;

    void fields(auto& field) {
        field("cursor", cursor)("now", now)("since_tick", sinceTick)("workspace", workspace);
        field("simulated", simulated)("user", user)("may_act", mayAct)("notices", notices);
        field("afresh", afresh)("outline", outline)("sources", sources)("items", items);
    }
};

QByteArray encodeVerdict(const Verdict& verdict);
QByteArray encodeHappenings(const Happenings& happenings);
QByteArray encodeAlerts(const QList<Alert>& alerts);
QByteArray encodeAnswer(const Answer& answer);

/// Reads what the other side sent, within a bound on the memory that it takes once it is read. Each call gives
/// nothing if the bytes are damaged or the bound is reached.
class Intake {
public:
    Intake(qint64 bound, QList<RecordReader> systemReaders = {})
        : m_left(bound), m_readers(std::move(systemReaders)) {}

    qint64 left() const { return m_left; }
    std::optional<QByteArray> unpacked(const QByteArray& packed, const QByteArray& before = {});

    std::optional<Question> question(const QByteArray& bytes);
    std::optional<Answer> answer(const QByteArray& packed);
    std::optional<Bulletin> bulletin(const QByteArray& bytes);
    std::optional<Verdict> verdict(const QByteArray& bytes);
    std::optional<Happenings> happenings(const QByteArray& bytes);
    std::optional<Annotation> annotation(const QByteArray& bytes);
    std::optional<QList<Alert>> alerts(const QByteArray& bytes);

private:
    template <class T>
    std::optional<T> decoded(const QByteArray& bytes);

    qint64 m_left;
    QList<RecordReader> m_readers;
};

} // namespace hw::hub
