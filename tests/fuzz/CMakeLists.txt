# Every test build compiles the entry points, so that they are linted and cannot rot. Only `./dev fuzz` links them.
add_library(hw_fuzz OBJECT fuzz.cpp)
target_link_libraries(hw_fuzz PUBLIC hw_wiring)
if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz ../support/parsers.cpp ../support/reply_parsers.cpp ../support/hub_parsers.cpp)
  target_link_libraries(fuzz PRIVATE hw_fuzz)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()
