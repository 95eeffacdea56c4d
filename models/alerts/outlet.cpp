#include "models/alerts/outlet.h"

#include "models/text/wording.h"

namespace hw {

void Outlet::configure(const Receiver& receiver, const QString& workspace) {
    m_receiver = receiver;
    m_workspace = workspace;
    m_line.reset();
}

std::optional<Outlet::Post> Outlet::beginPost(Instant now) {
    std::optional<Post> post = m_line.ready(now) ? compose(now) : std::nullopt;
    if (post)
        m_line.begin(post->alerts);
    return post;
}

bool Outlet::finishPost(const Result<void>& result, Instant now) {
    const qsizetype alerts = m_line.underWay();
    return m_line.finish(result, now) && release(alerts);
}

QStringList Outlet::trouble() const {
    const QString title = capitalised(m_receiver.title);
    QStringList sentences;
    if (!m_line.failure().isEmpty())
        sentences << title + ": " + m_line.failure() + '.';
    if (m_line.lost() > 0)
        sentences << title + " never got " + counted(m_line.lost(), "alert") + '.';
    return sentences;
}

void HeartbeatOutlet::tick(Instant now) {
    // Ticks come about a second apart, so the one that is nearest to the interval counts.
    const bool isTime = !m_lastBeat || std::chrono::abs(now - *m_lastBeat) + 500ms >= m_interval;
    m_due = receiver().hasSecret() && (isTime || !line().failure().isEmpty());
}

std::optional<Outlet::Post> HeartbeatOutlet::compose(Instant now) {
    if (!m_due)
        return std::nullopt;
    m_due = false;
    m_lastBeat = now;
    return Post{.alerts = 1};
}

} // namespace hw
