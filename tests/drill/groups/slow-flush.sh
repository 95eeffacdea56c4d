# shellcheck shell=bash disable=SC2154
# A standalone worker that commits offsets once a minute, as Kafka Connect does by default.

prepare() {
    HIGHWATER_LAB_WORKER=offset.flush.interval.ms=60000 lab start postgres kafka connect
}

control default-flush "Offsets are committed only every 60 s"
drill_default_flush() {
    postgres_connector unhurried
    keep_writing unhurried
    watch_connect
    expect_calm --for 100 --pipeline unhurried --state streaming -- delivered unhurried
}

control default-flush-idle "The same, with a few rows and then silence"
drill_default_flush_idle() {
    postgres_connector sparse
    watch_connect
    insert sparse 3
    expect_calm --for 70 --pipeline sparse --state quiet -- delivered sparse
}

incident connect-killed "The Connect worker is killed"
drill_connect_killed() {
    postgres_connector abandoned
    keep_writing abandoned
    watch_connect
    afterwards revive connect
    lab kill connect
    expect_finding --rule 'source.(unreachable|partly_readable)' --cause "Connect.*$(port connect)" -- delivered abandoned
    if reported 'any(.pipelines[]; .health == "ok")'; then flunk "false ok: a pipeline of the dead worker"; fi
}
