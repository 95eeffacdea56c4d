#pragma once

#include "models/board/cell.h"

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

    /// Makes `rows` the rows of `source`. Other sources' rows are left alone.
    void replace(const QString& source, const QList<Row>& rows) {
        QSet<QString> keys;
        QList<int> changed;
        QList<Row> added;
        for (const Row& row : rows)
            keys.insert(row.key());
        removeIf([&](const Row& row) { return row.source == source && !keys.contains(row.key()); });

        for (const Row& row : rows) {
            if (!keys.remove(row.key()))
                continue;
            const int at = m_index.value({source, row.key()}, -1);
            if (at < 0) {
                added << row;
            } else if (!(m_rows.at(at) == row)) {
                m_rows[at] = row;
                changed << at;
            }
        }
        announce(changed);
        append(added);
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
        default: return {};
        }
    }

private:
    int size() const { return static_cast<int>(m_rows.size()); }

    void reindex(int from) {
        for (int at = from; at < size(); ++at)
            m_index.insert({m_rows.at(at).source, m_rows.at(at).key()}, at);
    }

    void removeIf(const auto& gone) {
        for (int last = size() - 1; last >= 0; --last) {
            if (!gone(m_rows.at(last)))
                continue;
            int first = last;
            while (first > 0 && gone(m_rows.at(first - 1)))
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

    void announce(QList<int> changed) {
        std::ranges::sort(changed);
        for (qsizetype first = 0, last = 0; first < changed.size(); first = ++last) {
            while (last + 1 < changed.size() && changed[last + 1] == changed[last] + 1)
                ++last;
            emit dataChanged(index(changed[first], 0), index(changed[last], Row::columnCount - 1));
        }
    }

    void append(const QList<Row>& added) {
        if (added.isEmpty())
            return;
        const int first = size();
        beginInsertRows({}, first, first + static_cast<int>(added.size()) - 1);
        m_rows += added;
        reindex(first);
        endInsertRows();
    }

    QList<Row> m_rows;
    QHash<std::pair<QString, QString>, int> m_index;
};

} // namespace hw
