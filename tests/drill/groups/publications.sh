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

control table-added "A table is added to the list, and Debezium publishes it as it restarts"
drill_table_added() {
    capturing added public.orders '{"publication.autocreate.mode": "filtered"}'
    watch_flow added '{"open_after": "4s"}'
    rest connectors/added-source/config -X PATCH --data '{"table.include.list": "public.orders,public.returns"}'
    keep_writing added
    expect_calm --pipeline added -- delivered added
}
