#pragma once

#include "models/core/result.h"

#include <QHash>

#include <memory>

namespace hw {

/// Where passwords that are not in the environment or a file are found. Safe on any thread.
class Secrets {
public:
    virtual ~Secrets() = default;

    /// Never blocks: it fails as Waiting while the answer is on its way.
    virtual Result<QString> find(const QString& account) = 0;
};

/// Passwords that have been typed but not yet saved, in front of those that have.
class TypedSecrets : public Secrets {
public:
    explicit TypedSecrets(QHash<QString, QString> typed = {}, std::shared_ptr<Secrets> saved = nullptr)
        : m_typed(std::move(typed)), m_saved(std::move(saved)) {}

    Result<QString> find(const QString& account) override {
        if (const auto found = m_typed.constFind(account); found != m_typed.cend())
            return *found;
        return m_saved ? m_saved->find(account) : invalid("no password was given");
    }

private:
    QHash<QString, QString> m_typed;
    std::shared_ptr<Secrets> m_saved;
};

} // namespace hw
