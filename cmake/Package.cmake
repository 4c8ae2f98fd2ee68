# Installation, and the Debian package that `cpack` makes of it.

install(TARGETS corec RUNTIME DESTINATION bin)
install(FILES docs/corec.1 DESTINATION share/man/man1)
install(FILES README.md DESTINATION share/doc/corec)
install(DIRECTORY docs examples DESTINATION share/doc/corec PATTERN corec.1 EXCLUDE)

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
