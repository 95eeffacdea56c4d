#pragma once

#include <QSslConfiguration>

namespace hw::test {

/// Writes a self-signed certificate to STEM.crt and its key to STEM.key, and returns a server's settings with them.
/// `subject` is like "IP:127.0.0.1" or "DNS:other.example". It is valid from 2020 until `year` begins.
QSslConfiguration writeCertificate(const QString& stem, const QString& subject, const QString& year = "2099");

} // namespace hw::test
