# shellcheck shell=bash disable=SC2154,SC2016
# Changes that a MariaDB connector passes over while it goes on streaming.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"

prepare() {
    lab start mariadb kafka connect
}

# logging_connector DATABASE [SETTINGS_JSON] starts a connector that takes signals from a file, and watches it.
logging_connector() {
    mariadb_connector "$1" "$(jq -s --arg signals "$out/signals" '{"signal.enabled.channels": "file", "signal.file": $signals} + add' <<<"${2:-}")"
    watch_connect
}

# expect_doubt DATABASE WORDS [CHECK] also sends the signal that the finding asks for.
expect_doubt() {
    expect_finding --pipeline "$1" --rule connector.may_have_skipped --says "$2" --check "${3-skip}" -- delivered "$1"
    reported '.flows[0].complete_up_to == null' >/dev/null || flunk "the flow is called complete although rows are missing"
    jq -nc --arg table "$1.orders" '{id: "repair", type: "execute-snapshot", data: {type: "blocking", "data-collections": [$table]}}' >"$out/signals"
    expect_recovery delivered "$1"
}

incident binlog-statements "A session logs its changes as statements"
drill_binlog_statements() {
    logging_connector stated
    sql stated "SET binlog_format = STATEMENT; INSERT INTO orders (item) VALUES ('one'), ('two')"
    staged
    expect_doubt stated binlog_format ''
}

control statements-elsewhere "A session logs changes to another database's table as statements"
drill_statements_elsewhere() {
    logging_connector bystander
    mariadb_sql "CREATE DATABASE other; CREATE TABLE other.orders (item text); SET binlog_format = STATEMENT;
        INSERT INTO other.orders SELECT item FROM bystander.orders"
    eventually 30 grep -q 'Received DML' "$dir/connect.log"
    keep_writing bystander
    expect_calm --for 15 --pipeline bystander -- delivered bystander
}

has_offsets() {
    rest "connectors/$1-source/offsets" | jq -e '.offsets != []'
}

# start_afresh DATABASE deletes the connector's offsets, after rows that it has not read.
start_afresh() {
    eventually 90 has_offsets "$1"
    sleep 3
    stop_connector "$1-source"
    insert "$1" 3
    eventually 60 rest "connectors/$1-source/offsets" -X DELETE
    sleep 3
    rest "connectors/$1-source/resume" -X PUT
    staged
}

incident offsets-deleted "A connector's offsets are deleted, and its snapshot.mode copies no rows"
drill_offsets_deleted() {
    logging_connector bare
    configure bare-source "$(rest connectors/bare-source/config | jq '."snapshot.mode" = "no_data"')"
    start_afresh bare
    expect_doubt bare 'offsets were found to be deleted'
}

control offsets-deleted-copied "A connector's offsets are deleted, and its snapshot.mode copies the rows"
drill_offsets_deleted_copied() {
    logging_connector copied
    start_afresh copied
    expect_calm --pipeline copied -- delivered copied
}

incident binlog-reset "RESET MASTER fails the task, which is restarted once the new binlog has passed its position"
drill_binlog_reset() {
    local position
    logging_connector rewound
    eventually 90 has_offsets rewound
    position=$(mariadb_sql 'SELECT @@gtid_binlog_pos')
    mariadb_sql 'FLUSH BINARY LOGS'
    sleep 1
    mariadb_sql 'RESET MASTER'
    staged
    sql rewound "$(yes "INSERT INTO orders (item) VALUES ('item');" | head -n $((${position##*-} + 20)))"
    expect_finding --pipeline rewound --rule connector.task_failed --says 'delete its offsets' \
        --never 'restart the failed|when_needed' -- delivered rewound
    rest 'connectors/rewound-source/restart?includeTasks=true&onlyFailed=true' -X POST
    staged
    expect_doubt rewound 'no longer had the changes'
}
