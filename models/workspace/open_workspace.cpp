#include "models/workspace/open_workspace.h"

#include "models/source/connection_keys.h"
#include "models/text/wording.h"
#include "models/workspace/settings.h"

namespace hw {

OpenWorkspace::OpenWorkspace(Monitor& monitor, Keychain& keychain)
    : m_monitor(monitor),
      m_keychain(keychain),
      m_alerts(monitor.clock(), monitor.secrets(), [&monitor](const Finding& finding) {
          return monitor.board().happenings().annotations().silenceOf(finding, monitor.clock().now()).has_value();
      }) {
    connect(&m_standby, &QTimer::timeout, this, &OpenWorkspace::takeOverIfFree);
    connect(&monitor, &Monitor::judged, &m_alerts, &Dispatcher::observe);
    connect(&monitor, &Monitor::ticked, &m_alerts, [this] { m_alerts.tick(); });
    connect(&monitor, &Monitor::judgedItself, &m_alerts, &Dispatcher::observe);
    connect(&monitor, &Monitor::opened, this, &OpenWorkspace::takeUp);
    connect(&monitor, &Monitor::openedLate, this, [this](const OpenedHistory& store) {
        if (!store.first)
            m_alerts.stop();
        showStanding(store);
    });
    connect(&m_alerts, &Dispatcher::memoryChanged, &monitor.storeQueue(), &Backlog::rememberAlerts);
    connect(&m_alerts, &Dispatcher::troubleChanged, this, [this](const QString& trouble) {
        m_monitor.notices().set(Notices::Topic::Alerts,
                                {trouble.isEmpty() ? "" : "Alerts are not getting through", trouble});
    });
}

void OpenWorkspace::takeUp(const OpenedHistory& store) {
    if (store.plan.kind == HistoryPlan::Kind::Incident) {
        m_incident = store.plan;
        emit changed();
    }
    m_alerts.stop();
    if (store.first && !store.plan.workspace.isEmpty())
        m_alerts.start(store.alertsMemory);
    showStanding(store);
}

void OpenWorkspace::showStanding(const OpenedHistory& store) {
    if (store.first) {
        m_standby.stop();
        m_monitor.notices().set(Notices::Topic::Instance, {});
        return;
    }
    m_standby.start(3s);
    m_monitor.notices().set(Notices::Topic::Instance,
                            {"Another Highwater is watching this workspace",
                             store.plan.kind == HistoryPlan::Kind::Recording
                                 ? "This one records, but sends no alerts."
                                 : "This one monitors too, but stores no history and sends no alerts."});
}

void OpenWorkspace::open(const Workspace& workspace, const QString& recording) {
    using enum HistoryPlan::Kind;
    if (std::exchange(m_simulated, false) || !m_storeOpen || workspace.path() != m_path) {
        m_recording = recording;
        m_alerts.stop();
        m_monitor.open({workspace.path().isEmpty() ? Memory
                        : recording.isEmpty()      ? Own
                                                   : Recording,
                        recording.isEmpty() ? HistoryPlan::pathFor(workspace.path()) : recording, workspace.path(),
                        workspace.name(), false, limitsFor(workspace)});
        m_storeOpen = true;
        follow(workspace.path());
    }
    adopt(workspace);
}

void OpenWorkspace::openSimulated(const Workspace& workspace, const QString& realPath, const QString& recording) {
    m_path = realPath;
    m_simulated = true;
    m_recording = recording;
    m_monitor.open({recording.isEmpty() ? HistoryPlan::Kind::Memory : HistoryPlan::Kind::Recording,
                    recording,
                    {},
                    workspace.name(),
                    true,
                    limitsFor(workspace)});
    adopt(workspace);
}

HistoryLimits OpenWorkspace::limitsFor(const Workspace& workspace) const {
    // Appending to an incident file must not age the incident out of it.
    const HistoryLimits unset =
        m_recording.isEmpty() ? HistoryLimits() : HistoryLimits{HistoryLimits::forEver, HistoryLimits::forEver};
    return readHistoryLimits(workspace.json(), unset).value_or(unset);
}

void OpenWorkspace::takeOverIfFree() {
    if (m_monitor.diskHangs())
        return;
    m_monitor.archive().ask([](const Recorder& recorder) { return recorder.couldBeFirst(); }, this,
                            [this](bool free) {
                                if (!free || !m_standby.isActive())
                                    return;
                                m_standby.stop();
                                m_storeOpen = false;
                                open(Workspace(m_workspace), QString(m_recording));
                            });
}

void OpenWorkspace::await(const QString& path, const Failure& failure) {
    m_workspace = Workspace(path);
    follow(path);
    m_monitor.notices().set(Notices::Topic::Workspace, {"The workspace cannot be read, so nothing is being watched",
                                                        sentence(failure.message)});
    emit changed();
}

void OpenWorkspace::follow(const QString& path) {
    if (m_watch && path == m_path)
        return;
    m_path = path;
    m_watch = std::make_unique<FileWatch>(path);
    connect(m_watch.get(), &FileWatch::edited, this, [this](const Workspace& edited) {
        if (!m_storeOpen || edited.json() != m_workspace.json())
            open(edited);
        m_monitor.notices().set(Notices::Topic::Workspace, {});
    });
    connect(m_watch.get(), &FileWatch::spoiled, this, [this](const Failure& failure) {
        if (!m_storeOpen)
            await(m_path, failure);
        else
            m_monitor.notices().set(Notices::Topic::Workspace,
                                    {"The edited workspace cannot be read, so the last good one is still running",
                                     sentence(failure.message)});
    });
}

void OpenWorkspace::adopt(const Workspace& workspace) {
    m_workspace = workspace;
    m_monitor.notices().set(Notices::Topic::Workspace, {});
    m_monitor.archive().tell([limits = limitsFor(workspace)](Recorder& recorder) { recorder.setLimits(limits); });
    m_monitor.watch(workspace.sources());
    m_alerts.configure(AlertSettings::of(workspace));
    emit changed();
}

Result<void> OpenWorkspace::edit(const std::function<void(QJsonObject&)>& change) {
    if (m_simulated)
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
    if (m_incident)
        return invalid("this window shows an incident file, and has no workspace");
    if (QFileInfo::exists(m_path))
        return Workspace::load(m_path);
    return m_simulated ? Workspace(m_path) : m_workspace;
}

QStringList OpenWorkspace::accountsOf(const std::optional<SourceConfig>& source) const {
    QStringList accounts;
    const System* system = source ? findSystem(m_monitor.systems(), source->type()) : nullptr;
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
        m_monitor.request(id, {Request::Kind::Refresh});
    return {};
}

Result<void> OpenWorkspace::put(const QJsonObject& keys, const QHash<QString, QString>& passwords) {
    return onDisk().and_then([&](const Workspace& before) {
        return before.with(keys).and_then(
            [&](const Workspace& after) { return commit(before, after, after.configFor(keys).id(), passwords); });
    });
}

Result<void> OpenWorkspace::remove(const QString& id) {
    if (m_simulated)
        return invalid("the demo's sources cannot be removed; they go when you add one of your own");
    return onDisk().and_then([&](const Workspace& before) { return commit(before, before.without(id), id, {}); });
}

} // namespace hw
