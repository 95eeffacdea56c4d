#pragma once

#include <QByteArray>

#include <functional>

namespace hw {

/// Is handed each piece of one body in turn, and adds what is of use in it to what it has kept so far.
using Sieve = std::function<void(QByteArrayView piece, QByteArray& kept)>;

} // namespace hw
