# shellcheck shell=bash disable=SC2154,SC2016,SC2034
# Tables that a connector is meant to capture, and that PostgreSQL does not send it.

# shellcheck source=tests/drill/flows.sh
source "$drills/flows.sh"
# shellcheck source=tests/drill/consumers.sh
source "$drills/consumers.sh"

prepare() {
    lab start postgres kafka connect
}

# capturing DATABASE TABLES [SETTINGS_JSON] starts a connector that takes signals from a file.
capturing() {
    postgres_connector "$1" "$(jq -s --arg tables "$2" --arg signals "$out/signals" '{"table.include.list": $tables,
        "signal.enabled.channels": "source,file", "signal.file": $signals, "read.only": "true"} + add' <<<"${3:-}")"
}

# expect_unsent DATABASE TABLE WORDS
expect_unsent() {
    staged
    keep_doing "$1" 1 insert "$1" 5 "$2"
    expect_finding --pipeline "$1" --rule connector.table_not_published --severity critical --says "public.$2.*$3" \
        -- delivered "$1" "$2"
    reported '.flows[0].complete_up_to == null' >/dev/null || flunk "the flow is called complete although rows are missing"
}

# expect_snapshot_to_repair DATABASE TABLE follows the removal of the cause.
expect_snapshot_to_repair() {
    expect_missed "$@"
    jq -nc --arg table "public.$2" '{id: "repair", type: "execute-snapshot", data: {"data-collections": [$table]}}' >"$out/signals"
    expect_recovery delivered "$@"
}

incident table-unpublished "A captured table is dropped from the publication, and later added again"
drill_table_unpublished() {
    capturing partial public.orders '{"publication.autocreate.mode": "filtered"}'
    watch_flow partial
    sql partial "ALTER PUBLICATION dbz_publication DROP TABLE orders"
    expect_unsent partial orders 'ALTER PUBLICATION'
    sql partial "ALTER PUBLICATION dbz_publication ADD TABLE orders"
    expect_snapshot_to_repair partial orders
}

# signal_by_kafka DATABASE DATA_JSON
signal_by_kafka() {
    echo "$1|"'{"id": "'"$RANDOM"'", "type": "execute-snapshot", "data": '"$2}" | kcat -b "$(address kafka)" -P -t signals -K '|'
}

has_scanned() {
    grep -q 'Incremental Snapshot.*TABLE_SCAN_COMPLETED' "$dir/connect.log"
}

incident filtered-snapshot "After that, a snapshot with a filter copies one row of the table"
drill_filtered_snapshot() {
    make_topic signals --if-not-exists
    capturing sifted public.orders '{"publication.autocreate.mode": "filtered", "signal.enabled.channels": "kafka",
        "signal.kafka.topic": "signals", "signal.kafka.bootstrap.servers": "'"$(address kafka)"'", "signal.poll.interval.ms": "1000"}'
    watch_sources '[{name: "pg", type: "postgres", url: "postgres://127.0.0.1:'"$(port postgres)"'/sifted", username: "lab"},
        {name: "cdc", type: "debezium", connect_url: .connect, jolokia_url: .jolokia, kafka: {bootstrap: .kafka, signal_topic: "signals"}}]'
    sql sifted "ALTER PUBLICATION dbz_publication DROP TABLE orders"
    expect_unsent sifted orders 'ALTER PUBLICATION'
    sql sifted "ALTER PUBLICATION dbz_publication ADD TABLE orders"
    expect_missed sifted
    signal_by_kafka sifted '{"data-collections": ["public.orders"], "additional-conditions": [{"data-collection": "public.orders", "filter": "id = 5"}]}'
    eventually 60 has_scanned
    staged
    expect_finding --pipeline sifted --rule connector.missed_changes --for 20 --check skip -- delivered sifted
    signal_by_kafka sifted '{"data-collections": ["public.orders"], "additional-conditions": []}'
    expect_recovery delivered sifted
}

