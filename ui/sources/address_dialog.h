#pragma once

#include "models/alerts/trials.h"
#include "models/workspace/new_sources.h"
#include "models/workspace/open_workspace.h"
#include "ui/frame/form_dialog.h"
#include "ui/sources/offer_list.h"
#include "ui/widgets/errand.h"

class QLabel;

namespace hw::ui {

/// Sets sources up from one pasted address. It finds out what is there, asks for the login, and offers what that
/// server mentions. Nothing is saved until all that was ticked has been read once.
class AddressDialog : public FormDialog {
    Q_OBJECT

public:
    AddressDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent);

signals:
    /// The user would rather fill in the whole form. `keys` are what is known so far.
    void formWanted(const QJsonObject& keys);

protected:
    Result<void> submit() override;

private:
    enum class Step : std::uint8_t { Address, Login, Offers };

    void goTo(Step step);
    void takeLoginFromAddress();
    Lookup lookup() const;
    const System& systemOf(const Recognition& found) const;
    QStringList takenNames() const;
    void showRecognition(const Result<Recognition>& found);
    /// Polls the source once, and goes on only if it can be read.
    void tryOut(const NewSource& source, const std::function<void(const Update&)>& then);
    void connectToOwn();
    void takeNextOffer();
    void takeOffer(const OfferList::Taken& taken, const Result<Recognition>& found);
    void save();

    OpenWorkspace& m_workspace;
    Trials& m_trials;
    QLineEdit* m_address;
    QLabel* m_kind;
    QLineEdit* m_name;
    QLineEdit* m_username;
    QLineEdit* m_password;
    QLineEdit* m_caFile;
    QLineEdit* m_proxy;
    OfferList* m_offers;
    Step m_step = Step::Address;
    Recognition m_found;
    /// The workspace as it was on disk at the last step.
    Workspace m_target;
    /// The pasted server's is first.
    QList<NewSource> m_sources;
    QList<OfferList::Taken> m_offersLeft;
    Errand m_errand;
};

} // namespace hw::ui
