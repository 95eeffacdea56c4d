#pragma once

#include "models/core/update.h"

#include <QMutex>

#include <deque>
#include <functional>
#include <variant>

namespace hw {

/// What waits between the engine's thread and a front's, oldest first. Any thread may use it.
///
/// However long the front stalls, it holds one Verdict for each source and one tick, since a newer one is joined
/// to the one that waits. Nothing is joined across any other news, which is rare, so the order stays true.
class Outbox {
public:
    /// Any other news, as what the front is to do.
    using Delivery = std::function<void()>;
    using Item = std::variant<Verdict, Instant, Delivery>;

    /// Each is true if the front must be woken, because nothing was waiting.
    bool putVerdict(Verdict verdict);
    bool putTick(Instant now);
    bool put(const Delivery& delivery);
    std::optional<Item> take();

private:
    QMutex m_mutex;
    /// A deque keeps its items in place, so the two members after it may point into it.
    std::deque<Item> m_items;
    QHash<QString, Verdict*> m_joinable;
    Instant* m_tick = nullptr;
};

/// One Verdict that leaves a front as `earlier` and then `later` would.
Verdict joined(const Verdict& earlier, Verdict later);

} // namespace hw
