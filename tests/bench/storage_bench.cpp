#include "models/history/history_file.h"
#include "models/text/wording.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/tracked_cluster.h"

#include <QDirIterator>

namespace hw::bench {
namespace {

qint64 bytesUnder(const QString& folder) {
    qint64 bytes = 0;
    for (QDirIterator files(folder, QDir::Files, QDirIterator::Subdirectories); files.hasNext();)
        bytes += QFileInfo(files.next()).size();
    return bytes;
}

QByteArray valueText(const Sample& sample) {
    const auto* integer = std::get_if<qint64>(&sample.value);
    return integer ? QByteArray::number(*integer) : QByteArray::number(std::get<double>(sample.value), 'g', 17);
}

} // namespace

/// Two hours, which is one whole block of Prometheus's. Polls are on the grid, which suits its timestamps best.
void benchStorage() {
    const QTemporaryDir ours;
    const QTemporaryDir theirs;
    const Instant now = Clock().now();
    const Instant start = now - now.time_since_epoch() % 2h - 2h;
    TrackedCluster cluster({.nodes = 3, .feeds = 50});
    QMap<QByteArray, QByteArray> lines;
    qint64 samples = 0;
    {
        HistoryFile history(SqliteFile::open(ours.filePath("bench.highwater"), SqliteFile::Access::Write).value());
        for (Instant time = start; time < start + 2h; time += 5s) {
            const Update update = cluster.poll(time);
            history.series().append("crdb", update);
            if (const auto flushed = history.flush(time); !flushed)
                abandon(flushed.error().message);
            for (const Sample& sample : update.samples) {
                const QByteArray head =
                    (QString(sample.name).replace('.', '_') + "{pipeline=\"" + sample.pipeline + "\"} ").toUtf8();
                lines[head] +=
                    head + valueText(sample) + ' ' + QByteArray::number(qint64{unixMs(time)} / 1000) + '\n';
            }
            samples += update.samples.size();
        }
    }
    const QTemporaryDir input;
    writeFile(input.filePath("samples"), lines.values().join() + "# EOF\n");
    Child({prometheusProgram("promtool"),
           {"tsdb", "create-blocks-from", "openmetrics", input.filePath("samples"), theirs.path()}})
        .finish();

    const double own = static_cast<double>(bytesUnder(ours.path())) / static_cast<double>(samples);
    const double peer = static_cast<double>(bytesUnder(theirs.path())) / static_cast<double>(samples);
    judge("Bytes for each sample", measured(own) + " against " + measured(peer), "no more than Prometheus",
          own <= peer);
    remark(QString("%1 samples of %2 series; whole files, with their indexes")
               .arg(grouped(samples), grouped(lines.size())));
}

} // namespace hw::bench
