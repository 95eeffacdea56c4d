#include "models/cockroach/statement.h"

#include "models/core/redaction.h"
#include "models/core/wording.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace hw::cockroach {
namespace {

struct Token {
    QString text; ///< A string's content, or else as written.
    qsizetype start = 0;
    bool isString = false;

    bool is(const char* word) const {
        return !isString && text.compare(QLatin1String(word), Qt::CaseInsensitive) == 0;
    }
};

QList<Token> tokenise(const QString& sql) {
    // A string that is never closed runs to the end, so that the rest of a cut-off secret is not taken for words.
    static const QRegularExpression token(
        R"([eE]'((?:\\.|''|[^'\\])*+)'?|'((?:''|[^'])*+)'?|(?:"(?:""|[^"])*+"|[\w$.])++|\S)",
        QRegularExpression::UseUnicodePropertiesOption | QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression escape(R"(\\(.))");
    QList<Token> tokens;
    for (auto matches = token.globalMatch(sql); matches.hasNext();) {
        const auto match = matches.next();
        const bool isString = match.lastCapturedIndex() > 0;
        const QString content =
            match.captured(1).replace(escape, "\\1").append(match.captured(2)).replace("''", "'");
        tokens << Token{isString ? content : match.captured(), match.capturedStart(), isString};
    }
    return tokens;
}

QString maskedSink(QString uri) {
    // Unlike in running text, the whole string is known to be the URI, so a value may hold spaces and quotes.
    static const QRegularExpression userInfo("://[^?]*@");
    static const QRegularExpression value("([?&][^=&]*=)[^&]*");
    return uri.replace(userInfo, "://***@").replace(value, "\\1***");
}

QString maskedOption(const QString& name, const QString& value) {
    rememberSecrets({{name, value}});
    static const QRegularExpression secret("header|password|secret|token|credential");
    if (name.contains(secret))
        return "***";
    return value.contains("://") && !value.startsWith('{') ? maskedSink(value) : redacted(value);
}

/// Reads `a, b = 'x'`, bare or within `OPTIONS (…)`, and returns the index after it.
qsizetype readOptions(const QList<Token>& tokens, qsizetype at, QMap<QString, QString>& options) {
    if (tokens.value(at).is("OPTIONS") && tokens.value(at + 1).is("("))
        at += 2;
    for (; at < tokens.size() && !tokens[at].is("AS"); ++at) {
        if (tokens[at].isString || !tokens[at].text.front().isLetter() != tokens[at].text.startsWith('"'))
            continue;
        const QString name = tokens[at].text.toLower().remove('"');
        const bool hasValue = tokens.value(at + 1).is("=");
        options.insert(name, hasValue ? maskedOption(name, tokens.value(at + 2).text) : QString());
        at += hasValue ? 2 : 0;
    }
    return at;
}

} // namespace

Statement Statement::parse(const QString& description) {
    const QList<Token> tokens = tokenise(description);
    Statement statement;
    qsizetype at = 0;
    bool inTargets = false;
    for (; at < tokens.size() && !tokens[at].is("INTO") && !tokens[at].is("WITH") && !tokens[at].is("AS"); ++at) {
        const Token& token = tokens[at];
        if (token.is("FAMILY"))
            ++at;
        else if (inTargets && !token.isString && !token.is("TABLE") && !token.is("DATABASE") && !token.is(","))
            statement.tables << QString(token.text).remove('"');
        inTargets = inTargets || token.is("FOR");
    }
    statement.head =
        redacted(description.left(at < tokens.size() ? tokens[at].start : description.size())).trimmed();
    if (tokens.value(at).is("INTO")) {
        at += tokens.value(at + 1).is("(") ? 2 : 1;
        rememberSecretsIn(tokens.value(at).text);
        statement.sink = maskedSink(tokens.value(at).text);
        static const QRegularExpression naming(R"([?&](topic_(?:prefix|name)=[\w.-]*))");
        for (auto matches = naming.globalMatch(tokens.value(at).text); matches.hasNext();)
            statement.topicNaming += matches.next().captured(1) + ' ';
        statement.head += " INTO " + sqlString(statement.sink);
    }
    while (at < tokens.size() && !tokens[at].is("WITH") && !tokens[at].is("AS"))
        ++at;
    if (tokens.value(at).is("WITH"))
        at = readOptions(tokens, at + 1, statement.options);
    if (at < tokens.size())
        statement.query = redacted(description.mid(tokens[at].start));
    for (; at + 1 < tokens.size() && statement.tables.isEmpty(); ++at) {
        if (tokens[at].is("FROM"))
            statement.tables << QString(tokens[at + 1].text).remove('"');
    }
    statement.tables.removeDuplicates();
    return statement;
}

QString Statement::scope() const {
    const QString label = options.value("metrics_label").trimmed().toLower();
    return label.isEmpty() ? QStringLiteral("default") : label;
}

std::optional<Duration> Statement::duration(const QString& option) const {
    return parseInterval(options.value(option));
}

bool Statement::scansFirst() const {
    if (options.contains("initial_scan"))
        return options["initial_scan"].toLower() != "no";
    return options.contains("initial_scan_only") ||
           (!options.contains("no_initial_scan") && !options.contains("cursor"));
}

QString Statement::sinkServer() const {
    static const QRegularExpression server(R"(^([^:]+://)(?:\*\*\*@)?([^/?]*))");
    const auto match = server.match(sink);
    return match.captured(1) + match.captured(2);
}

QString Statement::optionsText() const {
    QStringList list;
    for (auto option = options.begin(); option != options.end(); ++option)
        list << (option->isEmpty() ? option.key() : option.key() + " = " + sqlString(*option));
    return list.join(", ");
}

QString Statement::text() const {
    return (head + (options.isEmpty() ? "" : " WITH " + optionsText()) + ' ' + query).trimmed();
}

std::optional<Duration> parseInterval(const QString& text) {
    static const QRegularExpression form(R"(^(?:(\d{1,4}) days?)?\s*(?:(\d{1,6}):(\d\d):(\d\d)(?:\.\d+)?)?$)");
    static const QRegularExpression longUnit(
        R"((?<=[\d ])(d)ays?|(?<=[\d ])(h)ours?|(?<=[\d ])(m)inutes?|(?<=[\d ])(s)econds?)");
    const auto match = form.match(text.trimmed());
    if (match.lastCapturedIndex() > 0)
        return 24h * match.captured(1).toInt() + 1h * match.captured(2).toInt() + 1min * match.captured(3).toInt() +
               1s * match.captured(4).toInt();
    return text.trimmed() == "0" ? std::optional(0ms)
                                 : parseDuration(text.toLower().replace(longUnit, R"(\1\2\3\4)"));
}

QString sqlString(const QString& text) {
    return '\'' + QString(text).replace('\'', "''") + '\'';
}

QString sqlTableName(const QString& dotted) {
    QStringList parts = dotted.split('.');
    for (QString& part : parts)
        part = '"' + part.replace('"', "\"\"") + '"';
    return parts.join('.');
}

} // namespace hw::cockroach
