#include "models/clients/kafka/kafka_handle.h"

#include "models/text/redaction.h"

#include <librdkafka/rdkafka.h>

#include <array>

namespace hw {
namespace {

/// librdkafka reports a connection that is lost during the login with the same code as a refusal. Only the inner
/// error, which it quotes, tells them apart.
bool isLostConnection(const QString& reason) {
    return reason.contains(rd_kafka_err2str(RD_KAFKA_RESP_ERR__TRANSPORT)) ||
           reason.contains(rd_kafka_err2str(RD_KAFKA_RESP_ERR__TIMED_OUT)) ||
           reason.contains(rd_kafka_err2str(RD_KAFKA_RESP_ERR__DESTROY)) || reason.contains("Disconnected");
}

} // namespace

KafkaHandle::~KafkaHandle() {
    if (m_kafka)
        rd_kafka_destroy_flags(m_kafka, RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
}

Result<void> KafkaHandle::open(const KafkaConnection& connection, const QString& password,
                               const QMap<QString, QString>& own) {
    m_bootstrap = connection.bootstrap;
    QMap<QString, QString> properties = connection.properties;
    properties.insert(own);
    properties["bootstrap.servers"] = connection.bootstrap;
    properties["client.id"] = "highwater";
    properties["allow.auto.create.topics"] = "false";
    properties["enable.auto.commit"] = "false";
    properties["enable.auto.offset.store"] = "false";
    const bool usesToken = properties.value("sasl.mechanisms") == "OAUTHBEARER";
    if (connection.password && !usesToken)
        properties["sasl.password"] = password;
    if (connection.password || usesToken) {
        // Otherwise librdkafka sends a refused password several times before we hear of the first.
        properties["reconnect.backoff.ms"] = "3000";
        properties["reconnect.backoff.max.ms"] = "10000";
    }

    std::array<char, 512> error{};
    rd_kafka_conf_t* conf = rd_kafka_conf_new();
    rd_kafka_conf_set_opaque(conf, this);
    rd_kafka_conf_set_log_cb(conf, nullptr);
    rd_kafka_conf_set_error_cb(conf, &KafkaHandle::onError);
    bool ok = true;
    for (auto each = properties.cbegin(); ok && each != properties.cend(); ++each)
        ok = rd_kafka_conf_set(conf, qUtf8Printable(each.key()), qUtf8Printable(each.value()), error.data(),
                               error.size()) == RD_KAFKA_CONF_OK;
    m_kafka = ok ? rd_kafka_new(RD_KAFKA_CONSUMER, conf, error.data(), error.size()) : nullptr;
    if (m_kafka)
        return usesToken ? present(password, connection.extensions) : Result<void>();
    rd_kafka_conf_destroy(conf);
    return invalid("the Kafka settings are not usable: " + excerpt(error.data()));
}

/// A new token makes a new client, so this one is told that its token lasts, and it is for the broker to end it.
Result<void> KafkaHandle::present(const QString& token, const QMap<QString, QString>& extensions) {
    QByteArrayList texts;
    std::vector<const char*> pairs;
    for (auto each = extensions.begin(); each != extensions.end(); ++each) {
        pairs.push_back(texts.emplaceBack(each.key().toUtf8()).constData());
        pairs.push_back(texts.emplaceBack(each->toUtf8()).constData());
    }
    std::array<char, 512> error{};
    if (rd_kafka_oauthbearer_set_token(m_kafka, qUtf8Printable(token.trimmed()), unixMs(Clock().now() + 365 * 24h),
                                       "highwater", pairs.data(), pairs.size(), error.data(), error.size()))
        return invalid("the token for Kafka, or an extension, is not usable: " + excerpt(error.data()));
    return {};
}

void KafkaHandle::beginAttempt() {
    rd_kafka_poll(m_kafka, 0);
    m_allDown = false;
}

Failure KafkaHandle::explain(int code) const {
    rd_kafka_poll(m_kafka, 0);
    constexpr int scramFixedIn = 0x02060100;
    if (m_refused && m_lastError.contains("SCRAM") && rd_kafka_version() < scramFixedIn)
        return {
            Failure::Kind::Refused,
            QString(
                "Kafka at %1 refused the login. Either the password is wrong, or this is Kafka 4, whose SCRAM "
                "needs librdkafka 2.6.1 or later; this machine has %2. Install a newer one, or use PLAIN over TLS")
                .arg(m_bootstrap, rd_kafka_version_str())};
    if (m_refused)
        return {Failure::Kind::Refused,
                QString("Kafka at %1 refused the login (%2)").arg(m_bootstrap, m_lastError)};
    if (m_tlsFailed)
        return {Failure::Kind::Unreachable, QString("no TLS connection to Kafka at %1: if its certificate is from "
                                                    "your own authority, give the CA file (%2)")
                                                .arg(m_bootstrap, m_lastError)};
    const QString reason =
        m_lastError.isEmpty() ? rd_kafka_err2str(static_cast<rd_kafka_resp_err_t>(code)) : m_lastError;
    return {Failure::Kind::Unreachable, QString("no answer from Kafka at %1: %2").arg(m_bootstrap, reason)};
}

void KafkaHandle::onError(rd_kafka_t* /*kafka*/, int code, const char* reason, void* opaque) {
    auto* handle = static_cast<KafkaHandle*>(opaque);
    if (code == RD_KAFKA_RESP_ERR__ALL_BROKERS_DOWN) {
        handle->m_allDown = true;
        return;
    }
    if (code == RD_KAFKA_RESP_ERR__AUTHENTICATION && !isLostConnection(QString::fromUtf8(reason)))
        handle->m_refused = true;
    handle->m_tlsFailed = code == RD_KAFKA_RESP_ERR__SSL;
    handle->m_lastError = excerpt(QString::fromUtf8(reason).section(": ", 1).section(" (after ", 0, 0));
}

} // namespace hw
