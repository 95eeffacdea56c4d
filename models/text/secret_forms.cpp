#include "models/text/secret_forms.h"

#include "models/text/unkeyed_secrets.h"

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

/// "public.orders", "db:5432" or "shop-2", with any punctuation after it.
bool isWrittenAsAName(QStringView word) {
    static const QRegularExpression name(R"(^['"]?(?:[\w-]++[.:/(]++\w|[a-z\d]++[-_][a-z\d_-]++\W*+$))");
    return word.toString().contains(name);
}

/// "is", "Missing" or "42", with any punctuation after it.
bool isWrittenAsProse(QStringView word) {
    static const QRegularExpression prose(R"(^(?:[(<].*|(?:\p{L}[\p{Ll}']*+|\d{1,5}+)?[^\p{L}\d]*+)$)");
    return word.toString().contains(prose);
}

/// Kafka lists topics with their errors, and a topic may be named like a secret.
bool isKafkasErrorOnATopic(QStringView word) {
    return endsWithAny(word, {u"UNKNOWN_TOPIC_OR_PARTITION", u"LEADER_NOT_AVAILABLE", u"TOPIC_AUTHORIZATION_FAILED",
                              u"INVALID_TOPIC_EXCEPTION", u"INVALID_REPLICATION_FACTOR"});
}

/// "/etc/kafka/creds.properties"
bool isWrittenAsAFile(QStringView word) {
    static const QRegularExpression file(R"(^(?:/[\w-]++){2,}+\.[a-z]{2,10}\W?$)");
    return word.toString().contains(file);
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

    bool endsLine(qsizetype index) const { return index == m_text.size() || isOneOf(at(index), u"\r\n"); }

    /// Where a bare password ends that may go on after the space at `firstEnd`. It does go on if only a few words,
    /// and no name among them, stand before the next setting or the end of its list or line.
    qsizetype endOfPassphrase(qsizetype keyBegin, qsizetype firstEnd) const {
        if (at(firstEnd) != ' ' || isOneOf(at(firstEnd - 1), u")]}.:"))
            return firstEnd;
        const qsizetype end = skip(firstEnd, [](QChar each) { return !isOneOf(each, u",;&=\"()[]{}\r\n"); });
        const qsizetype nextKey = skip(end + 1, isBlankCharacter);
        const bool settingFollows =
            isOneOf(at(end), u",;&") && (beginsSetting(nextKey) || has(skip(nextKey, isKeyCharacter), u": "));
        const bool listEnds =
            isOneOf(at(end), u")]}") && (isOneOf(at(keyBegin - 1), u"([{,") || at(keyBegin - 2) == ',');
        const bool lineEnds = beginsLine(keyBegin) && endsLine(end);
        if (!settingFollows && !listEnds && !lineEnds)
            return firstEnd;
        for (const QStringView word : m_text.sliced(firstEnd, end - firstEnd).split(' ')) {
            if (isWrittenAsAName(word) || word == u"host" || word == u"topic" || word == u"table")
                return firstEnd;
        }
        return end;
    }

    /// A properties file may have only a space after the key, but so has "database.password is required".
    std::optional<MaskedSpan> propertyValue(qsizetype keyBegin, qsizetype value) const {
        if (quoteOf(value))
            return MaskedSpan{value, endOfValue(value, false)};
        const qsizetype wordEnd = skip(value, [](QChar each) { return !each.isSpace(); });
        const QStringView word = m_text.sliced(value, wordEnd - value);
        if (beginsLine(keyBegin) && endsLine(wordEnd))
            return MaskedSpan{value, wordEnd};
        if (isWrittenAsProse(word) || isWrittenAsAName(word))
            return std::nullopt;
        return MaskedSpan{value, beginsLine(keyBegin) ? endOfLine(value) : endOfBare(value)};
    }

    /// A parser's "Unexpected token: x" is about no credential, unless what it met is as long as one.
    bool isParsersToken(qsizetype keyBegin, qsizetype keyEnd) const {
        constexpr qsizetype shortestCredential = 20;
        if (!m_text.first(keyEnd).endsWith(u"expected token", Qt::CaseInsensitive) || at(keyBegin - 1) != ' ')
            return false;
        const qsizetype value = skip(keyEnd, [](QChar each) { return isOneOf(each, u": \"'"); });
        const qsizetype end = skip(value, [](QChar each) { return !each.isSpace() && each != '.'; });
        return at(keyEnd) == ':' && end - value < shortestCredential;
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
        if (ordinaryNoun && at(value) == '/')
            return isWrittenAsAFile(
                m_text.sliced(value, skip(value, [](QChar each) { return !each.isSpace(); }) - value));
        return !word.isEmpty() && ends && (port || plainWord);
    }

    std::optional<MaskedSpan> queryValue(QStringView key, qsizetype value) const {
        const QString plain = plainKey(key);
        if (namesAPassword(key, plain) && !quoteOf(value))
            return MaskedSpan{value, endOfPassphrase(value - key.size() - 1, endOfValue(value, true))};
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

    /// With no sign between key and value: `--password x`, `PASSWORD 'x'`, `<password>x` and `db.password x`.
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
        const QString plain = plainKey(key);
        if (value > keyEnd && key.contains('.') && (namesAPassword(key, plain) || plain.endsWith(u"secret")))
            return propertyValue(keyBegin, value);
        return std::nullopt;
    }

    std::optional<MaskedSpan> valueOf(qsizetype keyBegin, qsizetype keyEnd) const {
        const QStringView key = m_text.sliced(keyBegin, keyEnd - keyBegin);
        if (isOneOf(at(keyBegin - 1), u"?&") && at(keyEnd) == '=')
            return queryValue(key, keyEnd + 1);
        if (!namesASecret(key) || isParsersToken(keyBegin, keyEnd))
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

        if (isKafkasErrorOnATopic(m_text.sliced(value, skip(value, isKeyCharacter) - value)))
            return std::nullopt;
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
        if (namesAPassword(key, plain))
            return MaskedSpan{value, endOfPassphrase(keyBegin, endOfBare(value))};
        return MaskedSpan{value, endOfHeader(plain, value, endOfBare(value))};
    }

    QStringView m_text;
};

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
    findUnkeyedSecrets(text, found);
    return found;
}

} // namespace hw
