# Gathers the licence of Highwater and of each dependency into build/…/licences, for About and for the installers.
# A file holds a name, a licence, an empty line, and the text that came with the installed dependency.

set(HIGHWATER_LICENCES "")
# The folder of the libraries that an installer bundles. The cross-build for Windows lays its own out as vcpkg does.
if(VCPKG_INSTALLED_DIR)
  set(HIGHWATER_LIBRARIES ${VCPKG_INSTALLED_DIR}/${VCPKG_TARGET_TRIPLET})
endif()

# highwater_licence(NAME LICENCE CANDIDATE...) takes the text from the first candidate file that exists.
function(highwater_licence name licence)
  set(text "")
  foreach(candidate IN LISTS ARGN)
    if(EXISTS ${candidate})
      file(READ ${candidate} text)
      break()
    endif()
  endforeach()
  if(text STREQUAL "")
    set(HIGHWATER_LICENCES_MISSING ${HIGHWATER_LICENCES_MISSING} ${name} PARENT_SCOPE)
    set(text "This build uses the system's ${name}. Its licence is among the files of that package.\n")
  endif()

  # Debian's files only point to the common licences.
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" references "${text}")
  list(REMOVE_DUPLICATES references)
  foreach(reference IN LISTS references)
    if(EXISTS ${reference})
      file(READ ${reference} common)
      string(APPEND text "\n\n${reference}:\n\n${common}")
    endif()
  endforeach()

  string(REPLACE " " "-" stem "${name}")
  set(file ${PROJECT_BINARY_DIR}/licences/${stem}.txt)
  file(WRITE ${file}.new "${name}\n${licence}\n\n${text}")
  file(COPY_FILE ${file}.new ${file} ONLY_IF_DIFFERENT)
  file(REMOVE ${file}.new)
  set(HIGHWATER_LICENCES ${HIGHWATER_LICENCES} ${file} PARENT_SCOPE)
endfunction()

macro(highwater_dependency name licence vcpkg_port debian_package)
  highwater_licence("${name}" "${licence}" ${HIGHWATER_LIBRARIES}/share/${vcpkg_port}/copyright
    /usr/share/doc/${debian_package}/copyright)
endmacro()

# Debian's file for Boost runs to 2 MB, of which one paragraph applies to Beast.
file(GLOB boost_notice /usr/share/doc/libboost1.*-dev/copyright)
if(boost_notice)
  list(GET boost_notice 0 boost_notice)
  file(READ ${boost_notice} boost_notice)
  if(boost_notice MATCHES "( Boost Software License - Version 1.0[^\n]*\n( [^\n]*\n)+)")
    file(WRITE ${PROJECT_BINARY_DIR}/boost-licence.txt "${CMAKE_MATCH_1}")
  endif()
endif()

highwater_licence(Highwater GPL-3.0-or-later ${PROJECT_SOURCE_DIR}/LICENSE)
highwater_dependency(Qt LGPL-3.0-only qtbase qt6-base-dev)
if(HIGHWATER_QT_CHARTS)
  highwater_dependency("Qt Charts" GPL-3.0-only qtcharts qt6-charts-dev)
endif()
highwater_dependency("Qt SVG" LGPL-3.0-only qtsvg qt6-svg-dev)
highwater_licence(Boost.Beast BSL-1.0 ${HIGHWATER_LIBRARIES}/share/boost-beast/copyright
  ${PROJECT_BINARY_DIR}/boost-licence.txt)
highwater_dependency(QCoro MIT qcoro qcoro-qt6-dev)
highwater_dependency(QtKeychain BSD-2-Clause qtkeychain-qt6 qtkeychain-qt6-dev)
if(Jemalloc_FOUND)
  highwater_dependency(jemalloc BSD-2-Clause jemalloc libjemalloc-dev)
endif()
highwater_dependency(libdeflate MIT libdeflate libdeflate-dev)
highwater_dependency(libpq PostgreSQL libpq libpq-dev)
highwater_dependency(librdkafka BSD-2-Clause librdkafka librdkafka-dev)
highwater_dependency(OpenSSL Apache-2.0 openssl openssl)
highwater_dependency(SQLite "Public domain" sqlite3 libsqlite3-0)
highwater_dependency(tl-expected CC0-1.0 tl-expected libexpected-dev)
highwater_dependency(Zstandard BSD-3-Clause zstd libzstd-dev)
