#include "models/workspace/keychain.h"

#include "models/core/worker.h"

#include <QTimer>

#include <qt6keychain/keychain.h>

#include <mutex>

namespace hw {
namespace {

constexpr auto keychainService = "Highwater";

/// The job deletes itself when it ends. It has no parent, since libsecret calls back into it even if it has been
/// destroyed in the meantime.
template <class Job>
Job* keychainJob(const QString& account) {
    auto* job = new Job(keychainService);
    job->setInsecureFallback(false);
    job->setKey(account);
    return job;
}

/// HIGHWATER_KEYCHAIN=off makes any system one that has no keychain.
void startKeychainJob(QKeychain::Job* job) {
    if (qgetenv("HIGHWATER_KEYCHAIN") != "off") {
        job->start();
        return;
    }
    postTo(job, [job] { job->emitFinishedWithError(QKeychain::NoBackendAvailable, "HIGHWATER_KEYCHAIN is off"); });
}

} // namespace

Result<QString> Keychain::find(const QString& account) {
    const std::scoped_lock lock(m_mutex);
    if (!m_known.contains(account)) {
        m_known.insert(account, fail(Failure::Kind::Waiting, "the keychain has not given the password: unlock it"));
        postTo(this, [this, account] { read(account); });
    }
    return m_known.value(account);
}

void Keychain::read(const QString& account) {
    auto* job = keychainJob<QKeychain::ReadPasswordJob>(account);
    auto* retry = new QTimer(this);
    connect(retry, &QTimer::timeout, this, [this, retry, account] {
        retry->deleteLater();
        const std::scoped_lock lock(m_mutex);
        if (!m_known.value(account))
            m_known.remove(account);
    });
    connect(job, &QKeychain::Job::finished, this, [this, job, account, retry] {
        const bool isThere = job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound;
        setAvailable(isThere);
        // At login the keychain may not be up yet. One whose prompt the user turned down is not asked again.
        if (!isThere && job->error() != QKeychain::AccessDeniedByUser)
            retry->start(std::chrono::minutes(1));
        else
            retry->deleteLater();
        const std::scoped_lock lock(m_mutex);
        Result<QString>& known = m_known[account];
        if (known && !known->isEmpty())
            return; // It was typed in the meantime.
        if (job->error() == QKeychain::NoError)
            known = job->textData();
        else
            known = invalid(QString(isThere ? "the keychain holds no password for this source"
                                            : "there is no keychain to take the password from") +
                            ": edit the source and type it, or set password_env or password_file");
    });
    connect(job, &QKeychain::Job::finished, this, &Keychain::answered);
    startKeychainJob(job);
}

void Keychain::store(const QString& account, const QString& secret) {
    {
        const std::scoped_lock lock(m_mutex);
        m_known.insert(account, secret);
    }
    auto* job = keychainJob<QKeychain::WritePasswordJob>(account);
    job->setTextData(secret);
    connect(job, &QKeychain::Job::finished, this, [this, job] {
        setAvailable(job->error() == QKeychain::NoError);
        if (job->error() == QKeychain::NoError)
            emit stored();
        else
            emit keptInMemoryOnly(job->errorString());
    });
    startKeychainJob(job);
}

void Keychain::remove(const QString& account) {
    {
        const std::scoped_lock lock(m_mutex);
        m_known.remove(account);
    }
    startKeychainJob(keychainJob<QKeychain::DeletePasswordJob>(account));
}

void Keychain::probe() {
    if (!m_available)
        read("availability probe");
}

void Keychain::setAvailable(bool available) {
    if (std::exchange(m_available, available) != available)
        emit availabilityKnown(available);
}

} // namespace hw
