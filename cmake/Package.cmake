# `cpack` in the build folder makes one Debian package of all that is installed.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The aco project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "It reads GLSL, SPIR-V, NIR, the IR of Mesa's ACO and RADV's logs, and writes code for gfx6 to
gfx12. Its IR is text at every stage, and an emulator executes it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.11)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm-22-tools, glslang-dev, spirv-tools")
include(CPack)
