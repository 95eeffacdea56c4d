#pragma once

#include <QtEndian>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

/// The parts of a line of metrics, as the scanner and the sieve both read them. It is inline because it runs for
/// every line.
namespace hw::metric_syntax {

inline constexpr auto nowhere = std::string_view::npos;

/// The index of the quote that closes the one at `open`.
inline size_t closingQuote(std::string_view text, size_t open) {
    for (size_t at = open + 1; at < text.size(); ++at) {
        if (text[at] == '\\')
            ++at;
        else if (text[at] == '"')
            return at;
    }
    return nowhere;
}

/// The first index from `at` on whose character passes `test`, or the size. `find_first_of` would call `memchr` for
/// each character.
size_t firstWhere(std::string_view text, size_t at, auto test) {
    while (at < text.size() && !test(text[at]))
        ++at;
    return at;
}

/// `starts_with` goes through `substr`, which g++ does not inline here. A prefix that differs mostly does so at its
/// end.
inline bool beginsWith(std::string_view text, std::string_view prefix) {
    return prefix.empty() || (text.size() >= prefix.size() && text[prefix.size() - 1] == prefix.back() &&
                              std::memcmp(text.data(), prefix.data(), prefix.size()) == 0);
}

inline bool beginsWithAny(std::string_view text, std::span<const std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [text](std::string_view prefix) { return beginsWith(text, prefix); });
}

inline bool isBlank(char each) {
    return each == ' ' || each == '\t';
}

inline std::string_view afterBlanks(std::string_view text) {
    text.remove_prefix(firstWhere(text, 0, [](char each) { return !isBlank(each); }));
    return text;
}

/// Removes the first word from `text` and returns it, without its quotes if it has any.
inline std::string_view takeWord(std::string_view& text) {
    text = afterBlanks(text);
    const size_t close = text.starts_with('"') ? closingQuote(text, 0) : nowhere;
    if (close != nowhere) {
        const std::string_view word = text.substr(1, close - 1);
        text.remove_prefix(close + 1);
        return word;
    }
    const auto endsWord = [](char each) { return isBlank(each) || each == '=' || each == '\r'; };
    const std::string_view word = text.substr(0, firstWhere(text, 0, endsWord));
    text.remove_prefix(word.size());
    return word;
}

/// What a TYPE line says.
struct Declaration {
    std::string_view family;
    std::string_view type;

    /// Empty if the sample is of another family.
    std::string_view typeOf(std::string_view name) const {
        static constexpr std::array<std::string_view, 9> suffixes{
            "", "_bucket", "_sum", "_count", "_total", "_created", "_gsum", "_gcount", "_info"};
        if (!beginsWith(name, family) || std::ranges::find(suffixes, name.substr(family.size())) == suffixes.end())
            return {};
        return type;
    }
};

/// `comment` begins with '#'.
inline std::optional<Declaration> declarationIn(std::string_view comment) {
    comment.remove_prefix(1);
    if (takeWord(comment) != "TYPE")
        return std::nullopt;
    const std::string_view family = takeWord(comment);
    return Declaration{family, takeWord(comment)};
}

/// Empty if nothing follows it.
inline std::string_view nameIn(std::string_view line) {
    const size_t end = firstWhere(line, 0, [](char each) { return each == '{' || each == '"' || isBlank(each); });
    return line.substr(0, end == line.size() ? 0 : end);
}

/// A sample from its name on. That is all of it, unless the name stands in quotes within the braces.
inline std::string_view fromName(std::string_view sample) {
    if (!sample.starts_with('{'))
        return sample;
    const std::string_view inside = afterBlanks(sample.substr(1));
    return inside.starts_with('"') ? inside.substr(1) : std::string_view();
}

/// Tells whether a name begins with one of some prefixes, mostly by its first few characters alone.
class PrefixFilter {
public:
    static constexpr size_t placesLookedUp = 8;

    explicit PrefixFilter(std::span<const std::string_view> prefixes) : m_prefixes(prefixes) {
        for (size_t number = 0; number < prefixes.size(); ++number) {
            const std::string_view prefix = prefixes[number];
            const auto bit = static_cast<uchar>(1U << (number % 8));
            for (size_t place = 0; place < placesLookedUp; ++place) {
                if (place < prefix.size())
                    m_fitting[place][static_cast<uchar>(prefix[place])] |= bit;
                else
                    std::ranges::for_each(m_fitting[place], [bit](uchar& bits) { bits |= bit; });
            }
        }
    }

    /// It reads `placesLookedUp` characters.
    bool mayPass(const char* name) const {
        const auto at = [&](size_t place) -> uint { return m_fitting[place][static_cast<uchar>(name[place])]; };
        return (at(0) & at(1) & at(2) & at(3) & at(4) & at(5) & at(6) & at(7)) != 0;
    }
    bool passes(std::string_view name) const { return beginsWithAny(name, m_prefixes); }
    std::span<const std::string_view> prefixes() const { return m_prefixes; }

private:
    std::span<const std::string_view> m_prefixes;
    /// By place and character, a bit for each prefix that it fits. The ninth prefix shares the first one's.
    std::array<std::array<uchar, 256>, placesLookedUp> m_fitting{};
};

/// Whether the line is a sample, a TYPE line or a HELP line in the usual form, of a metric that the filter does not
/// want. Nine lines in ten are, so this has no branch that the processor would often guess wrong.
inline bool isPlainlyUnwanted(std::string_view line, const PrefixFilter& filter) {
    constexpr size_t commentHead = std::string_view("# TYPE ").size();
    if (line.size() < commentHead + PrefixFilter::placesLookedUp)
        return false;
    const auto headOf = [](const char* text) { return qFromLittleEndian<quint64>(text) << 8U; };
    const quint64 head = headOf(line.data());
    const size_t comments = static_cast<size_t>(head == headOf("# TYPE ")) + (head == headOf("# HELP ") ? 1 : 0);
    const char* name = line.data() + comments * commentHead;
    // Blanks, quotes and braces all lie outside this range.
    return *name >= 'A' && *name <= 'z' && !filter.mayPass(name);
}

} // namespace hw::metric_syntax
