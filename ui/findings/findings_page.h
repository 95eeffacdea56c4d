#pragma once

#include "ui/findings/finding_card.h"
#include "ui/frame/page.h"
#include "ui/table/data_table.h"
#include "ui/widgets/segments.h"

class QComboBox;
class QStackedWidget;

namespace hw::ui {

/// Open and past findings, and the notes, acknowledgements and silences that people have added.
class FindingsPage : public Page {
    Q_OBJECT

public:
    explicit FindingsPage(const ViewContext& context);

protected:
    QWidget* makeContent() override;
    void searchContent(const QString& text) override;
    void refresh() override;
    bool hasContent() const override { return true; }

private:
    /// A row of the Notes tab.
    struct NoteRow {
        enum Column : std::uint8_t { Time, What, About, Author, Text, columnCount };

        QString source;
        Annotation annotation;
        /// Or set for later.
        bool inForce = false;
        Zone zone = Zone::Utc;

        QString key() const { return annotation.key(); }
        static Health health() { return Health::Ok; }
        bool stale() const { return annotation.type == Annotation::Type::Silence && !inForce; }
        Cell cell(int column) const;
        bool operator==(const NoteRow&) const = default;
    };

    void applyFilter();
    void showNotes();

    KeyedTableModel<NoteRow> m_noteRows;
    Segments* m_tabs = nullptr;
    QComboBox* m_severity = nullptr;
    QComboBox* m_system = nullptr;
    QPushButton* m_note = nullptr;
    QPushButton* m_plan = nullptr;
    DataTable* m_table = nullptr;
    DataTable* m_notes = nullptr;
    QStackedWidget* m_stack = nullptr;
    FindingCard* m_card = nullptr;
    QPushButton* m_lift = nullptr;
    QLabel* m_older = nullptr;
};

/// Puts the open findings on the clipboard, worded for the incident channel.
void copyStatusUpdate(const ViewContext& context);

} // namespace hw::ui
