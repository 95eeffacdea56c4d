#pragma once

#include "models/clients/http/oauth_client.h"

namespace hw {

/// Follows the LoginPolicy for a client that logs in through a library of its own.
class PasswordGate {
public:
    /// With an `issuer`, the password is a token from there.
    PasswordGate(HttpClient& waits, Secret secret, const std::optional<TokenIssuer>& issuer = {});

    /// The password, which is empty if there is none. It fails while one that was refused must not be sent.
    QCoro::Task<Result<QString>> pass(Duration patience);
    /// These two are about the last password that passed.
    void accepted() { m_policy.accepted(m_password, m_waits.now()); }
    /// Gives the refusal back, with when the next try is.
    Failure refused(const Failure& refusal);
    void allowNow();

private:
    Failure standingRefusal() const { return {Failure::Kind::Refused, m_refusal + ". " + m_policy.outlook()}; }

    HttpClient& m_waits;
    Secret m_secret;
    std::optional<OAuthClient> m_tokens;
    QString m_password;
    QString m_refusal;
    LoginPolicy m_policy;
};

} // namespace hw
