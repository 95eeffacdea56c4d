#include "models/workspace/unread_keys.h"

#include "models/workspace/key_table.h"

#include <QJsonArray>
#include <QRegularExpression>

#include <numeric>

namespace hw {
namespace {

qsizetype editDistance(const QString& a, const QString& b) {
    std::vector<qsizetype> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (qsizetype i = 0; i < a.size(); ++i) {
        qsizetype diagonal = std::exchange(row[0], i + 1);
        for (qsizetype j = 0; j < b.size(); ++j) {
            const qsizetype best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (a[i] == b[j] ? 0 : 1)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

/// JSON takes a single backslash for an escape, which leaves a drive with no separator after it.
bool hasLostBackslashes(const QString& path) {
    static const QRegularExpression bareDrive(R"(\A[A-Za-z]:[^/\\])");
    return path.contains(bareDrive);
}

void listUnread(const QJsonObject& block, const QString& prefix, const QStringList& known, const QString& place,
                QStringList& warnings) {
    for (auto entry = block.begin(); entry != block.end(); ++entry) {
        const QString key = prefix + entry.key();
        if (std::ranges::any_of(known, [&](const QString& each) { return each.startsWith(key + "[]."); })) {
            for (const auto& element : entry.value().toArray())
                listUnread(element.toObject(), key + "[].", known, place, warnings);
            continue;
        }
        if (key.endsWith("_file") && hasLostBackslashes(entry.value().toString()))
            warnings << QString(R"(The path in "%1"%2 has lost its backslashes: write each as \\ or as /.)")
                            .arg(key, place);
        if (known.contains(key) || entry.key().startsWith('$') || entry.key().startsWith('_'))
            continue;
        if (std::ranges::any_of(known, [&](const QString& each) { return each.startsWith(key + '.'); })) {
            listUnread(entry.value().toObject(), key + '.', known, place, warnings);
            continue;
        }
        QString warning = QString("The key \"%1\"%2 is not read").arg(key, place);
        const QString nearest = nearestWord(key, known);
        if (entry.key() == key::password)
            warning += ": use password_env or password_file, or type it in the source dialog.";
        else
            warning += nearest.isEmpty() ? "." : QString(". Did you mean \"%1\"?").arg(nearest);
        warnings << warning;
    }
}

void listUnreadThresholds(const QJsonObject& keys, const QString& place, QStringList& warnings) {
    const QString path = dotted(key::rules, key::pipelines);
    const QJsonObject pipelines = valueAt(keys, path).toObject();
    for (auto pipeline = pipelines.begin(); pipeline != pipelines.end(); ++pipeline) {
        const QString block = dotted(path, pipeline.key());
        const QStringList known = keysInFile(within(block, fileOnly(pipelineKeys())));
        listUnread(pipeline->toObject(), block + '.', known, place, warnings);
    }
}

void listUnknownRules(const Rules& rules, const QStringList& known, QStringList& warnings) {
    QStringList named = rules.routing.severities.keys();
    for (const Thresholds& pipeline : rules.pipelines)
        named << pipeline.routing.severities.keys();
    for (const QString& rule : std::as_const(named)) {
        if (known.contains(rule))
            continue;
        const QString nearest = nearestWord(rule, known);
        warnings << QString("There is no rule \"%1\" to set the severity of.").arg(rule) +
                        (nearest.isEmpty() ? QString() : QString(" Did you mean \"%1\"?").arg(nearest));
    }
}

} // namespace

QString nearestWord(const QString& word, const QStringList& candidates) {
    QString nearest;
    qsizetype least = std::clamp<qsizetype>(word.size() / 3, 1, 3) + 1;
    for (const QString& candidate : candidates) {
        if (const qsizetype distance = editDistance(word.toLower().left(64), candidate.toLower().left(64));
            distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

QStringList unreadKeys(const Workspace& workspace, const Systems& systems) {
    QStringList warnings;
    listUnread(workspace.json(), {}, workspaceKeys(), {}, warnings);
    listUnreadThresholds(workspace.json(), {}, warnings);
    const QStringList rules = ruleIdsOf(systems);
    for (const SourceConfig& source : workspace.sources()) {
        const System* system = findSystem(systems, source.type());
        if (!system)
            continue;
        listUnread(source.keys, {}, sourceKeys(*system), " of " + source.name(), warnings);
        listUnreadThresholds(source.keys, " of " + source.name(), warnings);
        listUnknownRules(source.rules, rules, warnings);
    }
    warnings.removeDuplicates();
    return warnings;
}

} // namespace hw
