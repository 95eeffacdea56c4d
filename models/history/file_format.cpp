#include "models/history/file_format.h"

#include <QFileInfo>
#include <QtEndian>

namespace hw::format {
namespace {

constexpr int headerSize = 100;
constexpr int versionAt = 60;
constexpr int applicationAt = 68;

bool hasOurMark(const QByteArray& header) {
    return header.size() == headerSize &&
           qFromBigEndian<qint32>(header.constData() + applicationAt) == applicationId;
}

} // namespace

QStringList schema() {
    return {
        "CREATE TABLE meta (key TEXT PRIMARY KEY, value)",
        QStringLiteral(
            "CREATE TABLE series (id INTEGER PRIMARY KEY, source TEXT, pipeline TEXT, name TEXT, used INTEGER, "
            "UNIQUE (source, pipeline, name))"),
        "CREATE TABLE blocks (id INTEGER PRIMARY KEY, source TEXT, first INTEGER, last INTEGER, coarse INTEGER)",
        "CREATE TABLE chunks (id INTEGER PRIMARY KEY, data BLOB)",
        "CREATE TABLE rounds (id INTEGER PRIMARY KEY, source TEXT, time INTEGER, data BLOB)",
        "CREATE TABLE segments (id INTEGER PRIMARY KEY, source TEXT, first INTEGER, last INTEGER, coarse INTEGER)",
        "CREATE TABLE frames (id INTEGER PRIMARY KEY, time INTEGER, data BLOB)",
        QStringLiteral(
            "CREATE TABLE entries (kind TEXT, key TEXT, first INTEGER, last INTEGER, about TEXT, data BLOB, "
            "PRIMARY KEY (key, kind))"),
        "CREATE TABLE memories (owner TEXT PRIMARY KEY, data BLOB)"};
}

Result<void> checkHeader(const QString& path) {
    QFile file(path);
    if (QFileInfo::exists(path) && !QFileInfo(path).isFile())
        return invalid(path + " is not a Highwater incident file, nor any ordinary file");
    if (!file.open(QIODevice::ReadOnly))
        return fail(Failure::Kind::Storage, "cannot read " + path + ": " + file.errorString());
    const QByteArray header = file.read(headerSize);
    if (file.error() != QFile::NoError)
        return fail(Failure::Kind::Storage, "cannot read " + path + ": " + file.errorString());
    if (hasOurMark(header) && !header.startsWith("SQLite format 3"))
        return fail(Failure::Kind::Damaged, path + " is damaged");
    if (header.size() < headerSize || !header.startsWith("SQLite format 3"))
        return fail(Failure::Kind::Damaged, path + " is not a Highwater incident file");
    if (!hasOurMark(header))
        return invalid(path + " is not a Highwater incident file, but another program's SQLite database");
    if (const auto found = qFromBigEndian<qint32>(header.constData() + versionAt); found != version)
        return invalid(QString("%1 has format version %2, which needs a newer Highwater: this one reads version %3")
                           .arg(path, QString::number(found), QString::number(version)));
    return {};
}

bool isOurs(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && hasOurMark(file.read(headerSize));
}

} // namespace hw::format
