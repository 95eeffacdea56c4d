#include "models/clients/prometheus/prometheus_text.h"

#include <QByteArrayView>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <memory>
#include <utility>

namespace hw {
namespace {

constexpr auto nowhere = std::string_view::npos;

/// The index of the quote that closes the one at `open`.
size_t closingQuote(std::string_view text, size_t open) {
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

bool beginsWithAny(std::string_view text, std::span<const std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [text](std::string_view prefix) { return beginsWith(text, prefix); });
}

bool isBlank(char each) {
    return each == ' ' || each == '\t';
}

std::string_view afterBlanks(std::string_view text) {
    text.remove_prefix(firstWhere(text, 0, [](char each) { return !isBlank(each); }));
    return text;
}

/// Removes the first word from `text` and returns it, without its quotes if it has any.
std::string_view takeWord(std::string_view& text) {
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
std::optional<Declaration> declarationIn(std::string_view comment) {
    comment.remove_prefix(1);
    if (takeWord(comment) != "TYPE")
        return std::nullopt;
    const std::string_view family = takeWord(comment);
    return Declaration{family, takeWord(comment)};
}

/// Whether all of `text` is a number. Returned in an optional, a value stalls the processor on every line.
bool readValue(std::string_view text, double& value) {
    if (text.starts_with('+'))
        text.remove_prefix(1);
#ifdef __cpp_lib_to_chars
    const char* last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
    return error == std::errc() && end == last;
#else
    // Apple's library reads no floating-point numbers with from_chars.
    bool read = false;
    value = QByteArrayView(text.data(), std::ssize(text)).toDouble(&read);
    return read;
#endif
}

/// Empty if nothing follows it.
std::string_view nameIn(std::string_view line) {
    const size_t end = firstWhere(line, 0, [](char each) { return each == '{' || each == '"' || isBlank(each); });
    return line.substr(0, end == line.size() ? 0 : end);
}

/// A sample from its name on. That is all of it, unless the name stands in quotes within the braces.
std::string_view fromName(std::string_view sample) {
    if (!sample.starts_with('{'))
        return sample;
    const std::string_view inside = afterBlanks(sample.substr(1));
    return inside.starts_with('"') ? inside.substr(1) : std::string_view();
}

size_t closingBrace(std::string_view text) {
    // Neither a value nor a timestamp holds a brace, so the last one closes the labels unless an exemplar follows.
    if (text.find('#') == nowhere)
        return text.rfind('}');
    size_t at = 0;
    while (at < text.size() && text[at] != '}') {
        if (text[at] == '"')
            at = closingQuote(text, at);
        if (at == nowhere)
            return nowhere;
        ++at;
    }
    return at < text.size() ? at : nowhere;
}

/// Reads the labels and the value from what follows the name.
bool readSample(std::string_view text, MetricLine& metric) {
    metric.labels = {};
    text = afterBlanks(text);
    // After a quoted name comes its closing quote, and the braces are already open.
    if (text.starts_with('{') || text.starts_with('"')) {
        text.remove_prefix(1);
        const size_t close = closingBrace(text);
        if (close == nowhere)
            return false;
        metric.labels = text.substr(0, close);
        text = afterBlanks(text.substr(close + 1));
    }
    // Most lines end with their value, which saves looking for its end.
    const auto endsValue = [](char each) { return isBlank(each) || each == '\r'; };
    return readValue(text, metric.value) || readValue(text.substr(0, firstWhere(text, 0, endsValue)), metric.value);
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

/// Whether the line is a sample or the TYPE line of a metric that the filter wants.
bool isWanted(std::string_view line, const PrefixFilter& filter) {
    line = afterBlanks(line);
    if (!line.starts_with('#'))
        return filter.passes(fromName(line));
    // Nearly every comment is written in one of these two ways.
    constexpr std::string_view type = "# TYPE ";
    if (beginsWith(line, "# HELP "))
        return false;
    if (beginsWith(line, type) && line.size() > type.size() && line[type.size()] >= 'A')
        return filter.passes(line.substr(type.size()));
    const auto declaration = declarationIn(line);
    return declaration && filter.passes(declaration->family);
}

/// Empty unless the line declares a histogram in the usual form.
inline std::string_view histogramDeclaredBy(std::string_view line) {
    constexpr std::string_view head = "# TYPE ";
    constexpr std::string_view tail = " histogram\n";
    if (line.size() <= head.size() + tail.size() || !line.ends_with(tail) || !beginsWith(line, head))
        return {};
    return {line.data() + head.size(), line.size() - head.size() - tail.size()};
}

/// How much of the beginning of `text` is whole lines of that histogram. The format keeps a family's lines together,
/// so only the last one before the next comment needs a look.
size_t lengthOfHistogram(std::string_view family, std::string_view text) {
    std::string_view lines = text.substr(0, text.find('#'));
    lines = lines.substr(0, lines.rfind('\n') + 1);
    const std::string_view last = lines.substr(lines.substr(0, lines.size() - 1).rfind('\n') + 1);
    return Declaration{family, "histogram"}.typeOf(nameIn(last)).empty() ? 0 : lines.size();
}

class LineSieve {
public:
    LineSieve(std::span<const std::string_view> prefixes, std::span<const std::string_view> except)
        : m_filter(std::make_shared<const PrefixFilter>(prefixes)), m_except(except) {}

    void operator()(QByteArrayView piece, QByteArray& kept) {
        std::string_view text(piece.data(), piece.size());
        // The beginning stays as it is, since it shows what came if that is not metrics.
        constexpr qsizetype untouched = 4096;
        while (!text.empty() && (m_unfinished > 0 || kept.size() < untouched)) {
            const std::string_view part = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
            text.remove_prefix(part.size());
            kept.append(QByteArrayView(part));
            m_unfinished += std::ssize(part);
            if (!part.ends_with('\n'))
                return;
            const qsizetype start = kept.size() - std::exchange(m_unfinished, 0);
            if (start >= untouched && !keeps({kept.constBegin() + start, kept.constEnd()}))
                kept.truncate(start);
        }
        if (!text.empty())
            siftFromLineStart(text, kept);
    }

private:
    bool keeps(std::string_view line) const { return !beginsWithAny(line, m_except) && isWanted(line, *m_filter); }

    /// Whether no prefix tells the family's samples from its declaration.
    bool isJudgedWhole(std::string_view family) const {
        const auto namesPart = [family](std::string_view prefix) { return beginsWith(prefix, family); };
        return std::ranges::none_of(m_filter->prefixes(), namesPart) && std::ranges::none_of(m_except, namesPart) &&
               !beginsWithAny(family, m_except);
    }

    void siftFromLineStart(std::string_view text, QByteArray& kept) {
        const PrefixFilter& filter = *m_filter;
        const char* const end = std::to_address(text.end());
        const char* next = text.data();
        // Lines that are kept follow each other, and are copied together.
        const char* run = next;
        while (const auto* newline = static_cast<const char*>(std::memchr(next, '\n', end - next))) {
            const std::string_view line(std::exchange(next, newline + 1), newline + 1);
            // Most lines belong to histograms, and share the fate of the line that declares them.
            if (const auto family = histogramDeclaredBy(line); !family.empty() && isJudgedWhole(family))
                next += lengthOfHistogram(family, {next, end});
            if (!isPlainlyUnwanted(line, filter) && keeps(line))
                continue;
            if (run != line.data())
                kept.append(run, line.data() - run);
            run = next;
        }
        kept.append(run, end - run);
        m_unfinished = end - next;
    }

    /// A request is copied several times, and its sieve with it.
    std::shared_ptr<const PrefixFilter> m_filter;
    std::span<const std::string_view> m_except;
    /// How much of the end of what is kept is a line that waits for the rest of it.
    qsizetype m_unfinished = 0;
};

} // namespace

std::optional<double> parseMetricValue(std::string_view text) {
    double value = 0;
    return readValue(text, value) ? std::optional(value) : std::nullopt;
}

std::string_view MetricLine::rawLabel(std::string_view key) const {
    // A bucket's bound, which is asked for most, is the last label.
    if (const size_t open = labels.ends_with('"') ? labels.rfind('"', labels.size() - 2) : nowhere;
        open != nowhere && open > key.size() + 1) {
        const std::string_view before = labels.substr(open - key.size() - 2, key.size() + 2);
        if (before.front() == ',' && before.back() == '=' && before.substr(1, key.size()) == key)
            return labels.substr(open + 1, labels.size() - open - 2);
    }
    const auto startsLabel = [](char each) { return each != ',' && !isBlank(each); };
    std::string_view rest = labels;
    while (true) {
        rest.remove_prefix(firstWhere(rest, 0, startsLabel));
        const std::string_view name = takeWord(rest);
        rest = afterBlanks(rest);
        if (!rest.starts_with('='))
            return {};
        rest.remove_prefix(1);
        const std::string_view value = takeWord(rest);
        if (name == key)
            return value;
    }
}

QString MetricLine::label(std::string_view key) const {
    const std::string_view raw = rawLabel(key);
    if (raw.find('\\') == nowhere)
        return QString::fromUtf8(QByteArrayView(raw));
    QByteArray text;
    for (size_t at = 0; at < raw.size(); ++at) {
        const bool escape = raw[at] == '\\' && at + 1 < raw.size();
        at += escape ? 1 : 0;
        text += escape && raw[at] == 'n' ? '\n' : raw[at];
    }
    return QString::fromUtf8(text);
}

Sieve metricSieve(std::span<const std::string_view> prefixes, std::span<const std::string_view> except) {
    return LineSieve(prefixes, except);
}

Result<void> scanMetrics(const QByteArray& text, std::span<const std::string_view> prefixes,
                         const std::function<void(const MetricLine&)>& visit) {
    if (text.left(256).trimmed().startsWith('<'))
        return badReply("answered with a web page instead of metrics");
    // Where a reply states no length, the missing final newline is the only sign that it was cut short.
    // OpenMetrics may end at its end marker instead.
    if (!text.endsWith('\n') && !text.endsWith("\n# EOF"))
        return badReply(text.isEmpty() ? "answered with no metrics"
                                       : "sent metrics that are cut short, or are not metrics");

    Declaration declaration;
    MetricLine metric;
    bool wanted = false;
    bool sawSample = false;
    const PrefixFilter filter(prefixes);
    const char* const end = text.constBegin() + text.lastIndexOf('\n') + 1;
    for (const char* next = text.constBegin(); next != end;) {
        const auto* newline = static_cast<const char*>(std::memchr(next, '\n', static_cast<size_t>(end - next)));
        std::string_view line(std::exchange(next, newline + 1), newline);
        if (sawSample && isPlainlyUnwanted(line, filter))
            continue;
        // Lines of one name follow each other, and what holds for the first holds for the rest.
        const size_t length = metric.name.size();
        if (length == 0 || line.size() <= length || line[length] != '{' || !beginsWith(line, metric.name)) {
            metric.name = {};
            line = afterBlanks(line);
            if (line.starts_with('#')) {
                declaration = declarationIn(line).value_or(declaration);
                continue;
            }
            line = fromName(line);
            wanted = filter.passes(line);
            if (!wanted && sawSample)
                continue;
            metric.name = nameIn(line);
            metric.type = declaration.typeOf(metric.name);
        }
        if (metric.name.empty() || !readSample({line.begin() + metric.name.size(), line.end()}, metric))
            continue;
        sawSample = true;
        if (wanted)
            visit(metric);
    }
    if (!sawSample)
        return badReply("answered with something that is not metrics");
    return {};
}

} // namespace hw
