#include "models/text/secret_forms.h"

#include <QRegularExpression>

#include <algorithm>
#include <initializer_list>
#include <optional>

namespace hw {
namespace {

using Holds = MaskedSpan::Holds;

/// No look-ahead or look-back passes this, which keeps the scan linear.
constexpr qsizetype furthestLook = 64;

bool isOneOf(QChar each, QStringView set) {
    return std::ranges::find(set, each) != set.end();
}

bool isKeyCharacter(QChar each) {
    return each.isLetterOrNumber() || isOneOf(each, u"_.-");
}

bool isBlankCharacter(QChar each) {
    return each == ' ' || each == '\t';
}

bool endsWithAny(QStringView text, std::initializer_list<QStringView> endings) {
    return std::ranges::any_of(endings, [text](QStringView ending) { return text.endsWith(ending); });
}

bool namesAPassword(QStringView key, QStringView plain) {
    if (endsWithAny(plain, {u"password", u"passwd", u"pwd", u"passphrase", u"passcode", u"userinfo"}))
        return true;
    // "db.pass" and "dbPass", but not "bypass".
    return key.size() > 4 && plain.endsWith(u"pass") &&
           (!key[key.size() - 5].isLetter() || (key.endsWith(u"Pass") && key[key.size() - 5].isLower()));
}

/// Reads one text from left to right, for values that follow a key.
class KeyedValueScanner {
public:
    explicit KeyedValueScanner(QStringView text) : m_text(text) {}

    void scan(QList<MaskedSpan>& found) const {
        for (qsizetype next = 0; next < m_text.size();) {
            const qsizetype keyEnd = skip(next, isKeyCharacter, m_text.size());
            const auto value = keyEnd > next ? valueOf(next, keyEnd) : std::nullopt;
            if (value && value->end > value->begin) {
                found << *value;
                next = value->end;
            } else {
                next = std::max(keyEnd, next + 1);
            }
        }
    }

private:
    QChar at(qsizetype index) const { return index >= 0 && index < m_text.size() ? m_text[index] : QChar(); }
    bool has(qsizetype index, QStringView part) const { return m_text.mid(index).startsWith(part); }

    qsizetype skip(qsizetype from, auto passes, qsizetype most = furthestLook) const {
        qsizetype end = from;
        while (end < m_text.size() && end - from < most && passes(m_text[end]))
            ++end;
        return end;
    }

    /// Text that is quoted again has backslashes before its quotes: one, three, seven or fifteen.
    qsizetype skipEscapes(qsizetype from) const {
        constexpr qsizetype mostEscapes = 15;
        return skip(from, [](QChar each) { return each == '\\'; }, mostEscapes);
    }

    bool opensQuote(qsizetype index) const { return isOneOf(at(skipEscapes(index)), u"\"'"); }

    /// Where the quote is in `"x"`, Erlang's `<<"x">>` or SQL's `e'x'`.
    std::optional<qsizetype> quoteOf(qsizetype value) const {
        if (has(value, u"<<") && opensQuote(value + 2))
            return value + 2;
        if (has(value, u"e'") || has(value, u"E'"))
            return value + 1;
        return opensQuote(value) ? std::optional(value) : std::nullopt;
    }

    qsizetype endOfLine(qsizetype from) const {
        return skip(from, [](QChar each) { return each != '\n' && each != '\r'; }, m_text.size());
    }

    /// A quote that never closes was cut short, and so hides the rest of the text.
    qsizetype endOfQuoted(qsizetype opening) const {
        const qsizetype depth = skipEscapes(opening) - opening;
        const QChar quote = at(opening + depth);
        qsizetype backslashes = 0;
        for (qsizetype index = opening + depth + 1; index < m_text.size(); ++index) {
            const bool closes = m_text[index] == quote && backslashes % (2 * (depth + 1)) == depth;
            backslashes = m_text[index] == '\\' ? backslashes + 1 : 0;
            if (!closes)
                continue;
            // SQL doubles a quote inside a string, and people forget to escape one.
            if (quote == '\'' && at(index + 1) == quote)
                ++index;
            else if (!at(index + 1).isLetterOrNumber())
                return has(index + 1, u">>") ? index + 3 : index + 1;
        }
        return m_text.size();
    }

    /// ODBC's `{a;b}`, in which a brace is doubled.
    qsizetype endOfBraced(qsizetype opening) const {
        for (qsizetype index = opening + 1; index < m_text.size(); ++index) {
            if (has(index, u"}}"))
                ++index;
            else if (m_text[index] == '}')
                return index + 1;
        }
        return m_text.size();
    }

