highwater_library(hw_core core text USES Qt6::Core tl::expected QCoro6::Coro)
highwater_library(hw_clients clients/http clients/jolokia clients/kafka clients/prometheus source
  USES hw_core Qt6::Network QCoro6::Core QCoro6::Network PkgConfig::RdKafka PkgConfig::Deflate)
highwater_library(hw_engine engine history alerts workspace feed board report
  USES hw_clients Qt6::Sql PkgConfig::Zstd qt6keychain)

highwater_library(hw_cockroach systems/cockroach USES hw_clients)
highwater_library(hw_couchdb systems/couchdb USES hw_clients)
highwater_library(hw_debezium systems/debezium USES hw_clients)
highwater_library(hw_kafka systems/kafka USES hw_clients)
