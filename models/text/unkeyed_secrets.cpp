#include "models/text/unkeyed_secrets.h"

#include <QRegularExpression>

#include <algorithm>

namespace hw {
namespace {

/// The length of the login at the front of what follows "://". A password may hold a bare '@' or '/'.
qsizetype loginLength(QStringView rest) {
    const qsizetype colon = rest.indexOf(':');
    const qsizetype slash = rest.indexOf('/');
    const qsizetype lastAt = rest.lastIndexOf('@');
    if (lastAt < 0)
        return 0;
    const qsizetype withinAuthority =
        std::max<qsizetype>(0, rest.left(slash < 0 ? rest.size() : slash).lastIndexOf('@'));
    if (colon < 0 || (slash >= 0 && slash < colon) || rest.first(colon).contains('@'))
        return withinAuthority;
    // In "host:1433;user=me@corp" the colon begins a port.
    qsizetype afterPort = colon + 1;
    while (afterPort < lastAt && rest[afterPort].isDigit())
        ++afterPort;
    const bool hasSettings =
        QStringView(u"?;,").contains(rest[afterPort]) && rest.sliced(afterPort, lastAt - afterPort).contains('=');
    return afterPort > colon + 1 && (rest[afterPort] == '/' || hasSettings) ? 0 : lastAt;
}

void findLogins(QStringView text, QList<MaskedSpan>& found) {
    for (qsizetype scheme = text.indexOf(u"://"); scheme >= 0;) {
        const qsizetype begin = scheme + 3;
        scheme = text.indexOf(u"://", begin);
        qsizetype end = begin;
        while (end < (scheme < 0 ? text.size() : scheme) && !text[end].isSpace() && text[end] != '"')
            ++end;
        if (const qsizetype length = loginLength(text.sliced(begin, end - begin)); length > 0)
            found << MaskedSpan{begin, begin + length, MaskedSpan::Holds::Login};
    }
}

void findCaptures(const QRegularExpression& pattern, const QString& text, QList<MaskedSpan>& found) {
    for (auto matches = pattern.globalMatch(text); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const int group = match.lastCapturedIndex();
        found << MaskedSpan{match.capturedStart(group), match.capturedEnd(group)};
    }
}

/// Forms that no key marks. In each the one group that captures is the secret. Every repeat either is bounded or
/// ends the match, so that no stretch of text is read more than a fixed number of times.
void findMarkedValues(QStringView text, QList<MaskedSpan>& found) {
    static const QRegularExpression marked(QStringList{
        R"(\b(?i:Basic|Bearer) {1,8}(?=[a-z]{0,64}[A-Z0-9=])([\w.~+/=-]{6,}+))",
        R"(jdbc:oracle:\w{1,8}:[^\s/@:]{1,128}/("[^"]{1,256}"|\S{1,256})@)",
        R"(\b[\w.-]{1,64}+:(\S{1,256})@(?:tcp|unix)\()",
        R"((?i:\bidentified (?:by|with \S{1,64} (?:by|as))) ('[^']{1,256}'|"[^"]{1,256}"|[^\s;]++))",
        R"((?i:\bset password for) \S{1,128} ?= ?(?i:password\()?('[^']{1,256}'))",
        // A pair as Scala prints it, but not two columns.
        R"(\([\w.]{1,128}[pP]assword,(?![a-z_.]{1,64}[,)])([^\s)]{1,256})\))",
        R"(\s(?:-u|--user) ['"]?[^\s:]{1,128}:([^\s'"]++))",
        // A JDBC address ends a value only at a semicolon.
        R"(;(?i:password|pwd)=([^;\n{"' ]{1,64} [^;\n"'=]{1,64});)",
        R"~((?:Signature=|\bresponse=\\?")([0-9a-f]{16,}+))~",
        // A setting that is written as a name and a value, in JSON or XML.
        R"~((?i:password|secret|token)\\?"[,\s]{1,8}(?:\\?")?value(?:\\?")?\s?[:=]\s?\\?"([^"]{0,255}[^"\\]))~",
        // Quotes and signs that HTML, JSON, a URL or a properties file has escaped.
        R"((?i:password|secret)(?:&quot;|\\u0022)\s?:\s?(?:&quot;|\\u0022)(.{1,256}?)(?:&quot;|\\u0022))",
        R"((?i:password|pwd|secret)(?:%3[Dd]|\\=|\\u003[Dd])((?:(?!%26|%3[Bb])[^\s&;"']){1,256}))",
        R"(:\\/\\/[^\s:@"]{1,128}:([^\s"]{1,256})@)",
        // Kafka quotes the piece of a JAAS line that it cannot parse, and any setting that it refuses.
        R"(Value not specified for key '(.{1,256}?)' in JAAS)",
        R"(Invalid value (.{1,256}?) for configuration [\w.-]{0,128}(?:password|secret|token|user\.info)\b)",
        R"(-----BEGIN [A-Z ]{0,32}PRIVATE KEY-----([\w\s+/=\\]++))",
        R"(\b(eyJ[\w-]{8}[\w.-]{16,}+))",
        R"(hooks\.slack\.com/(?:services|workflows|triggers)/([\w/-]++))",
    }
                                               .join('|'));
    // A broker's JAAS line gives each user's password under the user's name.
    static const QRegularExpression jaasUser(R"~(\buser_[\w-]{1,64}=\\*+"([^"]{0,255}[^"\\]))~");
    // The matcher refuses a text that has half of a surrogate pair, as one that was cut short may.
    QString whole = text.toString();
    if (!whole.isValidUtf16())
        std::ranges::replace_if(whole, [](QChar each) { return each.isSurrogate(); }, QChar('?'));
    findCaptures(marked, whole, found);
    if (whole.contains(u"LoginModule"))
        findCaptures(jaasUser, whole, found);
}

} // namespace

void findUnkeyedSecrets(QStringView text, QList<MaskedSpan>& found) {
    findLogins(text, found);
    findMarkedValues(text, found);
}

} // namespace hw
