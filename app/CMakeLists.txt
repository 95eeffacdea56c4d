highwater_library(hw_wiring demo wiring HEADERS hw_model_headers USES hw_hub hw_systems)
add_subdirectory(platform)
highwater_library(hw_commands commands HEADERS hw_model_headers USES hw_wiring hw_platform)
target_compile_definitions(hw_commands PRIVATE HIGHWATER_VERSION="${PROJECT_VERSION}")
highwater_library(hw_app commands/window wiring/window HEADERS hw_widget_headers USES hw_commands hw_pages)
target_compile_definitions(hw_app PRIVATE HIGHWATER_ID="${HIGHWATER_ID}")
set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(hw_app highwater PREFIX / BASE ${resources}
  FILES ${resources}/themes/highwater.qss ${resources}/icons/chevron.svg ${resources}/icons/tick.svg ${resources}/icons/highwater.svg)
qt_add_resources(hw_app licences PREFIX / BASE ${PROJECT_BINARY_DIR} FILES ${HIGHWATER_LICENCES})

add_executable(highwater main.cpp)
target_link_libraries(highwater PRIVATE hw_platform_heap hw_platform_libpq hw_app)
set_target_properties(highwater PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# `record` and `serve` go on in this, which loads none of the window's libraries.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(highwater_windowless windowless/main.cpp)
  target_link_libraries(highwater_windowless PRIVATE hw_platform_libpq hw_commands)
  # The linker keeps the first copy of a template. So the code that always runs goes first, and stays in few pages.
  target_link_options(highwater_windowless PRIVATE
    LINKER:--whole-archive,$<TARGET_FILE:hw_core>,$<TARGET_FILE:hw_engine>,$<TARGET_FILE:hw_services>,--no-whole-archive)
  set_target_properties(highwater_windowless PROPERTIES
    OUTPUT_NAME highwater RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  add_dependencies(highwater highwater_windowless)
endif()
