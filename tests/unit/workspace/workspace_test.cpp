#include "app/wiring/systems.h"
#include "models/source/connection_keys.h"
#include "models/workspace/key_table.h"
#include "models/workspace/unread_keys.h"
#include "tests/support/suite.h"

#include <QJsonDocument>
#include <QStringEncoder>

namespace hw::test {

class WorkspaceTest : public Suite {
    Q_OBJECT

    QString errorFor(const QByteArray& text) const {
        const auto workspace = Workspace::load(write("bad.json", QByteArray(text).replace('\'', '"')));
        return workspace ? "accepted" : workspace.error().message;
    }

    /// Every key below a node of the schema, written as in the tables. `*` stands for any name.
    static QStringList keysInSchema(const QJsonObject& node, const QJsonObject& definitions, const QString& path) {
        QStringList keys;
        if (node.contains("$ref"))
            keys << keysInSchema(definitions[node["$ref"].toString().section('/', -1)].toObject(), definitions,
                                 path);
        if (node.contains("items"))
            keys << keysInSchema(node["items"].toObject(), definitions, path + "[]");
        if (node.contains("additionalProperties"))
            keys << keysInSchema(node["additionalProperties"].toObject(), definitions, path + ".*");
        const QJsonObject properties = node["properties"].toObject();
        for (const QString& name : properties.keys()) {
            const QString key = path.isEmpty() ? name : dotted(path, name);
            keys << key << keysInSchema(properties[name].toObject(), definitions, key);
        }
        return keys;
    }

private slots:
    void opensInEveryEncodingThatEditorsSave() {
        const QString text =
            "\r\n{\"name\": \"München\",\r\n \"sources\": [{\"name\": \"a\", \"type\": \"CouchDB\"}]}\r\n\r\n";
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            const auto workspace =
                Workspace::load(write("w.json", QStringEncoder(encoding, QStringConverter::Flag::WriteBom)(text)));
            QCOMPARE(workspace.value().name(), "München");
            QCOMPARE(workspace->sources().value(0).type(), "couchdb");
        }
    }

    void namesTheCauseOfABadFile() {
        HW_CONTAINS(errorFor("{\n'sources': [\n{'name': 'a',}\n]}"), "bad.json, line 3");
        HW_CONTAINS(errorFor(""), "empty");
        HW_CONTAINS(errorFor("{'version': 2, 'sources': []}"), "newer Highwater");
        HW_CONTAINS(errorFor("{'poll_interval': 5, 'sources': []}"), "poll_interval must be a duration");
        HW_CONTAINS(errorFor("{'sources': [{'type': 'couchdb'}]}"), "source 1 has no name");
        HW_CONTAINS(errorFor("{'sources': [{'name': 'a', 'type': 'x'}, {'name': 'a', 'type': 'x'}]}"),
                    "two sources are named");
    }

    void namesTheLineOfWhatIsAmbiguous() {
        HW_CONTAINS(errorFor("{'sources': [\n{'name': 'a', 'type': 'x'},\n{'name': 'b', 'type': 'x',\n 'rules': "
                             "{'open_after': 5}}]}"),
                    "line 4: the source \"b\": rules.open_after must be");
        HW_CONTAINS(errorFor("{'sources': [{'name': 'a', 'type': 'x',\n'url': 'a',\n'url': 'b'}]}"),
                    "line 3: \"url\" is given again after line 2");
        HW_CONTAINS(errorFor("{\n'Sources': []}"), "line 2: it has no \"sources\" list, but it has \"Sources\"");
        HW_CONTAINS(errorFor("{'sources': [{'name': 'a', 'type': 'x'},\n{'nane': 'b'}]}"),
                    "line 2: source 2 has no name, but it has \"nane\"");
        HW_CONTAINS(errorFor("{'sources': [],\n“name”: 1}"),
                    "line 2: not valid JSON (unterminated object). That line has curly quotes");
        HW_CONTAINS(errorFor("{'sources': [],\n'history': {'max_mb': 0}}"), "line 2: history.max_mb must be");
    }

    void aWindowsPathWithSingleBackslashesIsPointedOut() {
        const auto warningsFor = [this](const QByteArray& path) {
            QByteArray text = "{'sources': [{'name': 'a', 'type': 'debezium', 'log_file': '" + path + "'}]}";
            const QString file = write("paths.json", text.replace('\'', '"'));
            return unreadKeys(Workspace::load(file).value(), app::allSystems()).join(' ');
        };
        HW_CONTAINS(warningsFor("C:\\temp\\new.log"), "has lost its backslashes");
        QCOMPARE(warningsFor("C:\\\\temp\\\\new.log"), "");
        QCOMPARE(warningsFor("C:/temp/new.log"), "");
    }

