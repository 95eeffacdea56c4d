#include "models/clients/http/password_gate.h"

#include "models/clients/http/session.h"

namespace hw {

QCoro::Task<Result<QString>> PasswordGate::pass(Duration patience) {
    Result<QString> password;
    if (m_secret)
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
    return standingRefusal();
}

} // namespace hw
