# There is no windeployqt for a Linux host, so this names Qt's plugins, and deploy.cmake follows the imports.
foreach(plugin platforms/qwindows platforms/qoffscreen tls/qopensslbackend sqldrivers/qsqlite iconengines/qsvgicon
    imageformats/qsvg)
  cmake_path(GET plugin PARENT_PATH kind)
  install(FILES ${HIGHWATER_QT_PLUGINS}/${plugin}.dll DESTINATION bin/${kind})
endforeach()
install(FILES ${HIGHWATER_LIBRARIES}/bin/libpq.dll DESTINATION bin)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/qt.conf DESTINATION bin)

set(library_folders ${HIGHWATER_LIBRARIES}/bin ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
install(CODE "
  set(library_folders \"${library_folders}\")
  set(objdump \"${CMAKE_OBJDUMP}\")
  set(strip \"${CMAKE_STRIP}\")
")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/deploy.cmake)

# The compiler's run-time libraries are bundled too.
install(FILES /usr/share/doc/gcc-mingw-w64-base/copyright DESTINATION licences/bundled RENAME gcc-runtime.txt)
install(FILES /usr/share/doc/mingw-w64-common/copyright DESTINATION licences/bundled RENAME mingw-w64-runtime.txt)
install(FILES ${PROJECT_SOURCE_DIR}/packaging/sources.txt DESTINATION licences/bundled RENAME SOURCES.txt)
