#include "models/systems/cockroach/statement.h"

#include "models/text/redaction.h"
#include "models/text/wording.h"

#include <QHash>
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

/// The text that the inside of an e'…' string stands for.
QString unescaped(const QString& written) {
    static const QRegularExpression escape(
        R"(''|\\(?:[xX]([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|([0-7]{3})|(.)))",
        QRegularExpression::DotMatchesEverythingOption);
    static const QHash<QString, char> controls{{"a", '\a'}, {"b", '\b'}, {"f", '\f'}, {"n", '\n'},
                                               {"r", '\r'}, {"t", '\t'}, {"v", '\v'}};
    QByteArray bytes;
    qsizetype copied = 0;
    for (auto matches = escape.globalMatch(written); matches.hasNext();) {
        const auto match = matches.next();
        bytes += written.mid(copied, match.capturedStart() - copied).toUtf8();
        copied = match.capturedEnd();
        const int form = match.lastCapturedIndex();
        const QString part = match.captured(form);
        if (form == 0) {
            bytes += '\'';
        } else if (form == 1 || form == 4) {
            bytes += static_cast<char>(part.toUInt(nullptr, form == 1 ? 16 : 8));
        } else if (form != 5) {
            const char32_t point = part.toUInt(nullptr, 16);
            bytes += QString::fromUcs4(&point, 1).toUtf8();
        } else if (controls.contains(part)) {
            bytes += controls[part];
        } else {
            bytes += part.toUtf8();
        }
    }
    return QString::fromUtf8(bytes + written.mid(copied).toUtf8());
}

QList<Token> tokenise(const QString& sql) {
    // A string that is never closed runs to the end, so that the rest of a cut-off secret is not taken for words.
    static const QRegularExpression token(
        R"([eE]'((?:\\.|''|[^'\\])*+)'?|'((?:''|[^'])*+)'?|(?:"(?:""|[^"])*+"|[\w$.])++|\S)",
        QRegularExpression::UseUnicodePropertiesOption | QRegularExpression::DotMatchesEverythingOption);
    QList<Token> tokens;
    for (auto matches = token.globalMatch(sql); matches.hasNext();) {
        const auto match = matches.next();
        const bool isString = match.lastCapturedIndex() > 0;
        const QString content = unescaped(match.captured(1)) + match.captured(2).replace("''", "'");
        tokens << Token{isString ? content : match.captured(), match.capturedStart(), isString};
    }
    return tokens;
}