incident table-unlogged "A captured table is made UNLOGGED, and later logged again"
drill_table_unlogged() {
    capturing unlogged public.orders
    watch_flow unlogged
    sql unlogged "ALTER TABLE orders SET UNLOGGED"
    expect_unsent unlogged orders 'SET LOGGED'
    sql unlogged "ALTER TABLE orders SET LOGGED"
    expect_snapshot_to_repair unlogged orders
}

partition_orders() {
    sql "$1" "ALTER TABLE orders RENAME TO orders_old;
        CREATE TABLE orders (LIKE orders_old INCLUDING ALL) PARTITION BY RANGE (id);
        CREATE TABLE orders_rest PARTITION OF orders DEFAULT"
}

publish_via_root() {
    sql "$1" "ALTER PUBLICATION dbz_publication SET (publish_via_partition_root)"
}

incident table-partitioned "A captured table is partitioned, so that its changes come under another name"
drill_table_partitioned() {
    capturing parted public.orders
    watch_flow parted
    partition_orders parted
    expect_unsent parted orders 'publish_via_partition_root'
    publish_via_root parted
    expect_snapshot_to_repair parted orders
}

control table-partitioned-whole "A captured table is partitioned, with publish_via_partition_root, beside an unlogged table that a pattern matches"
drill_table_partitioned_whole() {
    capturing whole 'public.orders,public.scratch_.*'
    publish_via_root whole
    watch_flow whole
    partition_orders whole
    sql whole "CREATE UNLOGGED TABLE scratch_1 (id int)"
    keep_writing whole
    expect_calm --pipeline whole -- delivered whole
}

# with_old_partition DATABASE publishes orders by its partitions, of which one is full and no longer written to.
with_old_partition() {
    capturing "$1" 'public.orders(_rest|_2020)?' '{"publication.autocreate.mode": "filtered"}'
    partition_orders "$1"
    sql "$1" "CREATE TABLE orders_2020 PARTITION OF orders FOR VALUES FROM (-100) TO (0);
        ALTER PUBLICATION dbz_publication SET TABLE orders"
}

has_counted_write() {
    [[ $(sql "$1" "SELECT pg_stat_get_tuples_inserted('orders_2020'::regclass)") == 1 ]]
}

control partition-detached "An old partition is detached, which takes it out of the publication, and its table gets a new column"
drill_partition_detached() {
    with_old_partition shed
    sql shed "INSERT INTO orders_2020 (id) VALUES (-1)"
    eventually 30 has_counted_write shed
    watch_flow shed
    sql shed "ALTER TABLE orders DETACH PARTITION orders_2020; ALTER TABLE orders ADD COLUMN note text"
    keep_doing shed 1 insert shed 5 orders_rest
    expect_calm --pipeline shed -- delivered shed orders_rest
    reported 'any(.pipelines[].blind_spots[]?; test("detached partition: public.orders_2020"))' >/dev/null ||
        flunk "the detached partition is not named as a blind spot"
}

incident detached-written "A detached partition is still written to"
drill_detached_written() {
    with_old_partition astray
    watch_flow astray
    sql astray "ALTER TABLE orders DETACH PARTITION orders_2020"
    expect_unsent astray orders_2020 'ALTER PUBLICATION'
}

# watch_partitions DATABASE captures orders as a whole, with one full partition, beside a table that has been loaded.
watch_partitions() {
    capturing "$1" public.orders
    publish_via_root "$1"
    partition_orders "$1"
    sql "$1" "CREATE TABLE orders_2020 PARTITION OF orders FOR VALUES FROM (1000) TO (1100);
        CREATE TABLE loaded (LIKE orders INCLUDING ALL); INSERT INTO loaded (id) VALUES (1101), (1102)"
    sql "$1" "INSERT INTO orders (id) VALUES (1001)"
    eventually 30 has_counted_write "$1"
    watch_flow "$1"
}

