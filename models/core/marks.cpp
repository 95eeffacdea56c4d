#include "models/core/marks.h"

#include <algorithm>

namespace hw {

void Marks::add(Instant time, qint64 position) {
    constexpr qsizetype mostMarks = 128;
    if (!m_marks.isEmpty() && (time < m_marks.last().last || position < m_marks.last().position))
        m_marks.clear();
    if (!m_marks.isEmpty() && m_marks.last().position == position)
        m_marks.last().last = time;
    else
        m_marks << Mark{.position = position, .first = time, .last = time};
    if (m_marks.size() > mostMarks)
        dropLeastTelling();
}

/// The first two stay, since the slowest reader stands between them.
void Marks::dropLeastTelling() {
    const Instant now = m_marks.last().last;
    const auto gapForItsAge = [&](qsizetype at) {
        const Instant previous = m_marks.at(at - 1).last;
        return toSeconds(m_marks.at(at + 1).first - previous) / toSeconds(now - previous + 1ms);
    };
    qsizetype least = 2;
    for (qsizetype at = least + 1; at < m_marks.size() - 1; ++at) {
        if (gapForItsAge(at) < gapForItsAge(least))
            least = at;
    }
    m_marks.removeAt(least);
}

QList<Marks::Mark>::const_iterator Marks::firstBeyond(qint64 position) const {
    return std::ranges::upper_bound(m_marks, position, {}, &Mark::position);
}

void Marks::forgetBefore(qint64 position) {
    const qsizetype passed = firstBeyond(position) - m_marks.cbegin();
    if (passed > 1)
        m_marks.remove(0, passed - 1);
}

std::optional<Instant> Marks::passedBy(qint64 position) const {
    const auto beyond = firstBeyond(position);
    return beyond == m_marks.cbegin() ? std::nullopt : std::optional(std::prev(beyond)->last);
}

std::optional<Instant> Marks::waitingSince(qint64 position) const {
    const auto beyond = firstBeyond(position);
    return beyond == m_marks.cend() ? std::nullopt : std::optional(beyond->first);
}

std::optional<qint64> Marks::positionAt(Instant time) const {
    const auto later = std::ranges::upper_bound(m_marks, time, {}, &Mark::first);
    return later == m_marks.cbegin() ? std::nullopt : std::optional(std::prev(later)->position);
}

std::optional<qint64> Marks::latest() const {
    return m_marks.isEmpty() ? std::nullopt : std::optional(m_marks.last().position);
}

} // namespace hw