QString maskedSink(QString uri) {
    // Unlike in running text, the whole string is known to be the URI, so a value may hold spaces and quotes.
    static const QRegularExpression userInfo("://[^?]*@");
    // Only the parameters that are known to hold no secret keep their values.
    static const QRegularExpression value(
        "([?&](?!(?:topic_prefix|topic_name|tls_enabled|insecure_tls_skip_verify|sasl_enabled|sasl_handshake|"
        "sasl_mechanism|sasl_grant_type|sasl_aws_region|region|partition_format|file_size|AUTH|AWS_REGION|"
        R"(AWS_SERVER_ENC_MODE|AWS_USE_PATH_STYLE|S3_STORAGE_CLASS|AZURE_ENVIRONMENT)=[\w.-]*(?:&|$))[^=&]*=)[^&]*)");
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

bool endsHead(const Token& token) {
    return token.is("INTO") || token.is("WITH") || token.is("AS");
}

/// The names after FOR, or else the one after the query's FROM.
QList<Token> tablesIn(const QList<Token>& tokens) {
    QList<Token> tables;
    qsizetype at = 0;
    for (bool inTargets = false; at < tokens.size() && !endsHead(tokens[at]); ++at) {
        const Token& token = tokens[at];
        if (token.is("FAMILY"))
            ++at;
        else if (inTargets && !token.isString && !token.is("TABLE") && !token.is("DATABASE") && !token.is(","))
            tables << token;
        inTargets = inTargets || token.is("FOR");
    }
    // FROM is also part of `extract(x FROM y)` and of IS DISTINCT FROM.
    for (int depth = 0; at + 1 < tokens.size() && tables.isEmpty(); ++at) {
        if (tokens[at].is("("))
            ++depth;
        else if (tokens[at].is(")"))
            --depth;
        else if (depth == 0 && tokens[at].is("FROM") && !tokens.value(at - 1).is("DISTINCT"))
            tables << tokens[at + 1];
    }
    return tables;
}

QString unquotedName(const Token& token) {
    static const QRegularExpression quote(R"re("("?))re");
    return QString(token.text).replace(quote, "\\1");
}

/// Whether "table", "schema.table", "database.table" or a full name can stand for the other name.
bool canName(const QString& shorter, const QString& longer) {
    if (!longer.endsWith(QStringView(shorter).mid(shorter.lastIndexOf('.') + 1)))
        return false;
    const QString withoutSchema = longer.section('.', 0, 0) + '.' + longer.section('.', 2);
    return shorter == longer || longer.endsWith('.' + shorter) || shorter == withoutSchema;
}

/// `sql` with each table under its full name; nothing if that is not known.
std::optional<QString> withTablesRenamed(QString sql, const QStringList& fullNames) {
    const QList<Token> tables = tablesIn(tokenise(sql));
    for (auto table = tables.crbegin(); table != tables.crend(); ++table) {
        const QString typed = unquotedName(*table);
        if (fullNames.isEmpty() && typed.count('.') == 2)
            continue;
        QStringList candidates = fullNames;
        candidates.removeIf([&](const QString& name) { return !canName(typed, name); });
        // The server joins the parts with dots and no quotes, so a part with a dot in it cannot be told apart.
        if (candidates.size() != 1 || candidates.first().count('.') != 2)
            return std::nullopt;
        sql.replace(table->start, table->text.size(), sqlTableName(candidates.first()));
    }
    return sql;
}

QString withoutTables(QString sql) {
    const QList<Token> tables = tablesIn(tokenise(sql));
    for (auto table = tables.crbegin(); table != tables.crend(); ++table)
        sql.remove(table->start, table->text.size());
    return sql;
}

} // namespace

Statement Statement::parse(const QString& description) {
    const QList<Token> tokens = tokenise(description);
    Statement statement;
    for (const Token& table : tablesIn(tokens))
        statement.tables << unquotedName(table);
    qsizetype at = std::ranges::find_if(tokens, endsHead) - tokens.begin();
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
    statement.tables.removeDuplicates();
    return statement;
}

std::optional<Statement> Statement::withFullNames(const QStringList& fullNames) const {
    if (tables.isEmpty() || sink.isEmpty())
        return std::nullopt;
    Statement renamed = *this;
    if (head.contains(" FOR DATABASE ", Qt::CaseInsensitive))
        return renamed;
    QString& part = query.isEmpty() ? renamed.head : renamed.query;
    const auto sql = withTablesRenamed(part, fullNames);
    if (!sql)
        return std::nullopt;
    part = *sql;
    return renamed;
}

bool Statement::doesTheWorkOf(const Statement& other) const {
    const auto watched = [this](const QString& theirs) {
        return std::ranges::any_of(
            tables, [&](const QString& own) { return canName(own, theirs) || canName(theirs, own); });
    };
    return !other.tables.isEmpty() && std::ranges::all_of(other.tables, watched) &&
           sink.section('?', 0, 0) == other.sink.section('?', 0, 0) && topicNaming == other.topicNaming &&
           withoutTables(query) == withoutTables(other.query);
}

QString Statement::scope() const {
    const QString label = options.value("metrics_label").trimmed().toLower();
    return label.isEmpty() ? QStringLiteral("default") : label;
}

std::optional<Duration> Statement::duration(const QString& option) const {
    return options.contains(option) ? parseInterval(options[option]) : std::nullopt;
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
    const auto isControl = [](QChar each) { return each.unicode() < ' '; };
    if (std::ranges::none_of(text, isControl))
        return '\'' + QString(text).replace('\'', "''") + '\'';
    QString escaped;
    for (const QChar each : text) {
        if (each == '\n')
            escaped += R"(\n)";
        else if (isControl(each))
            escaped += QString(R"(\x%1)").arg(static_cast<uint>(each.unicode()), 2, 16, QChar('0'));
        else if (each == '\'' || each == '\\')
            escaped += QString('\\') + each;
        else
            escaped += each;
    }
    return "e'" + escaped + '\'';
}

QString sqlTableName(const QString& dotted) {
    QStringList parts = dotted.split('.');
    for (QString& part : parts)
        part = '"' + part.replace('"', "\"\"") + '"';
    return parts.join('.');
}

} // namespace hw::cockroach
