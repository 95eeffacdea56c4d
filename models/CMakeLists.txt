highwater_headers(hw_model_headers
  USES Qt6::Core Qt6::Network tl::expected QCoro6::Coro QCoro6::Core QCoro6::Network
  HEADERS <QCoreApplication> <QCoroTask> <QCryptographicHash> <QDateTime> <QFileInfo> <QFutureWatcher> <QJsonArray>
    <QJsonDocument> <QNetworkReply> <QRegularExpression> <QTimer> <QUrlQuery> board/board.h board/system_models.h
    clients/http/session.h core/worker.h source/system.h)

highwater_library(hw_core core text clients/http clients/jolokia clients/kafka clients/pgwire clients/prometheus
  source HOT
  HEADERS hw_model_headers USES PkgConfig::RdKafka PkgConfig::Pq PkgConfig::Deflate)
highwater_library(hw_services alerts workspace HEADERS hw_model_headers USES hw_core qt6keychain)
highwater_library(hw_engine engine flows history feed board HOT
  HEADERS hw_model_headers USES hw_services Qt6::Sql PkgConfig::Zstd)
highwater_library(hw_report report HEADERS hw_model_headers USES hw_engine)

add_library(hw_systems INTERFACE)
file(GLOB systems CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/systems systems/*)
# One source of these can have ten thousand pipelines.
set(optimising_cockroach HOT)
set(optimising_couchdb HOT)
foreach(system IN LISTS systems)
  highwater_library(hw_${system} systems/${system} ${optimising_${system}} HEADERS hw_model_headers USES hw_core)
  target_link_libraries(hw_systems INTERFACE hw_${system})
endforeach()
