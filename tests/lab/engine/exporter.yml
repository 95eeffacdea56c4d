# Gives Debezium's beans the names that Debezium Server's own rules give them.
includeObjectNames: ["debezium.*:*"]
rules:
  - pattern: '^debezium\.(\w+)<type=connector-metrics, context=(\w+), server=([\w.-]+), key=(.*)><>RowsScanned:'
    name: debezium_metrics_RowsScanned
    type: GAUGE
    labels: {plugin: $1, context: $2, name: $3, table: $4}
  - pattern: '^debezium\.(\w+)<type=connector-metrics, context=(\w+), server=([\w.-]+)><>(\w+):'
    name: debezium_metrics_$4
    type: GAUGE
    labels: {plugin: $1, context: $2, name: $3}
