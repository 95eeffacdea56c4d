highwater_library(hw_hub ${CMAKE_CURRENT_SOURCE_DIR} HEADERS hw_model_headers USES hw_report OpenSSL::SSL)

# Beast is all headers. It is slow to compile, so its one user stays out of the unit that the rest is joined into.
find_path(BEAST_INCLUDE_DIR boost/beast.hpp REQUIRED)
target_include_directories(hw_hub SYSTEM PRIVATE ${BEAST_INCLUDE_DIR})
set_source_files_properties(http_server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(WIN32)
  target_link_libraries(hw_hub PRIVATE ws2_32 mswsock)
endif()
