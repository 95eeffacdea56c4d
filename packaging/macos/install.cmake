include(${CMAKE_CURRENT_LIST_DIR}/bundle.cmake)
highwater_install_manual(${contents}/Resources)

# The bundled libraries find each other through this path. macdeployqt adds it only in place of one that it removes.
set_target_properties(highwater PROPERTIES INSTALL_RPATH @executable_path/../Frameworks)
target_link_options(highwater PRIVATE LINKER:-headerpad_max_install_names)

# It takes no platform plugin but Cocoa's, and --screenshot needs the offscreen one.
install(FILES $<TARGET_FILE:Qt6::QOffscreenIntegrationPlugin> DESTINATION ${contents}/PlugIns/platforms)
install(CODE [[
  set(app "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/Highwater.app")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "$<TARGET_FILE:Qt6::macdeployqt>" "${app}"
    "-libpath=$<TARGET_FILE_DIR:Qt6::Core>"
    "-executable=${app}/Contents/PlugIns/platforms/$<TARGET_FILE_NAME:Qt6::QOffscreenIntegrationPlugin>")
]])
