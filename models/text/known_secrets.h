#pragma once

#include "models/text/secret_forms.h"

#include <QString>

#include <bitset>
#include <map>

namespace hw {

/// Whether no name, word or number is likely to hold `secret` by chance.
bool isUnmistakable(QStringView secret);

/// A bounded set of secret values, to find in any text. The ones that were added longest ago make room.
///
/// Masking a password that is also a word or a name would destroy the evidence, and give the password away to
/// anyone who knows what should stand there. So a common word is not kept, one that is seen as a name is not
/// found, and one that could be a name is found only where it stands alone.
class KnownSecrets {
public:
    enum class Which : std::uint8_t { All, Unmistakable };

    explicit KnownSecrets(size_t capacity) : m_capacity(capacity) {}

    void add(QStringView secret);
    /// Adds `secret` as a database repeats what it took for a name: in upper or lower case.
    void addInOtherCases(QStringView secret);
    /// `name` is that of a user, host, database, table or topic. It matters only if it is a secret as well.
    void noteName(QStringView name);
    /// Finds them also where SQL, JSON or a properties file has escaped them, up to three times over.
    void find(QStringView text, Which which, QList<MaskedSpan>& found) const;
    size_t size() const { return m_secrets.size(); }

private:
    struct Entry {
        quint64 added = 0;
        bool unmistakable = false;
        bool isName = false;
        /// It is only another letter case of a secret.
        bool recased = false;
    };

    void insert(QStringView secret, Entry entry);
    void findAsWritten(QStringView text, Which which, QList<MaskedSpan>& found) const;
    void findEscaped(QStringView text, Which which, int levels, QList<MaskedSpan>& found) const;
    qsizetype longestAt(QStringView text, qsizetype at, Which which) const;
    void findCutShort(QStringView text, QList<MaskedSpan>& found) const;
    void forgetOlderHalf();

    size_t m_capacity;
    quint64 m_additions = 0;
    std::map<QString, Entry, std::less<>> m_secrets;
    /// A hash of the first characters of each secret, which rules out nearly every place in a text at once.
    std::bitset<size_t{1} << 18> m_beginnings;
};

/// Masks only the secrets that are remembered, and so leaves Highwater's own wording and commands as they are.
QString withoutRememberedSecrets(const QString& text, KnownSecrets::Which which = KnownSecrets::Which::All);

} // namespace hw
