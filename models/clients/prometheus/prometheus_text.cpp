#include "models/clients/prometheus/prometheus_text.h"

#include "models/clients/prometheus/metric_syntax.h"

#include <QByteArrayView>

#include <charconv>
#include <cstring>
#include <utility>

namespace hw {
namespace metric_syntax {
namespace {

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

} // namespace
} // namespace metric_syntax

std::optional<double> parseMetricValue(std::string_view text) {
    double value = 0;
    return metric_syntax::readValue(text, value) ? std::optional(value) : std::nullopt;
}

std::string_view MetricLine::rawLabel(std::string_view key) const {
    using namespace metric_syntax;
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
    if (raw.find('\\') == std::string_view::npos)
        return QString::fromUtf8(QByteArrayView(raw));
    QByteArray text;
    for (size_t at = 0; at < raw.size(); ++at) {
        const bool escape = raw[at] == '\\' && at + 1 < raw.size();
        at += escape ? 1 : 0;
        text += escape && raw[at] == 'n' ? '\n' : raw[at];
    }
    return QString::fromUtf8(text);
}

Result<void> scanMetrics(const QByteArray& text, std::span<const std::string_view> prefixes,
                         const std::function<void(const MetricLine&)>& visit) {
    using namespace metric_syntax;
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
