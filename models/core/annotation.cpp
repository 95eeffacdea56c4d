#include "models/core/annotation.h"

namespace hw {

QString Annotation::key() const {
    QStringList parts{
        sortableTime(time), QString::number(static_cast<int>(type)), finding, source, pipeline, rule, text};
    if (from)
        parts << sortableTime(*from);
    return parts.join('\n');
}

bool Annotation::covers(const Finding& other) const {
    if (!broad)
        return rule.isEmpty() ? source == other.source && pipeline == other.pipeline : rule == other.rule;
    const auto admits = [](const QString& named, const QString& actual) {
        return named.isEmpty() || named == actual;
    };
    return admits(source, other.source) && admits(pipeline, other.pipeline) && admits(rule, other.rule);
}

} // namespace hw
