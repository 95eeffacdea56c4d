#include "models/workspace/open_workspace.h"

#include "models/source/connection_keys.h"
#include "models/text/wording.h"
#include "models/workspace/file_watch.h"

namespace hw {

OpenWorkspace::OpenWorkspace(Systems systems, Keychain& keychain)
    : m_systems(std::move(systems)), m_keychain(keychain) {}

OpenWorkspace::~OpenWorkspace() = default;

void OpenWorkspace::open(const Workspace& workspace) {
    const bool isAnother = m_state != State::Open || workspace.path() != m_path;
    m_state = State::Open;
    follow(workspace.path());
    m_watch->startOver();
    adopt(workspace, isAnother);
}

void OpenWorkspace::openSimulated(const Workspace& workspace, const QString& realPath) {
    m_state = State::Simulated;
    m_path = realPath;
    adopt(workspace, true);
}

void OpenWorkspace::adopt(const Workspace& workspace, bool isAnother) {
    m_workspace = workspace;
    emit troubleChanged({}, {});
    emit adopted(isAnother);
    emit changed();
}

void OpenWorkspace::await(const QString& path, const Failure& failure) {
    m_workspace = Workspace(path);
    follow(path);
    emit troubleChanged("The workspace cannot be read, so nothing is being watched", sentence(failure.message));
    emit changed();
}

void OpenWorkspace::follow(const QString& path) {
    if (m_watch && path == m_path)
        return;
    m_path = path;
    m_watch = std::make_unique<FileWatch>(path);
    connect(m_watch.get(), &FileWatch::edited, this, [this](const Workspace& edited) {
        if (m_state != State::Open || edited.json() != m_workspace.json())
            open(edited);
        emit troubleChanged({}, {});
    });
    connect(m_watch.get(), &FileWatch::spoiled, this, [this](const Failure& failure) {
        if (m_state == State::Closed)
            await(m_path, failure);
        else
            emit troubleChanged("The edited workspace cannot be read, so the last good one is still running",
                                sentence(failure.message));
    });
}

Result<void> OpenWorkspace::edit(const std::function<void(QJsonObject&)>& change) {
    if (simulated())
        return invalid("the demo's settings cannot be changed; add a source of your own first");
    return onDisk()
        .and_then([&](const Workspace& before) {
            QJsonObject json = before.json();
            change(json);
            return Workspace::fromJson(json, before.path());
        })
        .and_then([this](const Workspace& after) { return after.save().map([&] { open(after); }); });
}

Result<Workspace> OpenWorkspace::onDisk() const {
    if (m_state == State::Absent)
        return invalid("this window shows an incident file or a hub, and has no workspace of its own");
    if (QFileInfo::exists(m_path))
        return Workspace::load(m_path);
    return simulated() ? Workspace(m_path) : m_workspace;
}

QStringList OpenWorkspace::accountsOf(const std::optional<SourceConfig>& source) const {
    QStringList accounts;
    const System* system = source ? findSystem(m_systems, source->type()) : nullptr;
    for (const Field& field : system ? system->fields : QList<Field>())
        accounts << keychainAccounts(source.value_or(SourceConfig{}), field);
    return accounts;
}

Result<void> OpenWorkspace::commit(const Workspace& before, const Workspace& after, const QString& id,
                                   const QHash<QString, QString>& passwords) {
    if (auto saved = after.save(); !saved)
        return saved;
    const QStringList stillUsed = accountsOf(after.source(id));
    for (const QString& account : accountsOf(before.source(id))) {
        if (!stillUsed.contains(account))
            m_keychain.remove(account);
    }
    for (auto password = passwords.begin(); password != passwords.end(); ++password)
        m_keychain.store(password.key(), password.value());
    open(after);
    if (!passwords.isEmpty())
        emit passwordChanged(id);
    return {};
}

Result<void> OpenWorkspace::put(const QJsonObject& keys, const QHash<QString, QString>& passwords) {
    return onDisk().and_then([&](const Workspace& before) {
        return before.with(keys).and_then(
            [&](const Workspace& after) { return commit(before, after, after.configFor(keys).id(), passwords); });
    });
}

Result<void> OpenWorkspace::remove(const QString& id) {
    if (simulated())
        return invalid("the demo's sources cannot be removed; they go when you add one of your own");
    return onDisk().and_then([&](const Workspace& before) { return commit(before, before.without(id), id, {}); });
}

} // namespace hw
