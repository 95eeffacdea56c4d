#pragma once

#include "models/core/memo.h"
#include "models/systems/cockroach/statement.h"

#include <QCryptographicHash>

namespace hw::cockroach {

/// The statements of the last list of jobs, which hardly ever change. They are kept under a digest, since a
/// description may hold secrets.
class StatementCache {
public:
    /// Forgets those that the last list did not have.
    void beginList() { m_statements.beginPoll(); }

    Statement parse(const QString& description) {
        const QByteArray digest = QCryptographicHash::hash(description.toUtf8(), QCryptographicHash::Sha256);
        return m_statements.get(digest, [&description] { return Statement::parse(description); });
    }

private:
    Memo<QByteArray, Statement> m_statements;
};

} // namespace hw::cockroach
