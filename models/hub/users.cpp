#include "models/hub/users.h"

#include "models/text/json.h"
#include "models/text/wording.h"

#include <QCryptographicHash>
#include <QFile>
#include <QLockFile>
#include <QRandomGenerator>
#include <QRegularExpression>

#include <openssl/crypto.h>

#include <array>

namespace hw::hub {
namespace {

constexpr qsizetype longestUserName = 64;

QByteArray hashOfToken(const QByteArray& token) {
    return QCryptographicHash::hash(token, QCryptographicHash::Sha256);
}

std::optional<User> userIn(const QString& line) {
    static const QRegularExpression form(R"(^\s*sha256:([0-9a-f]{64})\s+(\w+)\s+(\S.*?)\s*$)",
                                         QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch parts = form.match(line);
    const std::optional<Access> access = accessNamed(parts.captured(2));
    if (!access)
        return std::nullopt;
    return User{.name = plainLine(parts.captured(3)).left(longestUserName),
                .access = *access,
                .tokenHash = QByteArray::fromHex(parts.captured(1).toLatin1())};
}

QStringList linesOfUsers(const QString& text) {
    static const QRegularExpression lineBreak("\r\n|\r|\n");
    QStringList lines = text.split(lineBreak);
    if (lines.last().isEmpty())
        lines.removeLast();
    return lines;
}

Result<QString> textOfUsers(QFile& file, QIODevice::OpenMode mode) {
    constexpr qint64 largest = qint64{1024} * 1024;
    if (!file.open(mode))
        return invalid(QString("cannot open %1: %2").arg(file.fileName(), file.errorString()));
    if (file.size() > largest)
        return invalid(file.fileName() + " is too large to be a file of users");
    const Result<QString> text = decodeText(file.read(largest));
    return text ? text : invalid(file.fileName() + ": " + text.error().message);
}

/// Takes the name's lines out, and adds `added` unless that is empty. The file is changed in place, since a new one
/// would have another owner and might be closed to the hub.
Result<void> replaceUser(const QString& path, const QString& name, const QString& added) {
    QFile file(path);
    QLockFile lock(path + ".lock");
    if (!lock.tryLock(5000) && lock.error() == QLockFile::LockFailedError)
        return invalid("another program is changing " + path);
    const Result<QString> text =
        textOfUsers(file, added.isEmpty() ? QIODevice::ReadWrite | QIODevice::ExistingOnly : QIODevice::ReadWrite);
    if (!text)
        return fail(text.error());
    if (const Users before = Users::parse(*text); before.list.isEmpty() && !before.flaws.isEmpty())
        return invalid(path + " is not a file of users, so it is left as it is");

    QStringList lines = linesOfUsers(*text);
    const qsizetype removed =
        lines.removeIf([&name](const QString& line) { return userIn(line).value_or(User()).name == name; });
    if (added.isEmpty() && removed == 0)
        return invalid(QString("%1 has no token for \"%2\"").arg(path, name));
    if (!added.isEmpty())
        lines << added;
    const QByteArray bytes = (lines + QStringList{QString()}).join('\n').toUtf8();
    if (!file.seek(0) || file.write(bytes) != bytes.size() || !file.flush() || !file.resize(bytes.size()))
        return fail(Failure::Kind::Storage, QString("cannot write %1: %2").arg(path, file.errorString()));
    return {};
}

} // namespace

std::optional<Access> accessNamed(const QString& word) {
    if (word.toLower() == "viewer")
        return Access::Viewer;
    if (word.toLower() == "operator")
        return Access::Operator;
    return std::nullopt;
}

Users Users::parse(const QString& text) {
    constexpr qsizetype mostFlaws = 3;
    Users users;
    int number = 0;
    for (const QString& line : linesOfUsers(text)) {
        ++number;
        if (line.trimmed().isEmpty() || line.trimmed().startsWith('#'))
            continue;
        if (const std::optional<User> user = userIn(line))
            users.list << *user;
        else if (users.flaws.size() < mostFlaws)
            users.flaws
                << QString("Line %1 is not like \"sha256:HASH ROLE NAME\", so it lets nobody in.").arg(number);
    }
    return users;
}

Result<Users> Users::read(const QString& path) {
    QFile file(path);
    return textOfUsers(file, QIODevice::ReadOnly).map(&Users::parse);
}

std::optional<User> Users::holderOf(const QByteArray& token) const {
    const QByteArray hash = hashOfToken(token);
    const User* holder = nullptr;
    for (const User& user : list) {
        if (CRYPTO_memcmp(hash.constData(), user.tokenHash.constData(), hash.size()) == 0)
            holder = &user;
    }
    return holder && !token.isEmpty() ? std::optional(*holder) : std::nullopt;
}

Result<QString> issueToken(const QString& path, const QString& name, Access access) {
    if (name.isEmpty() || name.size() > longestUserName || plainLine(name).trimmed() != name)
        return invalid(
            QString("a name has 1 to %1 characters on one line, with no space at either end").arg(longestUserName));
    std::array<quint32, 8> random{};
    QRandomGenerator::system()->generate(random.begin(), random.end());
    const QByteArray token =
        "hw_" + QByteArray(reinterpret_cast<const char*>(random.data()), sizeof random).toHex();
    const QString line = QString("sha256:%1 %2 %3")
                             .arg(QString::fromLatin1(hashOfToken(token).toHex()),
                                  access == Access::Operator ? "operator" : "viewer", name);
    return replaceUser(path, name, line).map([&token] { return QString::fromLatin1(token); });
}

Result<void> revokeToken(const QString& path, const QString& name) {
    if (name.isEmpty())
        return invalid("give the name whose token is to be revoked");
    return replaceUser(path, name, {});
}

} // namespace hw::hub
