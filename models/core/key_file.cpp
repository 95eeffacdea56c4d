#include "models/core/key_file.h"

#include "models/core/worker.h"

#include <QFile>
#include <QFileInfo>
#include <QHash>

#include <condition_variable>
#include <filesystem>
#include <mutex>

namespace hw {
namespace {

/// One file, with at most one read under way.
class KeyFile : public std::enable_shared_from_this<KeyFile> {
public:
    explicit KeyFile(const QString& path)
        : m_path(path), m_answer(fail(Failure::Kind::Storage, "its disk is not answering")) {}

    Result<QByteArray> read() {
        std::unique_lock lock(m_mutex);
        if (!m_underWay) {
            m_underWay = true;
            m_awaitedUntil = std::chrono::steady_clock::now() + 1s;
            startInBackground([self = shared_from_this()] { self->readFromDisk(); });
        }
        const auto deadline = m_awaitedUntil;
        m_finished.wait_until(lock, deadline, [this] { return !m_underWay; });
        return m_answer;
    }

private:
    void readFromDisk() {
        constexpr qint64 largest = qint64{4} * 1024 * 1024;
        QFile file(m_path);
        const QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.read(largest) : QByteArray();
        const bool failed = file.error() != QFile::NoError;
        std::error_code error;
        const bool wasRemoved =
            failed && !std::filesystem::exists(QFileInfo(m_path).filesystemFilePath(), error) && !error;

        const std::lock_guard lock(m_mutex);
        if (!failed)
            m_answer = bytes;
        else if (wasRemoved || !m_answer)
            m_answer = invalid(file.errorString());
        m_underWay = false;
        m_finished.notify_all();
    }

    const QString m_path;
    std::mutex m_mutex;
    std::condition_variable m_finished;
    Result<QByteArray> m_answer;
    bool m_underWay = false;
    std::chrono::steady_clock::time_point m_awaitedUntil;
};

std::shared_ptr<KeyFile> keyFileAt(const QString& path) {
    static std::mutex mutex;
    static QHash<QString, std::shared_ptr<KeyFile>> files;
    const std::lock_guard lock(mutex);
    std::shared_ptr<KeyFile>& file = files[path];
    if (!file)
        file = std::make_shared<KeyFile>(path);
    return file;
}

} // namespace

Result<QByteArray> readKeyFile(const QString& path) {
    return keyFileAt(path)->read();
}

} // namespace hw
