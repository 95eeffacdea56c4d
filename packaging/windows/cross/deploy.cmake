# Runs on installing: puts beside the program every DLL that it or a plugin imports, and strips them all. An import
# that is neither ours nor part of Windows 10 stops the build.
cmake_minimum_required(VERSION 3.24)
set(part_of_windows
  advapi32 api-ms-win-core-synch-l1-2-0 api-ms-win-core-winrt-l1-1-0 api-ms-win-core-winrt-string-l1-1-0
  authz comdlg32 crypt32 d3d9 d3d11 dnsapi dwmapi dwrite dxgi gdi32
  imm32 iphlpapi kernel32 mpr msvcrt mswsock netapi32 ole32 oleaut32 secur32 setupapi shcore shell32 shlwapi
  user32 userenv uxtheme version winhttp winmm ws2_32 wtsapi32)

set(bin "${CMAKE_INSTALL_PREFIX}/bin")
file(GLOB_RECURSE unread "${bin}/*.exe" "${bin}/*.com" "${bin}/*.dll")
while(unread)
  list(POP_FRONT unread binary)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${strip}" "${binary}")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${objdump}" --private-headers "${binary}" OUTPUT_VARIABLE headers)
  string(REGEX MATCHALL "DLL Name: [^\n]+" imports "${headers}")
  list(TRANSFORM imports REPLACE "DLL Name: " "")
  foreach(import IN LISTS imports)
    cmake_path(GET import STEM LAST_ONLY stem)
    string(TOLOWER "${stem}" stem)
    # Windows ignores letter case, and libpq.dll calls itself LIBPQ.dll.
    if(stem IN_LIST part_of_windows OR EXISTS "${bin}/${import}" OR EXISTS "${bin}/${stem}.dll")
      continue()
    endif()
    unset(library)
    find_file(library NAMES "${import}" "${stem}.dll" PATHS ${library_folders} NO_DEFAULT_PATH NO_CACHE)
    if(NOT library)
      message(FATAL_ERROR "${binary} needs ${import}, which is not bundled and is not known to be part of Windows 10")
    endif()
    file(INSTALL "${library}" DESTINATION "${bin}")
    cmake_path(GET library FILENAME name)
    list(APPEND unread "${bin}/${name}")
  endforeach()
endwhile()
