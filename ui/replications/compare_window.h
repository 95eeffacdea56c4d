#pragma once

#include "models/systems/couchdb/comparison.h"
#include "ui/replications/checkpoint_panel.h"
#include "ui/widgets/errand.h"
#include "ui/widgets/segments.h"

#include <QDialog>

class QFormLayout;
class QLineEdit;

namespace hw::ui {

/// The checkpoint diff for two typed servers or two saved files. It deletes itself when closed.
class CompareWindow : public QDialog {
    Q_OBJECT

public:
    /// With two `files`, the source's and the target's, it compares them at once.
    CompareWindow(const ViewContext& context, const QStringList& files, QWidget* parent);

private:
    struct Input {
        QLineEdit* line = nullptr;
        QString couchdb::Comparison::* value = nullptr;
        std::optional<bool> forFiles; ///< Nothing if it is for both.
    };

    void addInput(const QString& label, const QString& hint, QString couchdb::Comparison::* value,
                  std::optional<bool> forFiles);
    void showInputs();
    void compare();

    Segments* m_kind;
    QFormLayout* m_form;
    QList<Input> m_inputs;
    CheckpointPanel* m_panel;
    couchdb::CheckpointLog m_log;
    Errand m_reading;
};

} // namespace hw::ui
