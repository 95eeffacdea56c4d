#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <chrono>
#include <memory>

namespace hw::test {

/// A test class. Any Qt warning fails the test that caused it.
class Suite : public QObject {
    Q_OBJECT

public:
    using Factory = std::unique_ptr<QObject> (*)();
    static bool add(const char* file, Factory factory) noexcept;

protected:
    /// Writes a file in a folder that lasts as long as the suite, and returns its path.
    QString write(const QString& name, const QByteArray& content) const;
    QString path(const QString& name) const;

protected slots:
    void init();

private:
    QTemporaryDir m_folder;
};

/// JSON written with single quotes in place of double ones.
QJsonObject object(const QString& singleQuoted);
QByteArray contentOf(const QString& path);
QByteArray gzipped(const QByteArray& bytes);
/// A path in the checkout.
QString checkoutPath(const QString& relative);

struct Run {
    int code = -1;
    QByteArray out;
    QByteArray err;

    QJsonObject json() const;
};

/// Runs a program while this thread's event loop, and so its stand-in servers, keep going. An empty value in
/// `environment` unsets the variable. The program is killed after `limit`.
Run run(const QString& program, const QStringList& arguments, const QHash<QString, QString>& environment = {},
        const QByteArray& input = {}, std::chrono::milliseconds limit = std::chrono::hours(1));
/// The one that was built with the tests, unless HIGHWATER_TEST_PROGRAM names an installed one.
QString highwaterProgram();
inline Run highwater(const QStringList& arguments, const QHash<QString, QString>& environment = {}) {
    return run(highwaterProgram(), arguments, environment);
}

/// The whole of `main`, for `KIND_tests SUITE [Qt Test arguments]`.
int runSuite(int argc, char** argv, std::unique_ptr<QCoreApplication> (*makeApplication)(int&, char**));

} // namespace hw::test

/// Registers a Suite under its file's name.
#define HW_SUITE(Class)                                                                                            \
    [[maybe_unused]] const bool Class##Added =                                                                     \
        hw::test::Suite::add(__FILE__, []() -> std::unique_ptr<QObject> { return std::make_unique<Class>(); });

/// Skips the test on Windows, which lacks `what`.
#ifdef Q_OS_WIN
#define HW_NEEDS_POSIX(what) QSKIP("it needs " what)
#else
#define HW_NEEDS_POSIX(what) static_cast<void>(0)
#endif

/// Shows the whole text when it lacks the part.
#define HW_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
