#pragma once

#include <QStringList>

#include <memory>

namespace hw::debezium {

/// The names in a notification's `data_collections`.
///
/// Debezium repeats that list in every notification, less the tables that it has finished, so that a snapshot of n
/// tables sends n * n names. A list that is the end of a recent one therefore shares that one's memory.
class TableList {
public:
    TableList() = default;
    /// `text` has the names with commas between them.
    static TableList parse(const QString& text);
    /// As `parse`, and shares with the lists that this thread has lately read.
    static TableList shared(const QString& text);

    qsizetype size() const { return m_whole ? m_whole->names.size() - m_first : 0; }
    bool isEmpty() const { return size() == 0; }
    QStringList::const_iterator begin() const { return end() - size(); }
    QStringList::const_iterator end() const {
        return m_whole ? m_whole->names.cend() : QStringList::const_iterator();
    }
    QStringList names() const { return {begin(), end()}; }

    /// True if `other` is known to be this list or its end, without comparing any names.
    bool endsWith(const TableList& other) const { return m_whole == other.m_whole && m_first <= other.m_first; }
    /// The longest list of which this is the end.
    TableList whole() const { return {m_whole, 0}; }
    /// The last `count` names, or all if there are fewer.
    TableList last(qsizetype count) const;

    bool operator==(const TableList& other) const;

private:
    struct Whole {
        QString text;
        QStringList names;
    };

    TableList(std::shared_ptr<const Whole> whole, qsizetype first) : m_whole(std::move(whole)), m_first(first) {}

    std::shared_ptr<const Whole> m_whole;
    qsizetype m_first = 0;
};

/// The database in a name of three parts, such as SQL Server's `sales.dbo.orders`; otherwise empty.
QString databaseOf(const QString& table);

} // namespace hw::debezium
