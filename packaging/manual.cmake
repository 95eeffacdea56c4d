# highwater_install_manual(FOLDER) installs the manual, the example workspace and the licences.
function(highwater_install_manual folder)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${folder})
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/resources/examples DESTINATION ${folder})
  install(FILES ${PROJECT_SOURCE_DIR}/resources/workspace.schema.json DESTINATION ${folder})
  install(FILES ${HIGHWATER_LICENCES} DESTINATION ${folder}/licences)
  # On macOS and Windows the libraries are bundled, along with those that they need in turn.
  file(GLOB notices ${HIGHWATER_LIBRARIES}/share/*/copyright)
  foreach(notice IN LISTS notices)
    cmake_path(GET notice PARENT_PATH port)
    cmake_path(GET port FILENAME port)
    install(FILES ${notice} DESTINATION ${folder}/licences/bundled RENAME ${port}.txt)
  endforeach()
endfunction()
