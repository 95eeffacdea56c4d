#include "models/clients/http/password_gate.h"

namespace hw {

PasswordGate::PasswordGate(HttpClient& waits, Secret secret, const std::optional<TokenIssuer>& issuer)
    : m_waits(waits), m_secret(std::move(secret)) {
    if (issuer)
        m_tokens.emplace(waits, *issuer);
}

void PasswordGate::allowNow() {
    m_policy.allowNow();
    if (m_tokens)
        m_tokens->forget();
}

QCoro::Task<Result<QString>> PasswordGate::pass(Duration patience) {
    Result<QString> password;
    if (m_tokens)
        password = co_await m_tokens->token();
    else if (m_secret)
        password = co_await reveal(m_secret, &m_waits, patience);
    if (!password)
        co_return password;
    if (!m_policy.mayTry(*password, m_waits.now()))
        co_return fail(standingRefusal());
    m_password = *password;
    co_return password;
}

Failure PasswordGate::refused(const Failure& refusal) {
    m_policy.refused(m_password, m_waits.now());
    m_refusal = refusal.message;
    if (m_tokens)
        m_tokens->forget();
    return standingRefusal();
}

} // namespace hw