    /// A JSON object or list, or an Erlang tuple, list or binary.
    qsizetype endOfNested(qsizetype opening) const {
        qsizetype depth = 0;
        for (qsizetype index = opening; index < m_text.size();) {
            if (at(skipEscapes(index)) == '"') {
                index = endOfQuoted(index);
                continue;
            }
            depth += isOneOf(m_text[index], u"{[") ? 1 : 0;
            depth -= isOneOf(m_text[index], u"}]") ? 1 : 0;
            ++index;
            if (depth == 0)
                return index;
        }
        return m_text.size();
    }

    bool beginsSetting(qsizetype index) const {
        const qsizetype keyEnd = skip(index, isKeyCharacter);
        return keyEnd > index && at(keyEnd) == '=';
    }

    /// Punctuation ends a bare value only where the value cannot be going on, since passwords hold punctuation.
    qsizetype endOfBare(qsizetype from) const {
        // Text may be masked twice.
        if (has(from, u"***") && isOneOf(at(from + 3), u")]}\\"))
            return from + 3;
        for (qsizetype index = from; index < m_text.size(); ++index) {
            const QChar each = m_text[index];
            const QChar next = at(index + 1);
            const bool last = next.isNull() || next.isSpace();
            if (each.isSpace() ||
                (isOneOf(each, u";,&") && (last || opensQuote(index + 1) || beginsSetting(index + 1))))
                return index;
            if (index > from && isOneOf(each, u"\"'") && (last || isOneOf(next, u",;)]}>")))
                return index;
        }
        return m_text.size();
    }

    qsizetype endOfValue(qsizetype value, bool afterEquals) const {
        if (const auto quote = quoteOf(value))
            return endOfQuoted(*quote);
        if (has(value, u"<<"))
            return skip(
                value, [](QChar each) { return each.isDigit() || isOneOf(each, u"<>, \n"); }, m_text.size());
        if (!isOneOf(at(value), u"{["))
            return endOfBare(value);
        const qsizetype end = afterEquals && at(value) == '{' ? endOfBraced(value) : endOfNested(value);
        // A bare password may begin with a bracket.
        return at(end).isLetterOrNumber() ? endOfBare(end) : end;
    }

    /// "Basic dXNlcg==", or cookies that are joined by "; ".
    qsizetype endOfHeader(QStringView plain, qsizetype value, qsizetype end) const {
        if (endsWithAny(plain, {u"authorization", u"authheader"}) && at(end) == ' ' &&
            skip(value, [](QChar each) { return each.isLetterOrNumber() || each == '-'; }) == end &&
            at(value).isUpper())
            return endOfBare(end + 1);
        while (plain.endsWith(u"cookie") && at(end) == ';' && beginsSetting(skip(end + 1, isBlankCharacter)))
            end = endOfBare(skip(end + 1, isBlankCharacter));
        return end;
    }

    /// In a listing with a setting on each line, a password may hold spaces.
    bool beginsLine(qsizetype keyBegin) const {
        qsizetype before = keyBegin - 1;
        while (keyBegin - before < furthestLook && isBlankCharacter(at(before)))
            --before;
        return at(before) == '\n';
    }

    /// `{key,` or `{<<"key">>,`, as opposed to one of a list of column names.
    bool opensTuple(qsizetype keyBegin) const {
        qsizetype before = keyBegin - 1;
        while (keyBegin - before < furthestLook && isOneOf(at(before), u"\"'\\< "))
            --before;
        return at(before) == '{';
    }

    /// Whether a colon and a bare word are prose, as in "Unexpected token: null" or "vault-secret:8200".
    bool isProse(QStringView key, QStringView plain, qsizetype value) const {
        const QStringView word = m_text.sliced(value, skip(value, isKeyCharacter) - value);
        if (namesAPassword(key, plain))
            return (word == u"YES" || word == u"NO") && at(value + word.size()) == ')';
        constexpr qsizetype longestWord = 12;
        const QChar next = at(value + word.size());
        const bool ends = next.isNull() || next.isSpace() || isOneOf(next, u",;)/");
        const bool port = word.size() <= 5 && std::ranges::all_of(word, [](QChar each) { return each.isDigit(); });
        const bool ordinaryNoun = plain == u"token" || plain == u"credentials" || plain == u"authorization";
        const bool plainWord = ordinaryNoun && word.size() <= longestWord &&
                               std::ranges::all_of(word, [](QChar each) { return each.isLower(); });
        return !word.isEmpty() && ends && (port || plainWord);
    }

