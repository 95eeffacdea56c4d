#include "models/systems/debezium/table_list.h"

#include "models/core/per_thread.h"

#include <algorithm>
#include <deque>

namespace hw::debezium {

TableList TableList::parse(const QString& text) {
    Whole whole{text, {}};
    for (const QStringView part : QStringView(text).tokenize(u',')) {
        if (const QStringView name = part.trimmed(); !name.isEmpty())
            whole.names << name.toString();
    }
    return {std::make_shared<const Whole>(std::move(whole)), 0};
}

TableList TableList::shared(const QString& text) {
    constexpr size_t mostRecent = 64;
    static const PerThread<std::deque<std::weak_ptr<const Whole>>> recentByThread;
    auto& recent = recentByThread.here();
    for (const auto& each : recent) {
        const std::shared_ptr<const Whole> whole = each.lock();
        if (!whole || !whole->text.endsWith(text))
            continue;
        // Commas count the names only where none of them is blank.
        const QStringView before = QStringView(whole->text).chopped(text.size());
        if (before.isEmpty())
            return {whole, 0};
        if (before.endsWith(u',') && whole->text.count(u',') + 1 == whole->names.size())
            return {whole, before.count(u',')};
    }
    TableList list = parse(text);
    recent.emplace_front(list.m_whole);
    if (recent.size() > mostRecent)
        recent.pop_back();
    return list;
}

TableList TableList::last(qsizetype count) const {
    return {m_whole, m_first + size() - std::clamp<qsizetype>(count, 0, size())};
}

bool TableList::operator==(const TableList& other) const {
    return size() == other.size() && (endsWith(other) || std::equal(begin(), end(), other.begin()));
}

QString databaseOf(const QString& table) {
    return table.count(u'.') == 2 ? table.section(u'.', 0, 0) : QString();
}

} // namespace hw::debezium
