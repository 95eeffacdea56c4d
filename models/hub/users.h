#pragma once

#include "models/core/result.h"

#include <QList>

#include <optional>

/// The file that says who may use a hub. Each line has the SHA-256 of a token, a role and a name.
namespace hw::hub {

enum class Access : std::uint8_t { Viewer, Operator };

struct User {
    QString name;
    Access access = Access::Viewer;
    QByteArray tokenHash;

    bool operator==(const User&) const = default;
};

struct Users {
    QList<User> list;
    /// Sentences on what lets nobody in: a line that is not understood, or a file that cannot be read.
    QStringList flaws;

    static Users parse(const QString& text);
    static Result<Users> read(const QString& path);
    /// It takes the same time whatever the token has in common with a right one.
    std::optional<User> holderOf(const QByteArray& token) const;

    bool operator==(const Users&) const = default;
};

std::optional<Access> accessNamed(const QString& word);

/// Gives a new token, which takes the place of any that the name had.
Result<QString> issueToken(const QString& path, const QString& name, Access access);
Result<void> revokeToken(const QString& path, const QString& name);

} // namespace hw::hub