    void suggestsKeysWithinListsAndBlocksToo() {
        const auto workspace = Workspace::fromJson(
            object("{'alerts': {'webhok_url': 'x'}, 'sources': [{'name': 'a', 'type': 'kafka', "
                   "'brokers': [{'jolokia_ur': 'x'}], 'rules': {'pipelines': {'1': {'open_afer': '1s'}}}}]}"));
        const QString warnings = unreadKeys(*workspace, app::allSystems()).join(' ');
        for (const char* meant : {"alerts.webhook_url", "brokers[].jolokia_url", "rules.pipelines.1.open_after"})
            HW_CONTAINS(warnings, QString("Did you mean \"%1\"?").arg(meant));
    }

    void anEditKeepsUnknownKeysAndTheSourcesIdentity() {
        const QJsonObject json = object(
            "{'later': {'big': 9007199254740993}, 'sources': [{'name': 'a', 'type': 'couchdb', 'colour': 'red'}]}");
        const Workspace before = Workspace::fromJson(json, path("deep/er/w.json")).value();
        QJsonObject keys = before.source("a")->keys;
        keys["name"] = "b";
        QVERIFY(before.with(before.identified(keys, "a")).value().save());

        const Workspace after = Workspace::load(before.path()).value();
        QCOMPARE(after.json()["later"]["big"].toInteger(), 9'007'199'254'740'993);
        QCOMPARE(after.source("a").value().name(), "b");
        QCOMPARE(after.source("a")->keys["colour"], "red");
        QCOMPARE(after.identified({{"name", "a"}}, {})["id"], "a-2");
#ifdef Q_OS_UNIX
        QVERIFY(!QFile::permissions(after.path()).testAnyFlags(QFile::ReadGroup | QFile::ReadOther));
#endif
    }

    void suggestsTheKeyThatWasMeant() {
        const auto workspace = Workspace::fromJson(object(
            "{'pol_interval': '1s', 'sources': [{'name': 'a', 'type': 'debezium', 'kafka': {'topik': 't'}}]}"));
        QCOMPARE(unreadKeys(*workspace, app::allSystems()),
                 QStringList({R"(The key "pol_interval" is not read. Did you mean "poll_interval"?)",
                              R"(The key "kafka.topik" of a is not read. Did you mean "kafka.topic"?)"}));
    }

    void theExampleUsesOnlyKeysThatAreRead() {
        const Workspace example = Workspace::load(checkoutPath("resources/examples/workspace.json")).value();
        QCOMPARE(example.sources().size(), 5);
        QCOMPARE(unreadKeys(example, app::allSystems()), QStringList());
    }

    void theSchemaAndTheTablesHaveTheSameKeys() {
        const QJsonObject schema =
            QJsonDocument::fromJson(contentOf(checkoutPath("resources/workspace.schema.json"))).object();
        QStringList inTables = workspaceKeys();
        for (const System& system : app::allSystems())
            inTables << keysInFile(inEachEntry("sources", sourceKeys(system)));
        for (const char* pipeline : {"rules.pipelines.*", "sources[].rules.pipelines.*"})
            inTables << keysInFile(within(pipeline, fileOnly(pipelineKeys())));
        const QStringList inSchema = keysInSchema(schema, schema["$defs"].toObject(), {});

        for (const QString& key : std::as_const(inTables)) {
            // An entry of a list of servers may have this key without a warning, but the source's is what counts.
            const bool onlyTolerated = key.count("[]") == 2 && key.endsWith(".max_reply_mb");
            QVERIFY2(inSchema.contains(key) != onlyTolerated, qPrintable(key));
        }
        for (const QString& key : inSchema) {
            const auto isWithin = [&](const QString& each) {
                return each.startsWith(key + '.') || each.startsWith(key + "[].");
            };
            QVERIFY2(inTables.contains(key) || std::ranges::any_of(inTables, isWithin), qPrintable(key));
        }
    }

    void aSavedPasswordIsNotUsedForAnotherServer() {
        const SourceConfig source{object("{'name': 'a', 'url': 'http://one', 'username': 'me'}")};
        const auto secrets = std::make_shared<TypedSecrets>(
            QHash<QString, QString>{{keychainAccount("a", source.keys, "url"), "pw"}});
        QCOMPARE(readConnection(source.keys, "url", source, secrets)->secret().value(), "pw");
        QVERIFY(
            !readConnection(object("{'url': 'http://two', 'username': 'me'}"), "url", source, secrets)->secret());
    }
};

HW_SUITE(WorkspaceTest)

} // namespace hw::test

#include "workspace_test.moc"
