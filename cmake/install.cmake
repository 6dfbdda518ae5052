include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ontic)
write_basic_package_version_file(onticConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS ${ontic_installed_targets} EXPORT onticTargets)
install(EXPORT onticTargets NAMESPACE ontic:: DESTINATION ${package_dir})
install(DIRECTORY include/ontic DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES cmake/onticConfig.cmake cmake/adapters.cmake
              ${PROJECT_BINARY_DIR}/onticConfigVersion.cmake
        DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES tools/gdb/ontic_printers.py DESTINATION ${CMAKE_INSTALL_DATADIR}/ontic/gdb)

include(cmake/pkg_config.cmake)
