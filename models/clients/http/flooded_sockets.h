#pragma once

#include <QtGlobal>

namespace hw {

/// Shuts down this process's connections to `port` that have received more than `bytes` and were still receiving
/// within the last second. It does so on Linux only.
///
/// Qt's network thread takes no abort while a server sends the body of a 401 faster than that thread reads it, and
/// Qt gives out no socket.
void shutFloodedSockets(int port, qint64 bytes);

} // namespace hw
