include(GNUInstallDirs)
set(here ${CMAKE_CURRENT_LIST_DIR})
set(made ${CMAKE_CURRENT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/highwater)

foreach(program highwater highwater_windowless)
  target_link_options(${program} PRIVATE LINKER:-z,relro,-z,now)
endforeach()
install(TARGETS highwater)
install(TARGETS highwater_windowless DESTINATION libexec)
highwater_install_manual(${manual})

configure_file(${here}/highwater.desktop.in ${HIGHWATER_ID}.desktop @ONLY)
configure_file(${here}/metainfo.xml.in ${HIGHWATER_ID}.metainfo.xml @ONLY)
configure_file(${here}/mime.xml.in ${HIGHWATER_ID}.xml @ONLY)
foreach(name highwater.1 highwater-wall.desktop changelog copyright)
  configure_file(${here}/${name}.in ${name} @ONLY)
endforeach()
install(FILES ${made}/${HIGHWATER_ID}.desktop DESTINATION ${data}/applications)
install(FILES ${made}/${HIGHWATER_ID}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ${made}/${HIGHWATER_ID}.xml DESTINATION ${data}/mime/packages)
install(FILES ${made}/highwater.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${made}/copyright DESTINATION ${manual})
install(FILES ${made}/highwater-wall.desktop ${here}/highwater-record.service DESTINATION ${manual}/examples)

install(FILES ${here}/completion/highwater.bash DESTINATION ${data}/bash-completion/completions RENAME highwater)
install(FILES ${here}/completion/highwater.zsh DESTINATION ${data}/zsh/site-functions RENAME _highwater)
install(FILES ${here}/completion/highwater.fish DESTINATION ${data}/fish/vendor_completions.d)

install(FILES ${HIGHWATER_ICONS}/highwater.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${HIGHWATER_ID}.svg)
foreach(size 32 48 64 128 256)
  install(FILES ${HIGHWATER_ICONS}/highwater-${size}.png
    DESTINATION ${data}/icons/hicolor/${size}x${size}/apps RENAME ${HIGHWATER_ID}.png)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${here}/debian_policy.cmake)
set(CPACK_HIGHWATER_CHANGELOG ${made}/changelog)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_HOMEPAGE ${HIGHWATER_HOMEPAGE})
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-jetbrains-mono, libsecret-1-0, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
Highwater watches CockroachDB changefeeds, CouchDB replications, Debezium
connectors, and the PostgreSQL slots and Kafka under them. For each pipeline it
says how far the data has safely got, why it has stopped, and what to do.

It changes nothing in what it watches. Its commands need no display, and
"highwater check" exits as a monitoring plugin does.]])
include(CPack)
