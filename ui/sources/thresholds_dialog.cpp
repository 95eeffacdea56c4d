#include "ui/sources/thresholds_dialog.h"

#include "models/text/pairs_text.h"
#include "models/workspace/settings.h"

#include <QComboBox>
#include <QJsonArray>
#include <QLineEdit>

namespace hw::ui {
namespace {

/// A pipeline has these among its thresholds. A source and the workspace have them beside `rules`.
bool isBesideRules(const QString& key, const QString& pipeline) {
    return pipeline.isEmpty() && (key == key::labels || key == key::runbook);
}

QJsonValue valueOfTyped(const QString& key, const QString& typed) {
    if (typed.isEmpty())
        return QJsonValue::Undefined;
    return key == key::labels || key == key::severity ? pairsIn(typed) : QJsonValue(typed);
}

/// Sets or removes what was typed, and leaves no empty block behind.
void putThresholds(QJsonObject& keys, const QString& pipeline, const QMap<QString, QString>& typed) {
    const auto orNothing = [](const QJsonObject& block) {
        return block.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(block);
    };
    QJsonObject pipelines = valueAt(keys, "rules.pipelines").toObject();
    QJsonObject block = pipeline.isEmpty() ? keys.value("rules").toObject() : pipelines.value(pipeline).toObject();
    for (auto each = typed.begin(); each != typed.end(); ++each) {
        block.remove(each.key());
        (isBesideRules(each.key(), pipeline) ? keys : block).insert(each.key(), valueOfTyped(each.key(), *each));
    }
    if (pipeline.isEmpty()) {
        keys.insert("rules", orNothing(block));
        return;
    }
    pipelines.insert(pipeline, orNothing(block));
    setValueAt(keys, "rules.pipelines", orNothing(pipelines));
}

} // namespace

ThresholdsDialog::ThresholdsDialog(const ViewContext& context, OpenWorkspace& workspace, const QString& source,
                                   const QString& pipeline, QWidget* parent)
    : FormDialog(context, "Thresholds and labels",
                 "A pipeline's own setting wins over its source's, and a source's over the workspace's. An empty "
                 "field takes the value shown in grey.",
                 "Save", parent),
      m_workspace(workspace),
      m_source(new QComboBox),
      m_pipeline(new QComboBox) {
    m_source->addItem("The whole workspace", QString());
    for (const SourceConfig& each : m_workspace.workspace().sources())
        m_source->addItem(plainLine(each.name()), each.id());
    m_source->setCurrentIndex(std::max(0, m_source->findData(source)));
    m_pipeline->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    addRow("Source", {m_source});
    addRow("Pipeline", {m_pipeline});
    for (const ThresholdKey& threshold : thresholdKeys)
        addKey(threshold.key, threshold.label);
    addKey(key::severity, "Severity of rules");
    addKey(key::labels, "Labels");
    addKey(key::runbook, "Runbook");
    connect(m_source, &QComboBox::currentIndexChanged, this, &ThresholdsDialog::listPipelines);
    connect(m_pipeline, &QComboBox::currentIndexChanged, this, &ThresholdsDialog::showScope);
    listPipelines();
    m_pipeline->setCurrentIndex(std::max(0, m_pipeline->findData(pipeline, Qt::UserRole + 1)));
}

void ThresholdsDialog::addKey(const QString& key, const QString& label) {
    connect(*m_lines.insert(key, addLine(label, {}, {})), &QLineEdit::textEdited, this,
            [this, key](const QString& text) { m_typed[scope()][key] = text.trimmed(); });
}

ThresholdsDialog::Scope ThresholdsDialog::scope() const {
    return {m_source->currentData().toString(), m_pipeline->currentData().toString()};
}

void ThresholdsDialog::listPipelines() {
    const QString source = m_source->currentData().toString();
    const SourceConfig config = m_workspace.workspace().source(source).value_or(SourceConfig{});
    QStringList inFile = valueAt(config.keys, "rules.pipelines").toObject().keys();
    m_pipeline->clear();
    m_pipeline->addItem("All", QString());
    for (const AnyPipelineRow& row : context().board.pipelines().rows()) {
        if (row.source != source)
            continue;
        // The file may name it either way.
        const PipelineSummary& summary = *row.summary;
        const QString key =
            !inFile.contains(summary.id) && inFile.contains(summary.name) ? summary.name : summary.id;
        inFile.removeAll(key);
        m_pipeline->addItem(
            plainLine(summary.name == summary.id ? summary.name : summary.name + " (" + summary.id + ')'), key);
        m_pipeline->setItemData(m_pipeline->count() - 1, summary.id, Qt::UserRole + 1);
    }
    for (const QString& key : std::as_const(inFile))
        m_pipeline->addItem(plainLine(key) + " (not running)", key);
    m_pipeline->setEnabled(!source.isEmpty());
}

void ThresholdsDialog::showScope() {
    const Workspace& workspace = m_workspace.workspace();
    const auto [source, pipeline] = scope();
    const SourceConfig config = workspace.source(source).value_or(SourceConfig{workspace.json()});
    const QJsonValue block =
        pipeline.isEmpty() ? config.keys["rules"] : valueAt(config.keys, "rules.pipelines")[pipeline];
    const Rules above = source.isEmpty() ? Rules() : pipeline.isEmpty() ? workspace.rules() : config.rules;
    const Thresholds inherited{above.stalledAfter, above.openAfter, above.clearAfter, above.pausedAfter,
                               above.maxBehind};
    for (auto line = m_lines.cbegin(); line != m_lines.cend(); ++line) {
        const QString& key = line.key();
        const QJsonValue saved =
            isBesideRules(key, pipeline) && config.keys.contains(key) ? config.keys[key] : block[key];
        (*line)->setText(
            m_typed.value(scope()).value(key, saved.isObject() ? pairsText(saved.toObject()) : saved.toString()));
    }
    for (const ThresholdKey& threshold : thresholdKeys) {
        const std::optional<Duration> otherwise = inherited.*threshold.member;
        m_lines[threshold.key]->setPlaceholderText(otherwise ? compactly(*otherwise) : threshold.whenUnset);
    }
    const Routing& routing = above.routing;
    m_lines[key::severity]->setPlaceholderText("Such as pipeline.gone=off, flow.late=warning");
    m_lines[key::labels]->setPlaceholderText(routing.labels.isEmpty() ? "Such as team=payments"
                                                                      : labelPairs(routing.labels).join(", "));
    m_lines[key::runbook]->setPlaceholderText(routing.runbook.isEmpty() ? "A link" : routing.runbook);
}

Result<void> ThresholdsDialog::submit() {
    return m_workspace.edit([this](QJsonObject& json) {
        for (auto typed = m_typed.cbegin(); typed != m_typed.cend(); ++typed) {
            const auto& [source, pipeline] = typed.key();
            QJsonArray sources = json["sources"].toArray();
            for (auto entry : sources) {
                if (QJsonObject keys = entry.toObject(); SourceConfig{keys}.id() == source) {
                    putThresholds(keys, pipeline, *typed);
                    entry = keys;
                }
            }
            json["sources"] = sources;
            if (source.isEmpty())
                putThresholds(json, {}, *typed);
        }
    });
}

} // namespace hw::ui
