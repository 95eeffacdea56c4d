include(${CMAKE_CURRENT_LIST_DIR}/programs.cmake)
highwater_install_manual(.)

if(CMAKE_CROSSCOMPILING)
  include(${CMAKE_CURRENT_LIST_DIR}/cross/install.cmake)
else()
  # windeployqt takes no platform plugin but that of Windows, and --screenshot needs the offscreen one.
  install(FILES $<TARGET_FILE:Qt6::QOffscreenIntegrationPlugin> DESTINATION bin/platforms)
  install(CODE [[
    set(windeployqt "$<TARGET_FILE:Qt6::windeployqt>")
    set(library_folder "$<TARGET_FILE_DIR:Qt6::Core>")
  ]])
  install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/deploy.cmake)
  include(InstallRequiredSystemLibraries)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/installer.cmake)
