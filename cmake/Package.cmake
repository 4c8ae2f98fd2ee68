# Installation, and the Debian package that `cpack` makes of it.

install(TARGETS corec RUNTIME DESTINATION bin)
install(FILES docs/corec.1 DESTINATION share/man/man1)
install(FILES README.md DESTINATION share/doc/corec)
install(DIRECTORY docs examples DESTINATION share/doc/corec PATTERN corec.1 EXCLUDE)

# Both find the rest of the installation from where they are, so that it can be moved.
include(CMakePackageConfigHelpers)
configure_file(cmake/installed/corec.pc.in corec.pc @ONLY)
configure_file(cmake/installed/corec-config.cmake.in corec-config.cmake @ONLY)
write_basic_package_version_file(corec-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/corec.pc DESTINATION lib/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/corec-config.cmake ${PROJECT_BINARY_DIR}/corec-config-version.cmake
  DESTINATION lib/cmake/corec)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The corec project" CACHE STRING "The package's Maintainer field")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "corec compiles whole programs through LLVM, unboxes their values, and
explains each box that stays.")

# dpkg finds what corec itself loads. The rest is what corec needs to link a program.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, libc6-dev, libgmp-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS ghc)
include(CPack)
