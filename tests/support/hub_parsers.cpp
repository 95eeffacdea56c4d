#include "app/wiring/service.h"
#include "app/wiring/systems.h"
#include "models/board/annotating.h"
#include "models/history/packing.h"
#include "models/hub/news_reader.h"
#include "models/hub/users.h"
#include "models/report/board_report.h"
#include "models/systems/kafka/broker.h"
#include "tests/support/parsers.h"

#include <QJsonArray>

namespace hw::test {
namespace {

constexpr Instant hubTime = fromUnixMs(1'790'000'000'000);
constexpr qint64 intakeBound = 50'000'000;

/// A Feed that has only what it is made to emit.
class PuppetFeed : public Feed {
public:
    Instant now() const override { return hubTime; }
    QFuture<Result<QList<Verdict>>> stateAt(Instant /*time*/) override { return {}; }
    QFuture<Recalled> recall(const Recall& /*wanted*/) override { return {}; }
    QFuture<QList<Trace>> trace(const QList<SeriesKey>& /*keys*/, TimeRange /*range*/, int /*buckets*/) override {
        return {};
    }
    QFuture<QStringList> omissions(TimeRange /*range*/, Duration /*longestPause*/) override { return {}; }
    QFuture<Result<void>> exportTo(const QString& /*path*/, TimeRange /*range*/) override { return {}; }
    QFuture<Result<void>> annotate(const QList<Annotation>& /*annotations*/) override { return {}; }
    void request(const QString& /*source*/, const Request& /*request*/) override {}
};

const Systems& hubSystems() {
    static const Systems systems = app::allSystems();
    return systems;
}

struct PuppetBoard {
    explicit PuppetBoard(const Verdict& verdict) {
        emit feed.listed(verdict.source, verdict.status.listing);
        emit feed.judged(verdict);
    }

    PuppetFeed feed;
    Board board{hubSystems(), feed};
};

Verdict sampleVerdict() {
    const Finding finding{
        .source = "s", .pipeline = "1", .rule = "broker.dead_fetcher", .since = hubTime, .incident = "i"};
    const PipelineSummary pipeline{
        .id = "1", .name = "one", .transit = {.isStage = true, .completeUpTo = hubTime}, .labels = {{"team", "a"}}};
    return {.source = "s",
            .update = {.time = hubTime,
                       .pipelines = {pipeline},
                       .events = {{.time = hubTime, .label = "restart"}},
                       .records = {Record::of("1", kafka::Broker())}},
            .findings = {finding},
            .status = {.source = "s", .listing = {.name = "main", .type = "kafka"}}};
}

hub::Intake clientIntake() {
    static const QList<RecordReader> readers = app::recordReadersOf(hubSystems());
    return {intakeBound, readers};
}

Parser::Outcome hubVerdicts(const QByteArray& input) {
    const std::optional<Verdict> verdict = clientIntake().verdict(input);
    if (!verdict)
        return {};
    const PuppetBoard shown(*verdict);
    reportAsText(shown.board, false);
    const bool counted =
        reportAsJson(shown.board, false)["pipelines"].toArray().size() <= verdict->update.pipelines.size();
    return {true, counted ? nullptr : "a Board shows no more pipelines than it was sent"};
}

Parser::Outcome hubBulletins(const QByteArray& input) {
    hub::NewsReader reader({});
    const std::optional<hub::News> news = reader.read(input);
    if (!news)
        return {false, reader.cursor().run.isEmpty() ? nullptr : "damage makes a client start afresh"};
    return {true, news->bulletin.afresh ? nullptr : "the first news is a whole picture"};
}

/// The input is taken to be unpacked, since a checksum would turn nearly every mutation away.
Parser::Outcome hubAnswers(const QByteArray& input) {
    clientIntake().happenings(input);
    clientIntake().alerts(input);
    const std::optional<hub::Answer> answer = clientIntake().answer(pack(input));
    for (const Trace& trace : answer ? answer->traces : QList<Trace>()) {
        for (const Point& point : trace) {
            if (!qIsFinite(point.value) || !TimeRange{{}, endOfTime}.contains(point.time))
                return {true, "every point can be drawn"};
        }
    }
    return {answer.has_value()};
}

Parser::Outcome hubQuestions(const QByteArray& input) {
    const std::optional<hub::Question> question = hub::Intake(intakeBound).question(input);
    if (!question)
        return {};
    const PuppetBoard shown(sampleVerdict());
    const auto taken = signedBy("ana", question->annotations, shown.board, hubTime);
    for (const Annotation& each : taken.value_or(QList<Annotation>())) {
        if (each.author != "ana" || each.time > hubTime || each.text.contains('\n'))
            return {true, "the hub signs and dates what it takes"};
        if (each.until - each.begins() > Annotation::longestSilence ||
            (!each.source.isEmpty() && each.source != "s"))
            return {true, "a silence is bounded, and of something that is watched"};
    }
    return {taken.has_value()};
}

Parser::Outcome hubUsers(const QByteArray& input) {
    const hub::Users users = hub::Users::parse(QString::fromUtf8(input));
    const bool letsNobodyIn = !users.holderOf({}) && !users.holderOf(input);
    return {!users.list.isEmpty(), letsNobodyIn ? nullptr : "only a token lets anyone in"};
}

} // namespace

QList<Parser> hubParsers() {
    using enum Annotation::Type;
    const Verdict verdict = sampleVerdict();
    const hub::Bulletin bulletin{.cursor = {.run = "run", .last = 7},
                                 .workspace = QString("a workspace with a long name").repeated(4),
                                 .afresh = true,
                                 .sources = {"s"},
                                 .items = {{.source = "s", .packed = {pack(hub::encodeVerdict(verdict))}}}};
    const hub::Answer answer{.verdicts = {verdict},
                             .traces = {{{hubTime, 0.5}, {.time = hubTime + 5s, .value = 3, .exact = 3}}}};
    const hub::Question question{
        .annotations = {
            {.time = hubTime, .text = "a note"},
            {.type = Acknowledgement, .finding = verdict.findings[0].key()},
            {.type = Silence, .source = "main", .pipeline = "one", .until = hubTime + 2h, .from = hubTime + 1h}}};
    return {
        {"hub_verdicts", hubVerdicts, {hub::encodeVerdict(verdict)}},
        {"hub_bulletins", hubBulletins, {codec::encode(bulletin), codec::encode(hub::Bulletin{.afresh = true})}},
        {"hub_answers", hubAnswers, {unpack(hub::encodeAnswer(answer)).value()}},
        {"hub_questions", hubQuestions, {codec::encode(question)}},
        {"hub_users", hubUsers, {"# The team\nsha256:" + QByteArray(64, 'a') + " operator Ana Silva\r\n"}}};
}

} // namespace hw::test
