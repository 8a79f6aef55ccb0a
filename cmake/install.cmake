include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(clew_config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/clew)
install(TARGETS clew)
if(TARGET clew_mpi)
  install(TARGETS clew_mpi LIBRARY DESTINATION ${clew_module_folder} COMPONENT mpi)
endif()
add_custom_command(TARGET clew POST_BUILD
  COMMAND clew generate man > ${PROJECT_BINARY_DIR}/clew.1
  COMMAND clew generate bash > ${PROJECT_BINARY_DIR}/clew.bash
  COMMAND clew generate zsh > ${PROJECT_BINARY_DIR}/clew.zsh)
install(FILES ${PROJECT_BINARY_DIR}/clew.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/clew.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME clew)
# Debian's zsh looks in the first for packages, and in the second below /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES ${PROJECT_BINARY_DIR}/clew.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _clew)
endforeach()
install(TARGETS clew_library EXPORT clew_targets)
install(DIRECTORY include/clew TYPE INCLUDE)
install(DIRECTORY worlds/examples DESTINATION ${CMAKE_INSTALL_DATADIR}/clew)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(EXPORT clew_targets NAMESPACE clew:: FILE clewTargets.cmake DESTINATION ${clew_config_dir})
write_basic_package_version_file(${PROJECT_BINARY_DIR}/clewConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
math(EXPR clew_next_fmt "${fmt_VERSION_MAJOR} + 1")
configure_file(cmake/clewConfig.cmake.in package/clewConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/clewConfig.cmake ${PROJECT_BINARY_DIR}/clewConfigVersion.cmake
  DESTINATION ${clew_config_dir})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The clew contributors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libtbb-dev, libfmt-dev, libyaml-dev")
# The module is a package of its own, so that clew's does not depend on MPI.
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_UNSPECIFIED_PACKAGE_NAME clew)
set(CPACK_DEBIAN_MPI_PACKAGE_NAME clew-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "clew (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION "Lets clew share a search among the ranks of an MPI job")
include(CPack)