    std::optional<MaskedSpan> queryValue(QStringView key, qsizetype value) const {
        const QString plain = plainKey(key);
        if (namesASecret(key) || plain == "sig" || plain.endsWith("signature"))
            return MaskedSpan{value, endOfValue(value, true)};
        if (endsWithAny(plain, {u"topic", u"topicname", u"topicprefix", u"database", u"databasename", u"dbname",
                                u"schema", u"table", u"host", u"sslmode"}))
            return std::nullopt;
        qsizetype end = value;
        while (has(end, u"''") || (end < m_text.size() && !at(end).isSpace() && !isOneOf(at(end), u"&'\"")))
            end += has(end, u"''") ? 2 : 1;
        return MaskedSpan{value, end, Holds::Anything};
    }

    /// With no sign between key and value: `--password x`, SQL's `PASSWORD 'x'` and XML's `<password>x`.
    std::optional<MaskedSpan> adjoiningValue(qsizetype keyBegin, qsizetype keyEnd) const {
        const QStringView key = m_text.sliced(keyBegin, keyEnd - keyBegin);
        if (at(keyBegin - 1) == '<' && at(keyEnd) == '>')
            return MaskedSpan{
                keyEnd + 1,
                skip(keyEnd + 1, [](QChar each) { return each != '<' && each != '\n'; }, m_text.size())};
        const qsizetype value = skip(keyEnd, isBlankCharacter);
        const bool flag = key.startsWith(u"--") && at(value) != '-';
        const bool statement = key.compare(u"password", Qt::CaseInsensitive) == 0 && quoteOf(value);
        if (value > keyEnd && (flag || statement))
            return MaskedSpan{value, endOfValue(value, false)};
        return std::nullopt;
    }

    std::optional<MaskedSpan> valueOf(qsizetype keyBegin, qsizetype keyEnd) const {
        const QStringView key = m_text.sliced(keyBegin, keyEnd - keyBegin);
        if (isOneOf(at(keyBegin - 1), u"?&") && at(keyEnd) == '=')
            return queryValue(key, keyEnd + 1);
        if (!namesASecret(key))
            return std::nullopt;

        qsizetype sign = opensQuote(keyEnd) ? skipEscapes(keyEnd) + 1 : keyEnd;
        const bool quotedKey = sign > keyEnd;
        if (quotedKey && has(sign, u">>"))
            sign += 2;
        sign = skip(sign, isBlankCharacter);
        const auto isSpace = [](QChar each) { return each.isSpace(); };
        if (at(sign) == ',') {
            const qsizetype value = skip(sign + 1, isSpace, m_text.size());
            if (opensTuple(keyBegin) && (quoteOf(value) || isOneOf(at(value), u"{[<")))
                return MaskedSpan{value, endOfValue(value, false)};
            return std::nullopt;
        }
        const bool arrow = has(sign, u"=>") || has(sign, u":=") || has(sign, u"->");
        if (!arrow && !isOneOf(at(sign), u"=:"))
            return adjoiningValue(keyBegin, keyEnd);

        const qsizetype afterSign = sign + (arrow ? 2 : 1);
        qsizetype value = skip(afterSign, isSpace, m_text.size());
        // A pretty-printer may put a quoted value on the next line. Anything else there is another setting.
        if (!quoteOf(value))
            value = skip(afterSign, isBlankCharacter, m_text.size());
        const bool equals = !arrow && at(sign) == '=';
        const bool bare = !quoteOf(value) && !isOneOf(at(value), u"{[<");
        if (!bare)
            return MaskedSpan{value, endOfValue(value, equals)};

        const QString plain = plainKey(key);
        // A quoted name before a colon is JSON only if a number follows: "table 'user_token': not found" is prose.
        if (!arrow && !equals && quotedKey && !at(value).isDigit() && !namesAPassword(key, plain))
            return std::nullopt;
        if (!arrow && !equals && isProse(key, plain, value))
            return std::nullopt;
        if (equals && sign == keyEnd && value > afterSign && beginsSetting(value))
            return std::nullopt;
        if (!quotedKey && value > afterSign && beginsLine(keyBegin))
            return MaskedSpan{value, endOfLine(value)};
        return MaskedSpan{value, endOfHeader(plain, value, endOfBare(value))};
    }

    QStringView m_text;
};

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
        isOneOf(rest[afterPort], u"?;,") && rest.sliced(afterPort, lastAt - afterPort).contains('=');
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
            found << MaskedSpan{begin, begin + length, Holds::Login};
    }
}

