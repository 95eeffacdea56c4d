highwater_library(hw_wiring demo wiring HEADERS hw_model_headers USES hw_hub hw_systems)
highwater_library(hw_app commands wiring/window HEADERS hw_widget_headers USES hw_wiring hw_pages)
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
