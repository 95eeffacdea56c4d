#include "ui/sources/workspace_dialog.h"

#include "models/core/history_limits.h"
#include "models/text/wording.h"

#include <QLineEdit>

namespace hw::ui {

WorkspaceDialog::WorkspaceDialog(const ViewContext& context, OpenWorkspace& workspace, QWidget* parent)
    : FormDialog(context, "Workspace", "These are saved in " + workspace.workspace().path() + '.', "Save", parent),
      m_workspace(workspace) {
    const QJsonObject json = workspace.onDisk().value_or(workspace.workspace()).json();
    const auto add = [&](const QString& key, const QString& label, const QString& hint) {
        m_lines.insert(key, addLine(label, valueAt(json, key).toVariant().toString(), hint));
    };
    add(key::name, "Name", "Shown on the wall and in alerts");
    add(key::pollInterval, "Poll every", "5s");
    add(dotted(key::history, key::keep), "Keep history for", compactly(HistoryLimits().age));
    add(dotted(key::history, key::fullResolution), "At full resolution for",
        compactly(HistoryLimits().fullResolution));
    add(dotted(key::history, key::maxMb), "Largest history, in MB", {});
}

Result<void> WorkspaceDialog::submit() {
    return m_workspace.edit([this](QJsonObject& json) {
        for (auto line = m_lines.cbegin(); line != m_lines.cend(); ++line) {
            const QString text = (*line)->text().trimmed();
            if (text != valueAt(json, line.key()).toVariant().toString())
                setValueAt(json, line.key(), text.isEmpty() ? QJsonValue(QJsonValue::Undefined) : QJsonValue(text));
        }
    });
}

} // namespace hw::ui
