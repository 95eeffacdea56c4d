#include "models/systems/debezium/log_channel.h"

#include "models/core/worker.h"

namespace hw::debezium {
namespace {

Result<LogChannel::Piece> nextPieceOf(LogFollower& follower) {
    Result<Harvest> harvest = follower.read();
    if (!harvest)
        return fail(harvest.error());
    LogChannel::Piece piece{.harvest = std::move(*harvest)};
    if (follower.caughtUp())
        piece.clues = follower.takeClues();
    return piece;
}

QFuture<Result<LogChannel::Piece>> beginReading(const std::shared_ptr<LogFollower>& follower) {
    return inBackground<Result<LogChannel::Piece>>(
        [follower](const Progress& /*progress*/) { return nextPieceOf(*follower); });
}

} // namespace

QCoro::Task<Result<LogChannel::Piece>> LogChannel::read() {
    if (!m_underWay) {
        m_underWay = beginReading(m_follower);
        const QFuture<void> work(*m_underWay);
        co_await m_waits.waitFor(work, m_patience);
    }
    if (!m_underWay->isFinished())
        co_return fail(Failure::Kind::Storage, "the disk that holds " + m_path + " is not answering");
    co_return std::exchange(m_underWay, std::nullopt)->takeResult();
}

} // namespace hw::debezium
