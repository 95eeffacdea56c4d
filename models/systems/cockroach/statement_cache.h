#pragma once

#include "models/systems/cockroach/statement.h"

#include <QCryptographicHash>
#include <QHash>

namespace hw::cockroach {

/// The statements of the last list of jobs, which hardly ever change. They are kept under a digest, since a
/// description may hold secrets.
class StatementCache {
public:
    /// Forgets those that the last list did not have.
    void beginList() { m_last = std::exchange(m_current, {}); }

    Statement parse(const QString& description) {
        const QByteArray digest = QCryptographicHash::hash(description.toUtf8(), QCryptographicHash::Sha256);
        const auto known = m_last.constFind(digest);
        return m_current[digest] = known == m_last.cend() ? Statement::parse(description) : *known;
    }

private:
    QHash<QByteArray, Statement> m_last;
    QHash<QByteArray, Statement> m_current;
};

} // namespace hw::cockroach
