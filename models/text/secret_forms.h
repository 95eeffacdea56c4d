#pragma once

#include <QList>
#include <QStringView>

/// The ways in which URLs, JDBC, ODBC, Java properties, JAAS, SQL, HTTP headers, Erlang terms and JSON write a
/// secret.
namespace hw {

/// A stretch of text to mask.
struct MaskedSpan {
    enum class Holds : std::uint8_t {
        Secret,   ///< With any quotes or brackets around it.
        Login,    ///< "user:password", or only one of them.
        Anything, ///< It is masked because it could be a secret, as any value in a query could.
    };

    qsizetype begin = 0;
    qsizetype end = 0;
    Holds holds = Holds::Secret;
};

/// They come in no order and may overlap. The time that this takes is linear in the text's length.
QList<MaskedSpan> secretsByForm(QStringView text);

/// Whether a setting or header of this name holds a secret: "database.password", "Pwd", "X-Api-Key".
bool namesASecret(QStringView key);

/// The end of `key` in lower case and without punctuation, so that "api_key", "API-Key" and "apiKey" are equal.
QString plainKey(QStringView key);

} // namespace hw
