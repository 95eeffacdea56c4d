#include "tests/support/certificate.h"

#include "models/clients/http/connection.h"

#include <QFileInfo>

#include <openssl/pem.h>
#include <openssl/rsa.h>
#include <openssl/x509v3.h>

#include <memory>

namespace hw::test {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void mustSucceed(int result) {
    if (result <= 0)
        qFatal("OpenSSL cannot make a certificate");
}

void addExtension(X509* certificate, int kind, const QString& value) {
    const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, nullptr, kind, qPrintable(value)),
                                          X509_EXTENSION_free);
    mustSucceed(X509_add_ext(certificate, extension.get(), -1));
}

Owned<BIO> fileToWrite(const QString& path) {
    return {BIO_new_file(qUtf8Printable(path), "wb"), BIO_vfree};
}

} // namespace

QSslConfiguration writeCertificate(const QString& stem, const QString& subject, const QString& year) {
    const Owned<EVP_PKEY> key(EVP_RSA_gen(2048), EVP_PKEY_free);
    const Owned<X509> owner(X509_new(), X509_free);
    X509* certificate = owner.get();
    const QByteArray commonName = QFileInfo(stem).fileName().toUtf8();
    const Owned<X509_NAME> name(X509_NAME_new(), X509_NAME_free);
    mustSucceed(X509_NAME_add_entry_by_txt(name.get(), "CN", MBSTRING_UTF8,
                                           reinterpret_cast<const uchar*>(commonName.constData()), -1, -1, 0));
    mustSucceed(X509_set_subject_name(certificate, name.get()));
    mustSucceed(X509_set_issuer_name(certificate, name.get()));
    mustSucceed(X509_set_version(certificate, X509_VERSION_3));
    mustSucceed(ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1));
    mustSucceed(ASN1_TIME_set_string_X509(X509_getm_notBefore(certificate), "20200101000000Z"));
    mustSucceed(ASN1_TIME_set_string_X509(X509_getm_notAfter(certificate), qPrintable(year + "0101000000Z")));
    mustSucceed(X509_set_pubkey(certificate, key.get()));
    addExtension(certificate, NID_basic_constraints, "CA:TRUE");
    addExtension(certificate, NID_subject_alt_name, subject);
    mustSucceed(X509_sign(certificate, key.get(), EVP_sha256()));

    mustSucceed(PEM_write_bio_X509(fileToWrite(stem + ".crt").get(), certificate));
    mustSucceed(PEM_write_bio_PrivateKey(fileToWrite(stem + ".key").get(), key.get(), nullptr, nullptr, 0, nullptr,
                                         nullptr));
    QSslConfiguration tls = loadTls({}, stem + ".crt", stem + ".key").value();
    tls.setPeerVerifyMode(QSslSocket::VerifyNone);
    return tls;
}

} // namespace hw::test
