#include "models/clients/prometheus/metric_sieve.h"

#include "models/clients/prometheus/metric_syntax.h"

#include <memory>
#include <utility>

namespace hw {
namespace metric_syntax {
namespace {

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

/// How much of the beginning of `text` is whole lines of that histogram. The format keeps a family's lines
/// together, so only the first and the last before the next comment need a look.
size_t lengthOfHistogram(std::string_view family, std::string_view text) {
    const auto belongs = [family](std::string_view line) {
        return !Declaration{family, "histogram"}.typeOf(nameIn(line)).empty();
    };
    std::string_view lines = text.substr(0, text.find('#'));
    lines = lines.substr(0, lines.rfind('\n') + 1);
    const std::string_view last = lines.substr(lines.substr(0, lines.size() - 1).rfind('\n') + 1);
    return belongs(lines) && belongs(last) ? lines.size() : 0;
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
} // namespace metric_syntax

Sieve metricSieve(std::span<const std::string_view> prefixes, std::span<const std::string_view> except) {
    return metric_syntax::LineSieve(prefixes, except);
}

} // namespace hw
