#pragma once

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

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
    QString path(const QString& name) const { return m_folder.filePath(name); }

protected slots:
    void init();

private:
    QTemporaryDir m_folder;
};

/// JSON written with single quotes in place of double ones.
QJsonObject object(const QString& singleQuoted);
QByteArray contentOf(const QString& path);
/// A path in the checkout.
QString checkoutPath(const QString& relative);

struct Run {
    int code = -1;
    QByteArray out;
    QByteArray err;

    QJsonObject json() const;
};

/// Runs a program while this thread's event loop, and so its stand-in servers, keep going. An empty value in
/// `environment` unsets the variable.
Run run(const QString& program, const QStringList& arguments, const QHash<QString, QString>& environment = {},
        const QByteArray& input = {});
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

/// Shows the whole text when it lacks the part.
#define HW_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
