#pragma once

#include <QStringList>

#include <optional>

namespace hw {

/// Asks a port for its SASL mechanisms, which a Kafka listener tells anyone. It is an empty list for one that takes
/// no login, and nothing for what is not Kafka. It blocks for a few seconds at most.
///
/// It sends nothing secret, and so does not check the certificate. librdkafka cannot ask this without logging in.
std::optional<QStringList> askForMechanisms(const QString& host, quint16 port, bool overTls);

} // namespace hw
