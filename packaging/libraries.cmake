# How the source becomes libraries, and what keeps a first build short.
#
# Each library is compiled as one unit, so that Qt's containers are instantiated once for it, after a precompiled
# header. Most of the time that is left goes to the optimiser, so only the code that runs for every sample, row or
# pixel gets all of it.

set(HIGHWATER_COLD_OPTIMISATION "" CACHE STRING "A flag such as -Os, for the libraries that are not HOT")

# highwater_headers(NAME USES targets... HEADERS headers...) precompiles those headers for libraries to share.
# A compiler refuses what was precompiled at another level of optimisation, so HOT libraries may need a copy.
function(highwater_headers name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;HEADERS")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  foreach(target ${name} ${name}_hot)
    add_library(${target} STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(${target} PROPERTIES AUTOMOC OFF UNITY_BUILD OFF)
    target_link_libraries(${target} PUBLIC ${arg_USES})
    target_precompile_headers(${target} PRIVATE ${arg_HEADERS})
  endforeach()
  target_compile_options(${name} PRIVATE ${HIGHWATER_COLD_OPTIMISATION})
endfunction()

# highwater_use_headers(TARGET HEADERS [HOT])
function(highwater_use_headers target headers)
  if(NOT HOT IN_LIST ARGN)
    target_compile_options(${target} PRIVATE ${HIGHWATER_COLD_OPTIMISATION})
  elseif(HIGHWATER_COLD_OPTIMISATION)
    set(headers ${headers}_hot)
  endif()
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
  if(arg_HOT)
    highwater_use_headers(${name} ${arg_HEADERS} HOT)
  else()
    highwater_use_headers(${name} ${arg_HEADERS})
  endif()
endfunction()
