#include "models/hub/news_reader.h"

namespace hw::hub {

std::optional<News> NewsReader::read(const QByteArray& bytes) {
    constexpr qint64 mostAtOnce = 800'000'000;
    constexpr qint64 mostSinceAfresh = 800'000'000;
    Intake intake(mostAtOnce, m_readers);
    std::optional<News> news = readWithin(intake, bytes);
    m_readSinceAfresh += mostAtOnce - intake.left();
    m_cursor = news && m_readSinceAfresh < mostSinceAfresh ? news->bulletin.cursor : Cursor();
    return news;
}

std::optional<News> NewsReader::readWithin(Intake& intake, const QByteArray& bytes) {
    std::optional<Bulletin> bulletin = intake.bulletin(bytes);
    if (!bulletin || (m_cursor.run.isEmpty() && !bulletin->afresh))
        return std::nullopt;
    if (bulletin->afresh) {
        m_baselines.clear();
        m_readSinceAfresh = 0;
    }
    News news{.bulletin = *bulletin};
    news.bulletin.items.clear();
    for (const Item& item : std::as_const(bulletin->items)) {
        if (!readItem(intake, item, news))
            return std::nullopt;
    }
    if (bulletin->afresh && news.wholes.size() != bulletin->sources.size())
        return std::nullopt;
    return news;
}

bool NewsReader::readItem(Intake& intake, const Item& item, News& news) {
    const bool isWhole = item.kind == Item::Kind::Verdict && news.bulletin.afresh &&
                         news.wholes.size() < news.bulletin.sources.size();
    const bool followsBaseline = item.kind == Item::Kind::Verdict && !isWhole;
    const std::optional<QByteArray> bytes =
        intake.unpacked(item.packed.bytes, followsBaseline ? m_baselines.value(item.source) : QByteArray());
    if (!bytes)
        return false;
    if (followsBaseline || item.kind == Item::Kind::Baseline)
        m_baselines.insert(item.source, *bytes);

    const auto add = [&news](const auto& piece) {
        if (piece)
            news.pieces.emplaceBack(*piece);
        return piece.has_value();
    };
    switch (item.kind) {
    case Item::Kind::Annotation: return add(intake.annotation(*bytes));
    case Item::Kind::Alerts: return add(intake.alerts(*bytes));
    case Item::Kind::Happenings: {
        const std::optional<Happenings> happenings = intake.happenings(*bytes);
        news.happenings = happenings.value_or(Happenings());
        return happenings.has_value();
    }
    case Item::Kind::Verdict: {
        const std::optional<Verdict> verdict = intake.verdict(*bytes);
        if (!verdict || !isWhole)
            return add(verdict);
        news.wholes << *verdict;
        return true;
    }
    case Item::Kind::Records: {
        const std::optional<Verdict> batch = intake.verdict(*bytes);
        if (!batch || news.wholes.isEmpty())
            return false;
        news.wholes.last().update.records << batch->update.records;
        return true;
    }
    case Item::Kind::Baseline: break;
    }
    return true;
}

} // namespace hw::hub
