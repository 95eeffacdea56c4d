#include "models/clients/http/connection.h"

#include "models/core/key_file.h"

#include <QSslKey>

namespace hw {
namespace {

Result<QByteArray> readKeyMaterial(const QString& path) {
    const auto bytes = readKeyFile(path);
    return bytes ? bytes : fail(bytes.error().kind, QString("cannot read %1: %2").arg(path, bytes.error().message));
}

Result<QList<QSslCertificate>> readCertificates(const QString& path) {
    const auto bytes = readKeyMaterial(path);
    if (!bytes)
        return fail(bytes.error());
    auto certificates = QSslCertificate::fromData(*bytes, bytes->contains("-----BEGIN") ? QSsl::Pem : QSsl::Der);
    if (certificates.isEmpty())
        return invalid(QString("there is no certificate in %1").arg(path));
    return certificates;
}

Result<QSslKey> readPrivateKey(const QString& path) {
    const auto bytes = readKeyMaterial(path);
    if (!bytes)
        return fail(bytes.error());
    if (bytes->contains("ENCRYPTED"))
        return invalid(QString("the key in %1 has a passphrase; give a copy without one").arg(path));
    for (const auto algorithm : {QSsl::Rsa, QSsl::Ec}) {
        if (QSslKey key(*bytes, algorithm); !key.isNull())
            return key;
    }
    return invalid(QString("there is no RSA or EC private key in PEM form in %1").arg(path));
}

} // namespace

Result<QSslConfiguration> loadTls(const QString& caFile, const QString& certFile, const QString& keyFile) {
    QSslConfiguration tls = QSslConfiguration::defaultConfiguration();
    if (!caFile.isEmpty()) {
        const auto authorities = readCertificates(caFile);
        if (!authorities)
            return fail(authorities.error());
        tls.setCaCertificates(QSslConfiguration::systemCaCertificates() + *authorities);
    }
    if (certFile.isEmpty() && !keyFile.isEmpty())
        return invalid("key_file needs a cert_file");
    if (!certFile.isEmpty()) {
        const auto chain = readCertificates(certFile);
        const auto key = readPrivateKey(keyFile.isEmpty() ? certFile : keyFile);
        if (!chain || !key)
            return fail(chain ? key.error() : chain.error());
        tls.setLocalCertificateChain(*chain);
        tls.setPrivateKey(*key);
    }
    return tls;
}

} // namespace hw
