#pragma once

#include <QJsonObject>
#include <QUrl>

#include <optional>

/// What passes between a System and the dialog that sets a source up from one address.
namespace hw {

/// An address as it was pasted, and what may be needed to reach it.
struct Lookup {
    QString address;
    QString username;
    QString password;
    QString caFile;
    QString proxy;
};

/// How a Kafka listener wants to be spoken to.
struct KafkaListener {
    QString bootstrap;
    bool usesTls = false;
    /// Its SASL mechanisms. Empty if it takes no login.
    QStringList mechanisms;
};

/// What was seen at an address: an HTTP server's front page, a Kafka listener, or only a postgres:// URL.
struct Glimpse {
    QUrl url;
    int status = 0;
    QString software;
    QByteArray page;
    std::optional<KafkaListener> kafka;
};

/// The source that would watch what was seen.
struct Recognition {
    /// "CouchDB 3.3.1"
    QString what;
    /// Empty if the server says nothing before a login.
    QJsonObject keys;
    bool needsLogin = false;
    /// The object among the keys that takes the login, if they do not take it themselves.
    QString loginBlock;
};

/// Something that a source's server mentions, which has not been contacted.
struct Offer {
    QString label;
    /// The user may correct it, or has to give it if the server does not say.
    QString address;
    QString hint;
    /// If set, the address is no new source, but goes into this field of the source that mentions it.
    QString ownKey;
    /// If set, that source also gets the new one's login block, with these keys added.
    QJsonObject sharedKeys;
};

} // namespace hw
