#include "models/history/file_keeper.h"
#include "tests/support/suite.h"

#include <QFileInfo>
#include <QLibrary>

#include <array>
#include <cerrno>
#include <filesystem>
#include <limits>

#ifdef Q_OS_LINUX
#include <unistd.h>
#endif

namespace hw::test {

class FileKeeperTest : public Suite {
    Q_OBJECT

#ifdef Q_OS_LINUX
    /// While it lives, SQLite's next reads past a file's first page fail with EIO.
    class FailingReads {
    public:
        explicit FailingReads(int count) {
            toFail = count;
            failed = 0;
            replaceReads(reinterpret_cast<SystemCall>(&failingRead));
        }
        ~FailingReads() { replaceReads(nullptr); }
        Q_DISABLE_COPY_MOVE(FailingReads)

        static inline int failed = 0;

    private:
        using SystemCall = void (*)();
        /// `sqlite3_vfs`, as far as `xSetSystemCall`. Qt's plugin brings SQLite without its header.
        struct FileSystem {
            std::array<int, 3> sizes;
            std::array<void*, 16> otherMembers;
            int (*setSystemCall)(FileSystem*, const char*, SystemCall);
        };

        static void replaceReads(SystemCall call) {
            const auto find =
                reinterpret_cast<FileSystem* (*)(const char*)>(QLibrary::resolve("sqlite3", 0, "sqlite3_vfs_find"));
            QVERIFY(find);
            FileSystem* system = find(nullptr);
            for (const char* name : {"pread", "pread64"})
                system->setSystemCall(system, name, call);
        }
        static ssize_t failingRead(int descriptor, void* into, size_t size, off_t offset) {
            if (offset < 1024 || failed >= toFail)
                return pread(descriptor, into, size, offset);
            ++failed;
            errno = EIO;
            return -1;
        }

        static inline int toFail = 0;
    };
#endif

    const Instant start = fromUnixMs(1'790'000'000'000);

    /// A file that remembers "kept" for "owner".
    HistoryPlan writtenFile() const {
        HistoryPlan plan{.kind = HistoryPlan::Kind::Recording,
                         .path = path(QString(QTest::currentTestFunction()) + ".highwater")};
        const auto keeper = FileKeeper::open(plan).value();
        keeper->history().remember("owner", "kept");
        return plan;
    }

private slots:
    void onWindowsAWorkspaceHasOneStoreInAnyLetterCase() {
        QCOMPARE(HistoryPlan::pathFor(path("Workspace.json")) == HistoryPlan::pathFor(path("workspace.json")),
                 QSysInfo::productType() == "windows");
    }

    void aHardLinkLetsNoSecondWriterIn() {
        const HistoryPlan plan = writtenFile();
        const QString link = path("link.highwater");
        const auto first = FileKeeper::open(plan).value();
        std::filesystem::create_hard_link(QFileInfo(plan.path).filesystemFilePath(),
                                          QFileInfo(link).filesystemFilePath());

        const auto second = FileKeeper::open({.kind = HistoryPlan::Kind::Recording, .path = link});
        QVERIFY(!second);
        HW_CONTAINS(second.error().message, "link.highwater has a hard link");
        const auto own = FileKeeper::open({.kind = HistoryPlan::Kind::Own, .path = link}).value();
        QVERIFY(!own->onDisk());
        HW_CONTAINS(own->fault(), "has a hard link");

        // The first writer goes on, and the link can be read.
        first->history().remember("owner", "later");
        QVERIFY(first->history().flush(start) && !first->needsRepair());
        const auto reader = FileKeeper::open({.kind = HistoryPlan::Kind::Incident, .path = link}).value();
        QCOMPARE(reader->history().memoryOf("owner"), "later");
    }

    void aReadThatFailsWhileRecordingIsNotTakenForDamage() {
#ifdef Q_OS_LINUX
        const auto keeper = FileKeeper::open(writtenFile()).value();
        QVERIFY(keeper->history().flush(start));
        QVERIFY(keeper->history().database().execute("PRAGMA shrink_memory"));
        {
            const FailingReads disk(1);
            QCOMPARE(keeper->history().memoryOf("owner"), "");
            QCOMPARE(FailingReads::failed, 1);
        }
        QVERIFY(keeper->history().database().damageInDoubt());
        QVERIFY(keeper->needsRepair() && keeper->repair());
        QCOMPARE(keeper->setAsideAs(), "");
        QVERIFY(keeper->onDisk() && !keeper->needsRepair());
        QCOMPARE(keeper->history().memoryOf("owner"), "kept");
#else
        QSKIP("SQLite's reads are replaced only on Linux");
#endif
    }

    void aReadThatFailsAtTheStartIsNotTakenForDamage() {
#ifdef Q_OS_LINUX
        const HistoryPlan plan = writtenFile();
        const FailingReads disk(1);
        const auto keeper = FileKeeper::open(plan).value();
        QCOMPARE(FailingReads::failed, 1);
        QCOMPARE(keeper->setAsideAs(), "");
        QCOMPARE(keeper->history().memoryOf("owner"), "kept");
#else
        QSKIP("SQLite's reads are replaced only on Linux");
#endif
    }

    void aFileWhoseReadsKeepFailingIsSetAsideUnchanged() {
#ifdef Q_OS_LINUX
        const HistoryPlan plan = writtenFile();
        const QByteArray before = contentOf(plan.path);
        const FailingReads disk(std::numeric_limits<int>::max());
        const auto keeper = FileKeeper::open(plan).value();
        QVERIFY(!keeper->setAsideAs().isEmpty());
        QCOMPARE(contentOf(keeper->setAsideAs()), before);
#else
        QSKIP("SQLite's reads are replaced only on Linux");
#endif
    }
};

HW_SUITE(FileKeeperTest)

} // namespace hw::test

#include "file_keeper_test.moc"
