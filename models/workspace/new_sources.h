#pragma once

#include "models/workspace/workspace.h"

/// From what was recognised at an address to the entries of a workspace.
namespace hw {

/// A source that has not been saved, with its passwords by keychain account.
struct NewSource {
    SourceConfig config;
    QHash<QString, QString> passwords;
};

/// A name from the server's host, or else from its kind, that is not among `taken`.
QString nameFor(const Recognition& found, const QString& address, const QStringList& taken);

/// The source that watches what was `found`, as `lookup` reaches it.
NewSource newSource(const Workspace& workspace, const System& system, const QString& name, const Recognition& found,
                    const Lookup& lookup);
/// Gives `source` the block with which `other` logs in, and those of `more` keys that are not empty.
void shareLogin(NewSource& source, const System& system, const NewSource& other, const QString& block,
                const QJsonObject& more);

/// Whether one of `sources` is the server that `keys` name.
bool isAmong(const QJsonObject& keys, const QList<SourceConfig>& sources, const Systems& systems);
/// What a source's first poll mentions, but for servers that are among `watched`.
QList<Offer> offersOf(const System& system, const Update& update, const QList<SourceConfig>& watched,
                      const Systems& systems);

} // namespace hw
