#pragma once

#include <QCoroTask>

#include <functional>

namespace hw {

/// Runs `call` on a thread of its own, so that it holds up no other source on this one. It cannot be stopped, so it
/// must end soon by itself. Nothing else may touch what it uses meanwhile.
QCoro::Task<> runBlocking(std::function<void()> call);

} // namespace hw
