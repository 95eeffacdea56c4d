#pragma once

#include "models/source/secrets.h"

#include <QMutex>
#include <QObject>

#include <optional>

namespace hw {

/// Passwords in the system's keychain, with a copy in memory. Where there is no keychain the copy is all there is:
/// nothing is ever written in the clear. It lives on the main thread.
class Keychain : public QObject, public Secrets {
    Q_OBJECT

public:
    Result<QString> find(const QString& account) override;
    void store(const QString& account, const QString& secret);
    void remove(const QString& account);

    /// Finds out whether there is a keychain, which `availabilityKnown` then reports.
    void probe();
    std::optional<bool> available() const { return m_available; }

signals:
    void availabilityKnown(bool available);
    /// A password that `find` was waiting for has come, or will not.
    void answered();
    void stored();
    /// The password will be lost when Highwater closes.
    void keptInMemoryOnly(const QString& cause);

private:
    void read(const QString& account);
    void setAvailable(bool available);

    QMutex m_mutex;
    QHash<QString, Result<QString>> m_known;
    std::optional<bool> m_available;
};

} // namespace hw