incident partition-attached "A table is loaded, and then attached as a partition"
drill_partition_attached() {
    watch_partitions joined
    sql joined "ALTER TABLE orders ATTACH PARTITION loaded FOR VALUES FROM (1100) TO (1200)"
    staged
    expect_finding --pipeline joined --rule connector.may_have_skipped --says 'snapshot of public.orders\.' --check skip -- delivered joined
    jq -nc '{id: "repair", type: "execute-snapshot", data: {"data-collections": ["public.orders"]}}' >"$out/signals"
    expect_recovery delivered joined
}

incident attached-after-snapshot "The statistics are reset, a snapshot is taken, and only then is a loaded table attached"
drill_attached_after_snapshot() {
    watch_partitions late
    sql late "ANALYZE loaded"
    sql late "SELECT pg_stat_reset()"
    sleep 12
    jq -nc '{id: "early", type: "execute-snapshot", data: {"data-collections": ["public.orders"]}}' >"$out/signals"
    eventually 60 grep -q "late.*Incremental Snapshot.*TABLE_SCAN_COMPLETED" "$dir/connect.log"
    sql late "ALTER TABLE orders ATTACH PARTITION loaded FOR VALUES FROM (1100) TO (1200)"
    staged
    expect_finding --pipeline late --rule connector.may_have_skipped --check skip -- delivered late
}

control last-partition-dropped "A published table loses its last partition, and later gets a new one"
drill_last_partition_dropped() {
    with_old_partition bare
    watch_flow bare
    sql bare "DROP TABLE orders_2020, orders_rest"
    sleep 25
    sql bare "CREATE TABLE orders_rest PARTITION OF orders DEFAULT"
    insert bare 5
    expect_calm --pipeline bare -- delivered bare orders_rest
}

control partition-put-back "A full partition is detached and put back, and an empty table is attached and then written to"
drill_partition_put_back() {
    watch_partitions returned
    sql returned "ALTER TABLE orders DETACH PARTITION orders_2020; CREATE TABLE empty (LIKE orders INCLUDING ALL)"
    sleep 15
    sql returned "ALTER TABLE orders ATTACH PARTITION orders_2020 FOR VALUES FROM (1000) TO (1100);
        ALTER TABLE orders ATTACH PARTITION empty FOR VALUES FROM (1200) TO (1300); INSERT INTO orders (id) VALUES (1002), (1201)"
    expect_calm --pipeline returned -- delivered returned
}

# set_list DATABASE TABLES returns when the task streams with that list.
set_list() {
    local starts
    starts=$(grep -c "$1-source.*Processing messages" "$dir/connect.log")
    rest "connectors/$1-source/config" -X PATCH --data '{"table.include.list": "'"$2"'"}'
    eventually 60 has_started_more_than "$1" "$starts"
}

has_started_more_than() {
    (($(grep -c "$1-source.*Processing messages" "$dir/connect.log") > $2))
}

incident table-relisted "A table is taken off the list, written to, and put back"
drill_table_relisted() {
    capturing relisted public.orders,public.returns
    watch_flow relisted
    set_list relisted public.returns
    insert relisted 5
    insert relisted 5 returns
    eventually 60 delivered relisted returns
    sleep 3
    set_list relisted public.orders,public.returns
    staged
    expect_finding --pipeline relisted --rule connector.may_have_skipped --says 'public.orders' --check skip -- delivered relisted
    jq -nc '{id: "repair", type: "execute-snapshot", data: {"data-collections": ["public.orders"]}}' >"$out/signals"
    expect_recovery delivered relisted
}

control table-added "A table is added to the list, and Debezium publishes it as it restarts"
drill_table_added() {
    capturing added public.orders '{"publication.autocreate.mode": "filtered"}'
    watch_flow added '{"open_after": "4s"}'
    rest connectors/added-source/config -X PATCH --data '{"table.include.list": "public.orders,public.returns"}'
    keep_writing added
    expect_calm --pipeline added -- delivered added
}