/// Forms that no key marks. In each the one group that captures is the secret. Every repeat either is bounded or
/// ends the match, so that no stretch of text is read more than a fixed number of times.
void findMarkedValues(QStringView text, QList<MaskedSpan>& found) {
    static const QRegularExpression marked(QStringList{
        R"(\b(?i:Basic|Bearer) {1,8}(?=[a-z]{0,64}[A-Z0-9=])([\w.~+/=-]{6,}+))",
        R"(jdbc:oracle:\w{1,8}:[^\s/@:]{1,128}/("[^"]{1,256}"|\S{1,256})@)",
        R"(\b[\w.-]{1,64}+:(\S{1,256})@(?:tcp|unix)\()",
        R"((?i:\bidentified by) ('[^']{1,256}'|"[^"]{1,256}"|[^\s;]++))",
        R"(\s(?:-u|--user) ['"]?[^\s:]{1,128}:([^\s'"]++))",
        // A JDBC address ends a value only at a semicolon.
        R"(;(?i:password|pwd)=([^;\n{"' ]{1,64} [^;\n"'=]{1,64});)",
        R"~((?:Signature=|\bresponse=\\?")([0-9a-f]{16,}+))~",
        // A setting that is written as a name and a value, in JSON or XML.
        R"~((?i:password|secret|token)\\?"[,\s]{1,8}(?:\\?")?value(?:\\?")?\s?[:=]\s?\\?"([^"]{0,255}[^"\\]))~",
        // Quotes and signs that HTML, JSON, a URL or a properties file has escaped.
        R"((?i:password|secret)(?:&quot;|\\u0022)\s?:\s?(?:&quot;|\\u0022)(.{1,256}?)(?:&quot;|\\u0022))",
        R"((?i:password|pwd|secret)(?:%3[Dd]|\\=)((?:(?!%26|%3[Bb])[^\s&;"']){1,256}))",
        // Kafka quotes the piece of a JAAS line that it cannot parse, and any setting that it refuses.
        R"(Value not specified for key '(.{1,256}?)' in JAAS)",
        R"(Invalid value (.{1,256}?) for configuration [\w.-]{0,128}(?:password|secret|token|user\.info)\b)",
        R"(-----BEGIN [A-Z ]{0,32}PRIVATE KEY-----([\w\s+/=\\]++))",
        R"(\b(eyJ[\w-]{8}[\w.-]{16,}+))",
        R"(hooks\.slack\.com/(?:services|workflows|triggers)/([\w/-]++))",
    }
                                               .join('|'));
    // The matcher refuses a text that has half of a surrogate pair, as one that was cut short may.
    QString whole = text.toString();
    if (!whole.isValidUtf16())
        std::ranges::replace_if(whole, [](QChar each) { return each.isSurrogate(); }, QChar('?'));
    for (auto matches = marked.globalMatch(whole); matches.hasNext();) {
        const QRegularExpressionMatch match = matches.next();
        const int group = match.lastCapturedIndex();
        found << MaskedSpan{match.capturedStart(group), match.capturedEnd(group)};
    }
}

} // namespace

QString plainKey(QStringView key) {
    constexpr qsizetype longestEnding = 32;
    QString plain;
    plain.reserve(longestEnding);
    for (const QChar each : key.right(longestEnding)) {
        if (each.isLetter())
            plain += each.toLower();
    }
    return plain;
}

bool namesASecret(QStringView key) {
    // Most words are ruled out by their last letter.
    if (key.size() < 3 || !(key.back().isDigit() || isOneOf(key.back().toLower(), u"dehlnorsty")))
        return false;
    const QString plain = plainKey(key);
    if (plain.endsWith(u"key")) {
        return endsWithAny(QStringView(plain).chopped(3),
                           {u"client", u"access", u"account", u"api", u"private", u"secret", u"shared", u"sas",
                            u"keystore", u"encryption", u"signing", u"license", u"subscription", u"auth"});
    }
    return namesAPassword(key, plain) ||
           endsWithAny(plain, {u"secret", u"token", u"credential", u"credentials", u"authheader", u"extraheaders",
                               u"authorization", u"cookie", u"authsession", u"basicauth", u"creds",
                               u"accesssignature", u"cockroachapisession"});
}

QList<MaskedSpan> secretsByForm(QStringView text) {
    QList<MaskedSpan> found;
    KeyedValueScanner(text).scan(found);
    findLogins(text, found);
    findMarkedValues(text, found);
    return found;
}

} // namespace hw
