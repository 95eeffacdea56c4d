#include "models/hub/news_log.h"

#include "models/core/topic_state.h"
#include "models/history/packing.h"

#include <QUuid>

namespace hw::hub {
namespace {

/// Records go in batches, so that neither side ever holds all of a large estate's unpacked.
QList<Item> itemsOfWhole(Verdict verdict) {
    constexpr qsizetype batchSize = 100;
    const QList<Record> records = std::exchange(verdict.update.records, {});
    QList<Item> items{
        {.kind = Item::Kind::Verdict, .source = verdict.source, .packed = {pack(encodeVerdict(verdict))}}};
    for (qsizetype first = 0; first < records.size(); first += batchSize) {
        const Verdict batch{.update = {.records = records.mid(first, batchSize)}};
        items << Item{.kind = Item::Kind::Records, .packed = {pack(encodeVerdict(batch))}};
    }
    return items;
}

Bulletin pictureOf(const Happenings& happenings, const QList<Verdict>& verdicts) {
    Bulletin bulletin{.afresh = true};
    bulletin.items << Item{.kind = Item::Kind::Happenings, .packed = {pack(encodeHappenings(happenings))}};
    for (const Verdict& verdict : verdicts) {
        bulletin.sources << verdict.source;
        bulletin.items << itemsOfWhole(verdict);
    }
    return bulletin;
}

} // namespace

NewsLog::NewsLog(Feed& feed, const Board& board) : m_board(board) {
    connect(&feed, &Feed::startedOver, this, &NewsLog::beginRun);
    connect(&feed, &Feed::recalled, this, &NewsLog::beginRun);
    connect(&feed, &Feed::listed, this, &NewsLog::beginRun);
    connect(&feed, &Feed::unlisted, this, &NewsLog::beginRun);
    connect(&feed, &Feed::judged, this, &NewsLog::addVerdict);
    connect(&feed, &Feed::annotated, this, [this](const Annotation& annotation) {
        if (hasReaders())
            add({.kind = Item::Kind::Annotation, .packed = {pack(codec::encode(annotation))}});
    });
    connect(&feed, &Feed::announced, this, [this](const QList<Alert>& alerts) {
        if (hasReaders())
            add({.kind = Item::Kind::Alerts, .packed = {pack(encodeAlerts(alerts))}});
    });
    beginRun();
}

void NewsLog::beginRun() {
    m_end = {.run = QUuid::createUuid().toString(QUuid::Id128)};
    m_entries.clear();
    m_bytes = 0;
    m_baselines.clear();
    m_picture.reset();
    emit grew();
}

/// With nobody to read it, news is not packed, and so the run cannot go on.
bool NewsLog::hasReaders() {
    if (m_readersGone.hasExpired())
        beginRun();
    return !m_readersGone.hasExpired();
}

void NewsLog::addVerdict(const Verdict& verdict) {
    if (!hasReaders())
        return;
    const QByteArray bytes = encodeVerdict(verdict);
    QByteArray& baseline = m_baselines[verdict.source];
    add({.kind = Item::Kind::Verdict, .source = verdict.source, .packed = {pack(bytes, baseline)}});
    baseline = bytes;
}

void NewsLog::add(const Item& item) {
    m_entries.push_back({.item = item, .expiry = QDeadlineTimer(keptFor)});
    m_bytes += item.packed.bytes.size();
    ++m_end.last;
    while (!m_entries.empty() && (m_bytes > mostBytes || m_entries.front().expiry.hasExpired())) {
        m_bytes -= m_entries.front().item.packed.bytes.size();
        m_entries.pop_front();
    }
    emit grew();
}

bool NewsLog::reaches(const Cursor& cursor) const {
    return cursor.run == m_end.run && cursor.last <= m_end.last &&
           cursor.last >= m_end.last - std::ssize(m_entries);
}

bool NewsLog::hasNewsAfter(const Cursor& cursor) const {
    return cursor.run != m_end.run || cursor.last != m_end.last;
}

Bulletin NewsLog::picture() const {
    Bulletin bulletin = pictureOf(m_board.happenings(), m_board.situation().verdicts());
    bulletin.cursor = m_end;
    for (auto baseline = m_baselines.begin(); baseline != m_baselines.end(); ++baseline)
        bulletin.items << Item{.kind = Item::Kind::Baseline, .source = baseline.key(), .packed = {pack(*baseline)}};
    return bulletin;
}

std::optional<Bulletin> NewsLog::outline() const {
    QList<Verdict> verdicts = m_board.situation().verdicts();
    qsizetype leftOut = 0;
    // Flows are drawn from the topics.
    for (Verdict& verdict : verdicts)
        leftOut += verdict.update.records.removeIf([](const Record& record) { return !record.is<TopicState>(); });
    if (leftOut <= mostRecordsAtFirst)
        return std::nullopt;
    Bulletin bulletin = pictureOf(m_board.happenings(), verdicts);
    bulletin.outline = true;
    return bulletin;
}

Bulletin NewsLog::after(const Cursor& cursor) {
    constexpr Duration pictureLastsFor = 5s;
    m_readersGone.setRemainingTime(keptFor);
    Bulletin bulletin{.cursor = cursor};
    if (!reaches(cursor)) {
        if (!m_picture || m_pictureExpiry.hasExpired() || !reaches(m_picture->cursor)) {
            m_picture = picture();
            m_pictureExpiry.setRemainingTime(pictureLastsFor);
        }
        bulletin = *m_picture;
    }
    for (auto entry = m_entries.end() - (m_end.last - bulletin.cursor.last); entry != m_entries.end(); ++entry)
        bulletin.items << entry->item;
    bulletin.cursor = m_end;
    return bulletin;
}

} // namespace hw::hub
