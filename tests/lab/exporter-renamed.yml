# Gives the names that Strimzi's example gives Connect's beans, and Debezium's example its own.
lowercaseOutputName: true
lowercaseOutputLabelNames: true
includeObjectNames: ["debezium.*:*", "kafka.connect:*", "kafka.producer:type=producer-metrics,*"]
rules:
  - pattern: '^debezium\.(\w+)<type=connector-metrics, context=(\w+), server=([\w.-]+), key=(.*)><>RowsScanned:'
    name: debezium_metrics_rowsscanned
    labels: {plugin: $1, context: $2, name: $3, table: $4}
  - pattern: '^debezium\.(\w+)<type=connector-metrics, context=(\w+), server=([\w.-]+)><>(\w+):'
    name: debezium_metrics_$4
    labels: {plugin: $1, context: $2, name: $3}
  - pattern: '^kafka\.connect<type=app-info, client-id=(.*)><>start-time-ms:'
    name: kafka_connect_start_time_seconds
    valueFactor: 0.001
    labels: {clientId: $1}
  - pattern: '^kafka\.connect<type=connector-task-metrics, connector=(.*), task=(\d+)><>status: (\w+)'
    name: kafka_connect_connector_status
    value: 1
    labels: {connector: $1, task: $2, status: $3}
  - pattern: '^kafka\.connect<type=(source-task|task-error)-metrics, connector=(.*), task=(\d+)><>([\w-]+):'
    name: kafka_connect_$1_$4
    type: GAUGE
    labels: {connector: $2, task: $3}
  - pattern: '^kafka\.producer<type=producer-metrics, client-id=(.*)><>([\w-]+-total):'
    name: kafka_producer_$2
    type: GAUGE
    labels: {clientId: $1}
