#pragma once

#include "models/board/cell.h"
#include "models/core/labels.h"

#include <QAbstractTableModel>
#include <QSet>

namespace hw {

/// A table whose rows keep their place for as long as their key lasts. New contents arrive as inserts, removals and
/// changed ranges, never as a reset, so selection and scroll survive every poll.
///
/// A Row has `source`, `key()`, `health()`, `stale()`, `cell(column)`, `columnCount` and `operator==`.
template <class Row>
class KeyedTableModel : public QAbstractTableModel {
public:
    const QList<Row>& rows() const { return m_rows; }

    /// Valid until the model next changes.
    const Row* find(const QString& source, const QString& key) const {
        const auto found = m_index.constFind({source, key});
        return found == m_index.cend() ? nullptr : &m_rows[*found];
    }

    /// Makes `rows` the rows of `source`. Other sources' rows are left alone. Of two with one key, the first
    /// counts.
    void replace(const QString& source, QList<Row> rows) {
        std::vector<Fate> fates(m_rows.size(), Fate::Unmentioned);
        QList<Row> added;
        qsizetype kept = 0;
        int last = -1;
        for (Row& row : rows) {
            const int at = placeOf(source, row.key(), last + 1);
            if (at < 0) {
                added << row;
            } else if (fates[at] == Fate::Unmentioned) {
                fates[at] = fateOf(m_rows.at(at), row);
                std::swap(m_rows[at], row);
                last = at;
                ++kept;
            }
        }
        announce(fates, Fate::Changed, 0);
        announce(fates, Fate::DetailChanged, leadingColumns);
        if (kept < m_counts.value(source))
            removeIf([&](int at) { return fates[at] == Fate::Unmentioned && m_rows.at(at).source == source; });
        kept += append(added);
        if (kept > 0)
            m_counts.insert(source, kept);
        else
            m_counts.remove(source);
    }

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : size(); }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : Row::columnCount;
    }

    QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid())
            return {};
        const Row& row = m_rows[index.row()];
        switch (role) {
        case CellRole: return QVariant::fromValue(row.cell(index.column()));
        case HealthRole: return static_cast<int>(row.health());
        case StaleRole: return row.stale();
        case SourceRole: return row.source;
        case KeyRole: return row.key();
        case LabelsRole: return labelsOf(row);
        default: return {};
        }
    }

private:
    enum class Fate : std::uint8_t { Unmentioned, Same, DetailChanged, Changed };
    /// A pipeline's mark and name. Tables are sorted by them, and need not sort again while they stay.
    static constexpr int leadingColumns = 2;

    int size() const { return static_cast<int>(m_rows.size()); }

    /// -1 if there is no such row. Rows mostly come in the order that they have, which makes for a good guess.
    int placeOf(const QString& source, const QString& key, int guess) const {
        if (guess < size() && m_rows.at(guess).key() == key && m_rows.at(guess).source == source)
            return guess;
        return m_index.value({source, key}, -1);
    }

    static QStringList labelsOf(const Row& row) {
        if constexpr (requires { row.summary->labels; })
            return labelPairs(row.summary->labels);
        else if constexpr (requires { row.labels; })
            return labelPairs(row.labels);
        else
            return {};
    }

    static Fate fateOf(const Row& before, const Row& now) {
        // Nearly every pipeline changes at every poll, so comparing all of it would be wasted.
        if constexpr (requires { now.leadsLike(before); })
            return now.leadsLike(before) ? Fate::DetailChanged : Fate::Changed;
        else
            return before == now ? Fate::Same : Fate::Changed;
    }

    void reindex(int from) {
        for (int at = from; at < size(); ++at)
            m_index.insert({m_rows.at(at).source, m_rows.at(at).key()}, at);
    }

    void removeIf(const auto& gone) {
        for (int last = size() - 1; last >= 0; --last) {
            if (!gone(last))
                continue;
            int first = last;
            while (first > 0 && gone(first - 1))
                --first;
            beginRemoveRows({}, first, last);
            for (int at = first; at <= last; ++at)
                m_index.remove({m_rows.at(at).source, m_rows.at(at).key()});
            m_rows.remove(first, last - first + 1);
            reindex(first);
            endRemoveRows();
            last = first;
        }
    }

    /// Emits a range for each run of rows with that fate. Past a few dozen, one range covers the rest.
    void announce(const std::vector<Fate>& fates, Fate fate, int firstColumn) {
        constexpr int mostRanges = 32;
        const auto end = std::find(fates.rbegin(), fates.rend(), fate).base();
        auto from = std::find(fates.begin(), end, fate);
        for (int range = 1; from != end; ++range) {
            const auto to =
                range == mostRanges ? end : std::find_if(from, end, [fate](Fate each) { return each != fate; });
            emit dataChanged(index(static_cast<int>(from - fates.begin()), firstColumn),
                             index(static_cast<int>(to - fates.begin()) - 1, Row::columnCount - 1));
            from = std::find(to, end, fate);
        }
    }

    /// Returns how many it took.
    qsizetype append(QList<Row> added) {
        QSet<QString> keys;
        added.removeIf([&keys](const Row& row) {
            const qsizetype known = keys.size();
            keys.insert(row.key());
            return keys.size() == known;
        });
        if (added.isEmpty())
            return 0;
        const int first = size();
        beginInsertRows({}, first, first + static_cast<int>(added.size()) - 1);
        m_rows += added;
        reindex(first);
        endInsertRows();
        return added.size();
    }

    QList<Row> m_rows;
    QHash<std::pair<QString, QString>, int> m_index;
    /// How many rows each source has.
    QHash<QString, qsizetype> m_counts;
};

} // namespace hw
