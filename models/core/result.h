#pragma once

#include <QString>

#include <tl/expected.hpp>

#include <cstdint>
#include <utility>

namespace hw {

/// Why something could not be done, in words that a person can act on. The message never holds a secret.
struct Failure {
    enum class Kind : std::uint8_t {
        Invalid,     ///< A setting, or a file that the user named, is wrong.
        Unreachable, ///< No complete answer came from a server.
        Refused,     ///< The password was refused. The LoginPolicy says when it is tried again.
        Forbidden,   ///< No credentials, or too few rights.
        NotFound,
        BadReply, ///< A server answered, but not usably.
        Waiting,  ///< The keychain has not answered yet.
        Stopped,  ///< The work was called off, as when its source is edited or removed.
        Rejected, ///< A receiver will never take this body, however often it is sent.
        Damaged,  ///< A file does not hold what a history file must.
        Storage,  ///< The disk withholds a file or takes no write. The file itself may be sound.
        UnderWay, ///< The work has begun, and its result comes later.
    };

    Kind kind = Kind::Invalid;
    QString message;
    /// The workspace key at fault, such as "rules.open_after", where the reader of the file says so.
    QString setting;

    bool operator==(const Failure&) const = default;
};

template <class T>
using Result = tl::expected<T, Failure>;

inline tl::unexpected<Failure> fail(Failure failure) {
    return tl::unexpected<Failure>(std::move(failure));
}
inline tl::unexpected<Failure> fail(Failure::Kind kind, QString message) {
    return fail({.kind = kind, .message = std::move(message)});
}
inline tl::unexpected<Failure> invalid(QString message) {
    return fail(Failure::Kind::Invalid, std::move(message));
}
/// `complaint` follows the key: "must be a list".
inline tl::unexpected<Failure> invalidSetting(const QString& key, const QString& complaint) {
    return fail({.kind = Failure::Kind::Invalid, .message = key + ' ' + complaint, .setting = key});
}
inline tl::unexpected<Failure> badReply(QString message) {
    return fail(Failure::Kind::BadReply, std::move(message));
}

} // namespace hw
