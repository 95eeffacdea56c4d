#pragma once

#include <QString>

#include <tl/expected.hpp>

#include <cstdint>
#include <utility>

namespace hw {

/// Why something could not be done, in words that a person can act on. The message never holds a secret.
struct Failure {
    enum class Kind : std::uint8_t {
        Invalid,     ///< A setting or a file is wrong.
        Unreachable, ///< No complete answer came.
        Refused,     ///< The password was refused. The LoginPolicy says when it is tried again.
        Forbidden,   ///< No credentials, or too few rights.
        NotFound,
        BadReply, ///< An answer came, but not a usable one.
        Waiting,  ///< The keychain has not answered yet.
        Stopped,  ///< The source is being edited or removed.
    };

    Kind kind = Kind::Invalid;
    QString message;

    bool operator==(const Failure&) const = default;
};

template <class T>
using Result = tl::expected<T, Failure>;

inline tl::unexpected<Failure> fail(Failure failure) {
    return tl::unexpected<Failure>(std::move(failure));
}
inline tl::unexpected<Failure> fail(Failure::Kind kind, QString message) {
    return fail({kind, std::move(message)});
}
inline tl::unexpected<Failure> invalid(QString message) {
    return fail(Failure::Kind::Invalid, std::move(message));
}
inline tl::unexpected<Failure> badReply(QString message) {
    return fail(Failure::Kind::BadReply, std::move(message));
}

} // namespace hw
