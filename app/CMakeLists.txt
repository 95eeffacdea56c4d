highwater_library(hw_demo demo USES hw_engine Qt6::HttpServer)
highwater_library(hw_app commands wiring USES hw_demo hw_shell hw_overview hw_wall hw_changefeeds hw_replications hw_snapshots hw_brokers)
target_compile_definitions(hw_app PRIVATE HIGHWATER_VERSION="${PROJECT_VERSION}")
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(hw_app highwater PREFIX / BASE ${resources}
  FILES ${resources}/themes/highwater.qss ${resources}/icons/chevron.svg ${resources}/icons/tick.svg ${resources}/icons/highwater.svg)

add_subdirectory(platform)
target_link_libraries(hw_app PUBLIC hw_platform)
qt_add_resources(hw_app licences PREFIX / BASE ${PROJECT_BINARY_DIR} FILES ${HIGHWATER_LICENCES})

add_executable(highwater main.cpp)
target_link_libraries(highwater PRIVATE hw_app)
set_target_properties(highwater PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
