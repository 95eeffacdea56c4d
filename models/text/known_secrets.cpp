#include "models/text/known_secrets.h"

#include <QStringList>

#include <algorithm>
#include <utility>
#include <vector>

namespace hw {
namespace {

constexpr qsizetype shortestSecret = 4;
constexpr qsizetype longestSecret = 1024;

size_t beginningOf(QStringView text) {
    quint64 packed = 0;
    for (const QChar each : text.first(shortestSecret))
        packed = packed << 16 | each.unicode();
    return static_cast<size_t>(packed * 0x9E3779B97F4A7C15 >> 46);
}

/// Usual default passwords, and the words of the messages that Highwater explains.
bool isCommonWord(QStringView secret) {
    static const QStringList words =
        QStringLiteral(
            "admin administrator broker changefeed cluster cockroach cockroachdb confluent connect "
            "connection connector couch couchdb database debezium default demo error example failed false "
            "guest hidden highwater kafka local localhost login mariadb master mongo mongodb monitor "
            "mysql none null oracle pass password paused postgres postgresql public redacted replica "
            "replication replicator root running secret server slot snapshot source system table target "
            "test timeout token topic true user")
            .split(' ');
    return words.contains(secret, Qt::CaseInsensitive);
}

/// What servers show in place of a secret: "****", "${file:/secrets:password}", "[hidden]".
bool isPlaceholder(QStringView secret) {
    return secret.startsWith(u"***") || (secret.startsWith(u"${") && secret.endsWith('}')) ||
           secret.compare(u"[hidden]", Qt::CaseInsensitive) == 0;
}

bool isSmallNumber(QStringView secret) {
    return secret.size() < 6 && std::ranges::all_of(secret, [](QChar each) { return each.isDigit(); });
}

/// Whether the stretch is no part of a longer word, a dotted or hyphenated name, or a path.
bool standsAlone(QStringView text, qsizetype begin, qsizetype end) {
    const auto joins = [text](qsizetype next, qsizetype beyond) {
        const auto isWordAt = [text](qsizetype at) {
            return at >= 0 && at < text.size() && (text[at].isLetterOrNumber() || text[at] == '_');
        };
        return isWordAt(next) || (isWordAt(beyond) && (text[next] == '.' || text[next] == '-'));
    };
    const bool inPath = begin > 0 && text[begin - 1] == '/' && !text.sliced(end).startsWith('@');
    return !inPath && !joins(begin - 1, begin - 2) && !joins(end, end + 1);
}

struct Unescaped {
    QString text;
    /// Where each character was in the escaped text, and then that text's length.
    QList<qsizetype> origins;
};

/// The character that `text` begins with, and how many it takes to write it: `\u003c`, `\"`, `''` or only itself.
std::pair<QChar, qsizetype> firstCharacterOf(QStringView text) {
    constexpr qsizetype codeLength = 6;
    if (text.startsWith(uR"(\u)") && text.size() >= codeLength) {
        bool isCode = false;
        const ushort code = text.sliced(2, codeLength - 2).toUShort(&isCode, 16);
        if (isCode)
            return {QChar(code), codeLength};
    }
    const bool afterBackslash = text.size() > 1 && text[0] == '\\' && !text[1].isLetterOrNumber();
    if (afterBackslash || text.startsWith(u"''") || text.startsWith(uR"("")"))
        return {text[1], 2};
    return {text[0], 1};
}

Unescaped unescapedOnce(QStringView text) {
    Unescaped plain;
    for (qsizetype at = 0; at < text.size();) {
        const auto [character, length] = firstCharacterOf(text.sliced(at));
        plain.text += character;
        plain.origins << at;
        at += length;
    }
    plain.origins << text.size();
    return plain;
}

} // namespace

bool isUnmistakable(QStringView secret) {
    const auto fitsAName = [](QChar each) {
        return each.isLower() || each.isDigit() || each == '_' || each == '-' || each == '.';
    };
    const auto fitsAConstant = [](QChar each) { return each.isUpper() || each == '_'; };
    if (secret.size() >= 20)
        return true;
    // A word may begin with a capital.
    return secret.size() >= 8 && !std::ranges::all_of(secret, fitsAConstant) &&
           !std::ranges::all_of(secret.sliced(secret.front().isLetter() ? 1 : 0), fitsAName);
}

void KnownSecrets::add(QStringView secret) {
    insert(secret, {.unmistakable = isUnmistakable(secret.trimmed())});
}

void KnownSecrets::addInOtherCases(QStringView secret) {
    const QString lower = secret.trimmed().toString().toLower();
    // Mixed case may be all that tells a secret from a name, and most names are in lower case.
    const bool unmistakable = isUnmistakable(lower);
    insert(lower.toUpper(), {.unmistakable = unmistakable, .recased = true});
    if (unmistakable)
        insert(lower, {.unmistakable = true, .recased = true});
}

void KnownSecrets::insert(QStringView secret, Entry entry) {
    secret = secret.trimmed().left(longestSecret);
    entry.added = ++m_additions;
    if (const auto known = m_secrets.find(secret); known != m_secrets.end()) {
        if (known->second.recased && !entry.recased)
            known->second = entry;
        known->second.added = entry.added;
        return;
    }
    if (secret.size() < shortestSecret || isSmallNumber(secret) || isPlaceholder(secret) || isCommonWord(secret))
        return;
    if (m_secrets.size() >= m_capacity)
        forgetOlderHalf();
    m_secrets.emplace(secret.toString(), entry);
    m_beginnings.set(beginningOf(secret));
}

void KnownSecrets::noteName(QStringView name) {
    if (name.size() < shortestSecret || m_secrets.empty())
        return;
    if (const auto known = m_secrets.find(name); known != m_secrets.end())
        known->second.isName = true;
    if (const auto known = m_secrets.find(name.toString().toUpper());
        known != m_secrets.end() && known->second.recased)
        known->second.isName = true;
}

void KnownSecrets::forgetOlderHalf() {
    std::vector<quint64> ages;
    ages.reserve(m_secrets.size());
    for (const auto& [secret, entry] : m_secrets)
        ages.push_back(entry.added);
    std::ranges::sort(ages);
    const quint64 median = ages[ages.size() / 2];
    std::erase_if(m_secrets, [median](const auto& each) { return each.second.added < median; });
    m_beginnings.reset();
    for (const auto& [secret, entry] : m_secrets)
        m_beginnings.set(beginningOf(secret));
}

qsizetype KnownSecrets::longestAt(QStringView text, qsizetype at, Which which) const {
    // In sorted order, the longest secret that begins a text is the last one not after it, or begins that one.
    for (QStringView rest = text.mid(at, longestSecret); rest.size() >= shortestSecret;) {
        auto candidate = m_secrets.upper_bound(rest);
        if (candidate == m_secrets.begin())
            break;
        const auto& [secret, entry] = *--candidate;
        const qsizetype shared = std::ranges::mismatch(rest, secret).in1 - rest.begin();
        if (shared < secret.size()) {
            rest.truncate(shared);
            continue;
        }
        if (!entry.isName && (entry.unmistakable || (which == Which::All && standsAlone(text, at, at + shared))))
            return shared;
        rest.truncate(shared - 1);
    }
    return 0;
}

void KnownSecrets::findCutShort(QStringView text, QList<MaskedSpan>& found) const {
    constexpr qsizetype shortestCutText = 1000;
    constexpr qsizetype shortestPiece = 6;
    if (text.size() < shortestCutText)
        return;
    for (qsizetype at = std::max<qsizetype>(0, text.size() - longestSecret); at + shortestPiece <= text.size();
         ++at) {
        const QStringView piece = text.sliced(at);
        if (!m_beginnings.test(beginningOf(piece)))
            continue;
        const auto next = m_secrets.lower_bound(piece);
        if (next != m_secrets.end() && next->first.startsWith(piece) && next->second.unmistakable &&
            !next->second.isName) {
            found << MaskedSpan{at, text.size()};
            return;
        }
    }
}

void KnownSecrets::find(QStringView text, Which which, QList<MaskedSpan>& found) const {
    constexpr int mostLevels = 3;
    if (m_secrets.empty())
        return;
    findAsWritten(text, which, found);
    findEscaped(text, which, mostLevels, found);
}

void KnownSecrets::findEscaped(QStringView text, Which which, int levels, QList<MaskedSpan>& found) const {
    if (levels == 0 || !(text.contains('\\') || text.contains(u"''") || text.contains(uR"("")")))
        return;
    const Unescaped plain = unescapedOnce(text);
    if (plain.text.size() == text.size())
        return;
    QList<MaskedSpan> inPlain;
    findAsWritten(plain.text, which, inPlain);
    findEscaped(plain.text, which, levels - 1, inPlain);
    for (const MaskedSpan& span : std::as_const(inPlain))
        found << MaskedSpan{plain.origins.at(span.begin), plain.origins.at(span.end)};
}

void KnownSecrets::findAsWritten(QStringView text, Which which, QList<MaskedSpan>& found) const {
    for (qsizetype at = 0; at + shortestSecret <= text.size(); ++at) {
        if (!m_beginnings.test(beginningOf(text.sliced(at))))
            continue;
        if (const qsizetype length = longestAt(text, at, which); length > 0)
            found << MaskedSpan{at, at + length};
    }
    findCutShort(text, found);
}

} // namespace hw
