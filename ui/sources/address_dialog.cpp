#include "ui/sources/address_dialog.h"

#include "models/text/address.h"
#include "models/text/wording.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QLineEdit>

namespace hw::ui {

AddressDialog::AddressDialog(const ViewContext& context, OpenWorkspace& workspace, Trials& trials, QWidget* parent)
    : FormDialog(
          context, "Add source",
          "Paste any address that you have to hand: a page of Fauxton or the DB Console, Kafka Connect's "
          "REST port, a Kafka bootstrap server, or a PostgreSQL URL. A password goes to the system's keychain.",
          "Next", parent),
      m_workspace(workspace),
      m_trials(trials),
      m_address(addLine("Address", {}, "http://connect.example.com:8083")),
      m_kind(plainLabel()),
      m_name(addLine("Name", {}, "What your team calls it", m_kind)),
      m_username(addLine("User name", {}, "Leave empty if the server needs no login")),
      m_password(addLine("Password", {}, {})),
      m_offers(new OfferList) {
    QPushButton* browse = linkButton("Browse…");
    QPushButton* more = linkButton("Proxy or private CA");
    QPushButton* byHand = linkButton("Set up by hand");
    m_caFile = addLine("CA certificate", {}, "For a private authority", browse);
    m_proxy = addLine("Proxy", {}, "socks5://127.0.0.1:1080");
    addRow({}, {byHand, more, nullptr});
    addWide(m_offers);
    m_password->setEchoMode(QLineEdit::Password);
    showRow(m_caFile, false);
    showRow(m_proxy, false);
    setMinimumWidth(680);

    connect(browse, &QPushButton::clicked, this, [this] {
        if (const QString path = QFileDialog::getOpenFileName(this, "CA certificate"); !path.isEmpty())
            m_caFile->setText(path);
    });
    connect(more, &QPushButton::clicked, this, [this, more] {
        more->hide();
        showRow(m_caFile, true);
        showRow(m_proxy, true);
    });
    connect(byHand, &QPushButton::clicked, this, [this] {
        QJsonObject keys = m_found.keys;
        if (!keys.isEmpty())
            keys[key::name] = m_name->text().trimmed();
        emit formWanted(keys);
        reject();
    });
    connect(m_address, &QLineEdit::textChanged, this, [this] { goTo(Step::Address); });
    for (QLineEdit* line : {m_username, m_password, m_caFile, m_proxy})
        connect(line, &QLineEdit::textEdited, this, [this] { goTo(std::min(m_step, Step::Login)); });
    goTo(Step::Address);
}

void AddressDialog::goTo(Step step) {
    m_errand.cancel();
    m_step = step;
    if (step == Step::Address)
        m_found = {};
    if (step != Step::Offers)
        m_offers->setOffers({});
    m_kind->setText(m_found.what);
    showRow(m_name, !m_found.keys.isEmpty());
    showRow(m_username, m_found.needsLogin);
    showRow(m_password, m_found.needsLogin);
    showRow(m_offers, false);
    submitButton().setText(step == Step::Offers ? "Add" : "Next");
}

void AddressDialog::takeLoginFromAddress() {
    const Result<Address> address = parseAnyAddress(m_address->text());
    if (!address || address->username.isEmpty())
        return;
    m_username->setText(address->username);
    m_password->setText(address->password);
    m_address->setText(address->url.toString());
}

Lookup AddressDialog::lookup() const {
    return {.address = m_address->text().trimmed(),
            .username = m_username->text().trimmed(),
            .password = m_password->text(),
            .caFile = m_caFile->text().trimmed(),
            .proxy = m_proxy->text().trimmed()};
}

const System& AddressDialog::systemOf(const Recognition& found) const {
    return *findSystem(m_workspace.systems(), found.keys[key::type].toString());
}

QStringList AddressDialog::takenNames() const {
    QStringList names;
    for (const SourceConfig& source : m_target.sources())
        names << source.name() << source.id();
    for (const NewSource& source : m_sources)
        names << source.config.name();
    return names;
}

Result<void> AddressDialog::submit() {
    m_errand.cancel();
    const Result<Workspace> target = m_workspace.onDisk();
    if (!target)
        return fail(target.error());
    m_target = *target;
    m_sources.clear();
    if (m_address->text().trimmed().isEmpty())
        return invalid("fill in Address");

    if (m_found.keys.isEmpty()) {
        takeLoginFromAddress();
        // A password is sent only to a server that has asked for one.
        Lookup asked = lookup();
        if (!m_found.needsLogin)
            asked.password.clear();
        m_errand.await(m_trials.recognise(asked),
                       [this](const Result<Recognition>& found) { showRecognition(found); });
        return fail(Failure::Kind::UnderWay, "Looking…");
    }
    const QString name = m_name->text().trimmed();
    if (name.isEmpty() || takenNames().contains(name))
        return invalid("give it a Name that no other source has");
    m_sources << newSource(m_target, systemOf(m_found), name, m_found, lookup());
    m_offersLeft = m_offers->taken();
    // After this has returned, so that what they report is not overwritten.
    postTo(this, [this] { m_step == Step::Offers ? takeNextOffer() : connectToOwn(); });
    return fail(Failure::Kind::UnderWay, "Connecting…");
}

void AddressDialog::showRecognition(const Result<Recognition>& found) {
    if (!found) {
        report(Health::Warning, "Check the Address", found.error().message);
        return;
    }
    const bool wasLocked = m_found.needsLogin;
    m_found = *found;
    m_found.needsLogin = m_found.needsLogin || wasLocked;
    m_name->setText(nameFor(m_found, m_address->text(), takenNames()));
    // The errand is still calling this.
    postTo(this, [this] {
        goTo(Step::Login);
        const bool asksForLogin = m_found.keys.isEmpty() || (m_found.needsLogin && m_password->text().isEmpty());
        if (!asksForLogin) {
            accept();
            return;
        }
        report(Health::Unknown, "This is " + m_found.what, "Give a login that may read it.");
        (m_username->text().isEmpty() ? m_username : m_password)->setFocus();
    });
}

void AddressDialog::tryOut(const NewSource& source, const std::function<void(const Update&)>& then) {
    const QString what = findSystem(m_workspace.systems(), source.config.type())->title;
    if (const Result<void> checked = m_trials.check(source.config); !checked) {
        report(Health::Warning, what + " needs more", checked.error().message);
        return;
    }
    m_errand.await(m_trials.pollOnce(source.config, source.passwords), [this, what, then](const Update& update) {
        if (update.health == Health::Unknown)
            report(Health::Critical, what + " cannot be read", update.problem);
        else
            postTo(this, [then, update] { then(update); });
    });
}

void AddressDialog::connectToOwn() {
    tryOut(m_sources.first(), [this, own = m_sources.first().config](const Update& update) {
        if (m_step != Step::Login)
            return;
        const System& system = systemOf(m_found);
        const QList<Offer> offers = offersOf(system, update, m_target.sources() << own, m_workspace.systems());
        goTo(Step::Offers);
        m_offers->setOffers(offers);
        showRow(m_offers, !offers.isEmpty());
        const QString found = "Found " + counted(update.pipelines.size(), system.pipelineKind);
        report(update.health, "Connected to " + m_found.what, update.problem.isEmpty() ? found : update.problem);
    });
}

void AddressDialog::takeNextOffer() {
    if (m_step != Step::Offers)
        return;
    if (m_offersLeft.isEmpty()) {
        tryOut(m_sources.first(), [this](const Update& update) {
            // A part that was ticked and cannot be read would open a finding at once.
            const bool tookParts = std::ranges::any_of(
                m_offers->taken(), [](const auto& each) { return !each.offer.ownKey.isEmpty(); });
            if (tookParts && update.health != Health::Ok)
                report(Health::Warning, "A part cannot be read. Correct it, or untick it", update.problem);
            else
                save();
        });
        return;
    }
    OfferList::Taken taken = m_offersLeft.takeFirst();
    if (taken.lookup.address.isEmpty()) {
        report(Health::Warning, "An address is missing",
               "Give it for “" + taken.offer.label + "”, or untick that.");
        return;
    }
    if (!taken.offer.ownKey.isEmpty()) {
        const Field& field = *std::ranges::find(systemOf(m_found).fields, taken.offer.ownKey, &Field::key);
        setValueAt(m_sources.first().config.keys, field.key, field.valueOf(taken.lookup.address, {}));
        takeNextOffer();
        return;
    }
    taken.lookup.proxy = lookup().proxy;
    taken.lookup.caFile = taken.lookup.address.startsWith("postgres") ? QString() : lookup().caFile;
    m_errand.await(m_trials.recognise(taken.lookup), [this, taken](const Result<Recognition>& found) {
        postTo(this, [this, taken, found] { takeOffer(taken, found); });
    });
}

void AddressDialog::takeOffer(const OfferList::Taken& taken, const Result<Recognition>& found) {
    if (m_step != Step::Offers)
        return;
    if (!found) {
        report(Health::Warning, "Check the address " + taken.lookup.address + ", or untick it",
               found.error().message);
        return;
    }
    const bool lacksLogin = found->keys.isEmpty() || (found->needsLogin && taken.lookup.username.isEmpty());
    if (lacksLogin) {
        report(Health::Warning, "A login is missing",
               taken.lookup.address + " is " + found->what + ". Give its user name and password.");
        return;
    }
    const NewSource source = newSource(m_target, systemOf(*found),
                                       nameFor(*found, taken.lookup.address, takenNames()), *found, taken.lookup);
    tryOut(source,
           [this, source, block = found->loginBlock, shared = taken.offer.sharedKeys](const Update& /*update*/) {
               if (!shared.isEmpty() && !block.isEmpty() && m_step == Step::Offers)
                   shareLogin(m_sources.first(), systemOf(m_found), source, block, shared);
               if (!isAmong(source.config.keys, m_target.sources(), m_workspace.systems()))
                   m_sources << source;
               takeNextOffer();
           });
}

void AddressDialog::save() {
    for (const NewSource& source : std::as_const(m_sources)) {
        if (const Result<void> saved = m_workspace.put(source.config.keys, source.passwords); !saved) {
            report(Health::Warning, source.config.name() + " was not saved", saved.error().message);
            return;
        }
    }
    done(Accepted);
}

} // namespace hw::ui
