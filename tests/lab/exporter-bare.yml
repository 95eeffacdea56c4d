# No rules, so each series is named after its bean.
includeObjectNames: ["debezium.*:*", "kafka.connect:*", "kafka.producer:type=producer-metrics,*"]
