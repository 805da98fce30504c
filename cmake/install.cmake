include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/riemetric)
install(TARGETS riemetric EXPORT riemetric-targets)
install(DIRECTORY include/riemetric DESTINATION include)
install(EXPORT riemetric-targets NAMESPACE riemetric:: DESTINATION ${config_dir})
write_basic_package_version_file(riemetric-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/riemetric-config.cmake ${PROJECT_BINARY_DIR}/riemetric-config-version.cmake
        DESTINATION ${config_dir})
