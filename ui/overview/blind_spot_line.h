#pragma once

#include "ui/frame/view_context.h"

#include <QWidget>

namespace hw::ui {

class TextBlock;

/// Says under the verdict what the configuration gives no way to check, so that green is not taken for more than it
/// is. It is hidden if there is nothing.
class BlindSpotLine : public QWidget {
    Q_OBJECT

public:
    explicit BlindSpotLine(const ViewContext& context);

    void refresh();

private:
    void showAll();

    const ViewContext& m_context;
    TextBlock* m_text;
};

} // namespace hw::ui
