find_package(Qt6 REQUIRED COMPONENTS Test)
add_subdirectory(fuzz)

# UBSan is for the product: in the tests' own code it only lengthens the build. Relative names in QVERIFY's messages
# let a clone in another folder use what ccache has.
if(NOT MSVC)
  add_compile_options(-fno-sanitize=undefined -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)
endif()
# The QTRY macros of Qt 6.8 narrow their own timeout.
if(NOT MSVC AND Qt6_VERSION MATCHES "^6\\.8\\.")
  add_compile_options(-Wno-conversion)
endif()
# These tests share a release build with the installer, and optimising them would double its time.
if(MINGW)
  add_compile_options(-Og)
endif()

highwater_headers(hw_test_headers USES hw_wiring Qt6::Gui Qt6::Test
  HEADERS <QProcess> <QSignalSpy> <QTcpServer> support/rig.h support/suite.h)
highwater_library(hw_test_support support HEADERS hw_test_headers USES hw_platform OpenSSL::Crypto)
if(WIN32)
  set(system_file support/system/windows.cpp)
elseif(APPLE)
  set(system_file support/system/macos.cpp)
else()
  set(system_file support/system/linux.cpp)
endif()
target_sources(hw_test_support PRIVATE ${system_file})
set_source_files_properties(${system_file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
highwater_headers(hw_window_test_headers USES hw_test_support hw_app
  HEADERS <QApplication> <QProcess> <QSignalSpy> <QTcpServer> support/rig.h support/suite.h support/window/driving.h)
highwater_library(hw_window_support support/window HEADERS hw_window_test_headers)
target_compile_definitions(hw_test_support PRIVATE
  HIGHWATER_PROGRAM="${PROJECT_BINARY_DIR}/highwater${CMAKE_EXECUTABLE_SUFFIX}" HIGHWATER_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(hw_test_support highwater)

if(CMAKE_CXX_FLAGS MATCHES "sanitize=thread")
  add_library(hw_thread_sanitizer OBJECT threads/thread_sanitizer.cpp)
  target_link_libraries(hw_thread_sanitizer PRIVATE Qt6::Core)
  target_link_libraries(hw_wiring INTERFACE $<TARGET_OBJECTS:hw_thread_sanitizer>)
  add_dependencies(hw_wiring hw_thread_sanitizer)
  target_link_options(hw_wiring INTERFACE
    LINKER:--wrap=_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv
    LINKER:--wrap=_ZN7QThread5startENS_8PriorityE LINKER:--wrap=_ZN7QThread4waitE14QDeadlineTimer
    LINKER:--wrap=_ZN11QThreadPool5startESt8functionIFvvEEi LINKER:--wrap=_ZNK20QFutureInterfaceBase6derefTEv)
endif()

# `./dev bench` builds these with the release flags.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND HIGHWATER_QT_CHARTS)
  file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp bench/*.h)
  add_executable(bench EXCLUDE_FROM_ALL ${sources} support/certificate.cpp support/flood_server.cpp)
  add_executable(empty_chart EXCLUDE_FROM_ALL bench/peer/empty_chart.cpp)
  target_link_libraries(bench PRIVATE hw_platform_heap hw_platform_libpq hw_app)
  target_link_libraries(empty_chart PRIVATE Qt6::Charts)
  target_compile_definitions(bench PRIVATE
    HIGHWATER_PROGRAM="$<TARGET_FILE:highwater>" HIGHWATER_EMPTY_CHART="$<TARGET_FILE:empty_chart>")
  add_dependencies(bench highwater empty_chart)
endif()

# Freed memory is overwritten, so that its use shows even inside Qt, which the sanitizer does not watch.
set(sanitizer_options ASAN_OPTIONS=max_free_fill_size=4096
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0)

# A connection to a closed port takes seconds to fail on Windows, and Wine's sockets are slow.
set(suite_seconds 900)
if(WIN32)
  set(suite_seconds 2700)
endif()
math(EXPR function_milliseconds "(${suite_seconds} - 50) * 1000")

# One executable for each folder, and one CTest test for each NAME_test.cpp in it.
foreach(kind unit ui live)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${kind}/*.cpp ${kind}/*.h)
  add_executable(${kind}_tests ${sources})
  set_target_properties(${kind}_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 14)
  list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM suite)
    string(REGEX REPLACE "_test$" "" name "${kind}.${suite}")
    add_test(NAME ${name} COMMAND ${kind}_tests ${suite})
    set_tests_properties(${name} PROPERTIES LABELS ${kind} TIMEOUT ${suite_seconds}
      ENVIRONMENT "${sanitizer_options};QTEST_FUNCTION_TIMEOUT=${function_milliseconds}")
  endforeach()
endforeach()
# At this scale, the edges of what is painted again fall within pixels.
add_test(NAME ui.idle_scaled COMMAND ui_tests idle_test theCrosshairLeavesNoTrail)
set_tests_properties(ui.idle_scaled PROPERTIES LABELS ui TIMEOUT ${suite_seconds}
  ENVIRONMENT "${sanitizer_options};QT_SCALE_FACTOR=1.25")
# The engine's tests link no widgets.
highwater_use_headers(unit_tests hw_test_headers)
target_link_libraries(unit_tests PRIVATE hw_test_support)
foreach(tests ui_tests live_tests)
  highwater_use_headers(${tests} hw_window_test_headers)
  target_link_libraries(${tests} PRIVATE hw_window_support)
endforeach()
