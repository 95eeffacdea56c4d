#pragma once

#include <QMutex>

#include <optional>
#include <set>

namespace hw {

/// The memory that all replies in flight may hold between them. A reply that gets no more is left unread for now,
/// so that its server has to wait. Any thread may use it.
///
/// - A small reply is not counted, and never waits.
/// - Larger ones share a pool. Part of that is kept for those that are known to be of modest size.
/// - When the pool is full, one reply at a time leads: it grows to its own limit. A leader waits for no other
///   reply and has a deadline, so there is no deadlock. The smallest that waits leads next, or else the earliest.
/// - A poll may hold a finished reply while it fetches the next. Until its owner lets go of every reply that has
///   led, only that owner's replies may lead, and they do so without queueing.
class ReplyBudget {
public:
    static constexpr qint64 megabyte = qint64{1024} * 1024;

    struct Sizes {
        qint64 small = megabyte / 2;
        qint64 modest = 16 * megabyte;
        qint64 pool = 48 * megabyte;
        qint64 keptForModest = 48 * megabyte;
    };

    /// One reply's part of the budget, which it has until this is destroyed.
    class Claim {
    public:
        explicit Claim(ReplyBudget& budget, const void* owner = nullptr)
            : m_budget(budget), m_owner(owner ? owner : this) {}
        ~Claim();
        Q_DISABLE_COPY_MOVE(Claim)

        /// How much the reply is likely to hold in the end.
        void expect(qint64 bytes) { m_expected = bytes; }
        /// Whether the reply may hold that much. If not it has a place in the queue, and should ask again soon.
        bool growTo(qint64 bytes);
        /// The reply grows no more, so that another of its owner's may lead.
        void finish();
        /// The most that it has asked for.
        qint64 largest() const { return m_largest; }
        bool isSmall() const { return m_largest <= m_budget.m_sizes.small; }

    private:
        void leaveQueue();

        ReplyBudget& m_budget;
        const void* m_owner;
        bool m_hasLed = false;
        std::optional<qint64> m_expected;
        qint64 m_largest = 0;
        qint64 m_pooled = 0;
        std::optional<std::pair<qint64, quint64>> m_place;
    };

    explicit ReplyBudget(Sizes sizes) : m_sizes(sizes) {}
    static ReplyBudget& ofProcess();
    /// Whether replies hold more than one of modest size would.
    bool holdsMuch();

private:
    const Sizes m_sizes;
    QMutex m_mutex;
    qint64 m_pooled = 0;
    const Claim* m_leader = nullptr;
    /// The claims that lead or have led, and whose they are.
    int m_leadingClaims = 0;
    const void* m_leadingOwner = nullptr;
    /// By expected size, then by arrival.
    std::set<std::pair<qint64, quint64>> m_queue;
    quint64 m_arrivals = 0;
};

} // namespace hw
