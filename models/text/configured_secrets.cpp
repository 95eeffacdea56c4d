#include "models/text/configured_secrets.h"

#include "models/text/known_secrets.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>
#include <QUrl>

namespace hw {
namespace {

constexpr qsizetype longestSetting = 65536;
constexpr qsizetype shortestToken = 16;

QStringList wordsOf(const QString& text) {
    static const QRegularExpression between(R"([^\w-]+)");
    return text.split(between, Qt::SkipEmptyParts);
}

bool namesAThing(const QString& plain) {
    static const QRegularExpression ending("(user|name|host|topics?|prefix|list|schema|database|servers)$");
    return plain.contains(ending);
}

/// The value of `"a\"b"`, `'a''b'`, `{a}}b}` or `<<"a">>`.
QString unquoted(QString written) {
    static const QRegularExpression quoted(R"(^(?:<<|[eE])?(\\*+["'])(.*)\1(?:>>)?$)",
                                           QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression escape(R"(\\(.))");
    if (const auto match = quoted.match(written); match.hasMatch()) {
        QString value = match.captured(2);
        for (qsizetype depth = match.capturedLength(1); depth > 0; depth /= 2)
            value.replace(escape, "\\1");
        return match.captured(1).endsWith('\'') ? value.replace("''", "'") : value;
    }
    if (written.startsWith('{') && written.endsWith('}'))
        return written.mid(1).chopped(1).replace("}}", "}");
    return written;
}

} // namespace

void ConfiguredSecrets::addEncodings(const QString& secret) {
    if ((secret.startsWith("${") && secret.endsWith('}')) || secret.startsWith("***"))
        return;
    secrets << secret;
    plainSecrets << secret;
    const QByteArray bytes = secret.toUtf8();
    const QString escaped = QString(secret).replace('\\', "\\\\").replace('"', "\\\"");
    for (const QString& form :
         {QString::fromLatin1(bytes.toPercentEncoding()), QUrl::fromPercentEncoding(bytes), escaped}) {
        if (form != secret)
            secrets << form;
    }
    if (isUnmistakable(secret))
        secrets << QString::fromLatin1(bytes.toBase64(QByteArray::OmitTrailingEquals));
    // A parser that stumbles over a space or a quote repeats only a piece, and a key is repeated line by line.
    static const QRegularExpression breaks(R"([\s"';]+)");
    if (const QStringList pieces = secret.split(breaks, Qt::SkipEmptyParts); pieces.size() > 1) {
        for (const QString& piece : pieces) {
            if (isUnmistakable(piece))
                secrets << piece;
        }
    }
}

void ConfiguredSecrets::addLogin(const QString& login) {
    const qsizetype colon = login.indexOf(':');
    if (colon < 0 && login.size() >= shortestToken)
        addEncodings(login);
    if (colon < 0)
        return;
    names << login.left(colon);
    addEncodings(login.mid(colon + 1));
    if (!login.mid(colon + 1).startsWith("***"))
        secrets << QString::fromLatin1(login.toUtf8().toBase64(QByteArray::OmitTrailingEquals));
}

void ConfiguredSecrets::addSecret(const QString& value) {
    static const QRegularExpression header(R"(^(Basic|Bearer|Token|ApiKey) +(\S+)$)",
                                           QRegularExpression::CaseInsensitiveOption);
    const auto match = header.match(value);
    if (!match.hasMatch()) {
        addEncodings(value);
        return;
    }
    addEncodings(match.captured(2));
    if (match.captured(1).compare("Basic", Qt::CaseInsensitive) == 0)
        addLogin(QString::fromUtf8(QByteArray::fromBase64(match.captured(2).toLatin1())));
}

void ConfiguredSecrets::addSecretUrl(const QString& url) {
    addText(url);
    const QString path = url.trimmed().section("://", -1).section('/', 1);
    if (path.size() >= shortestToken)
        secrets << path;
    static const QRegularExpression separator("[/?&=]");
    for (const QString& part : path.split(separator)) {
        if (part.size() >= shortestToken)
            addEncodings(part);
    }
    names.removeIf([this](const QString& name) { return name.size() >= shortestToken && secrets.contains(name); });
}

void ConfiguredSecrets::addText(const QString& text) {
    QString rest = text.left(longestSetting);
    const QList<MaskedSpan> spans = secretsByForm(rest);
    for (const MaskedSpan& span : spans) {
        const QString written = text.mid(span.begin, span.end - span.begin);
        if (span.holds == MaskedSpan::Holds::Login)
            addLogin(written);
        else if (span.holds == MaskedSpan::Holds::Secret)
            addSecret(unquoted(written));
        std::fill(rest.begin() + span.begin, rest.begin() + span.end, ' ');
    }
    // Other text may be a secret under a key that does not say so, which must not pass for a name.
    if (spans.isEmpty() && !text.contains("://"))
        return;
    for (const QString& word : wordsOf(rest)) {
        if (!isUnmistakable(word))
            names << word;
    }
}

void ConfiguredSecrets::addSetting(const QString& key, const QJsonValue& value, int depth) {
    constexpr int deepest = 8;
    if (depth > deepest)
        return;
    const QJsonObject members = value.toObject();
    for (auto member = members.begin(); member != members.end(); ++member)
        addSetting(member.key(), member.value(), depth + 1);
    for (const auto& item : value.toArray())
        addSetting(key, item, depth + 1);

    const QString text = value.toString().left(longestSetting);
    if (text.isEmpty())
        return;
    const QString plain = plainKey(key);
    if (plain.endsWith("userinfo"))
        addLogin(text);
    else if (namesASecret(key) || key.endsWith(".salt") ||
             (plain.endsWith("key") && text.size() >= shortestToken && !text.contains('.') && !text.contains('_')))
        addSecret(text);
    else if (namesAThing(plain) && !text.contains("://"))
        names << text << wordsOf(text);
    // Only these can hold a key and a value, or a login.
    if (text.contains('=') || text.contains(':'))
        addText(text);
}

} // namespace hw
