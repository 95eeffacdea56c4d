# How the source becomes libraries, and what keeps a first build short.
#
# Each library is compiled as one unit, so that Qt's containers are instantiated once for it, after a precompiled
# header. Most of the time that is left goes to the optimiser, so only the code that runs for every sample, row or
# pixel gets all of it.

# highwater_headers(NAME USES targets... HEADERS headers...) precompiles those headers for libraries to share.
function(highwater_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HEADERS")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} STATIC ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  set_target_properties(${name} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
  target_link_libraries(${name} PUBLIC ${arg_USES})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
endfunction()

function(highwater_use_headers target headers)
  target_link_libraries(${target} PUBLIC ${headers})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
endfunction()

# Adds moc's code for those headers to the target's own unit. AUTOMOC would make that a second unit, and would have
# moc read all of Qt's headers for each class. clang-tidy is kept out of that code, which renames signals' parameters.
add_custom_target(mocs)
function(highwater_moc target)
  qt_wrap_cpp(generated ${ARGN} OPTIONS --no-notes)
  list(TRANSFORM generated REPLACE "^.+$" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  string(CONCAT includes "" ${includes})
  file(CONFIGURE OUTPUT ${target}_mocs.cpp CONTENT "#ifndef __clang_analyzer__\n${includes}#endif\n")
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}_mocs.cpp)
  set_target_properties(${target} PROPERTIES AUTOMOC OFF)
  add_custom_target(${target}_mocs DEPENDS ${generated})
  add_dependencies(${target} ${target}_mocs)
  add_dependencies(mocs ${target}_mocs)
endfunction()

# highwater_library(NAME FOLDERS... [HOT] HEADERS name [USES targets...]) makes one library of the sources in those
# folders. HOT marks one that is worth optimising fully.
function(highwater_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg HOT HEADERS USES)
  add_library(${name} STATIC)
  set(sources)
  foreach(folder IN LISTS arg_UNPARSED_ARGUMENTS)
    file(GLOB found CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    list(APPEND sources ${found})
  endforeach()
  target_sources(${name} PRIVATE ${sources})
  list(FILTER sources INCLUDE REGEX "\\.h$")
  highwater_moc(${name} ${sources})
  target_link_libraries(${name} PUBLIC ${arg_USES})
  highwater_use_headers(${name} ${arg_HEADERS})
  # From version 13, GCC refuses a precompiled header that was made at another level of optimisation.
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13 AND NOT arg_HOT)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Og>)
  endif()
endfunction()
