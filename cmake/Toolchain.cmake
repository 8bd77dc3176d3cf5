# Optimised tools by default, and quick rebuilds where ccache and mold are installed.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# A driver that links the library is a shared object.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition)

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# Clang blames the caller of libstdc++ 12's std::stable_sort for what that uses.
add_compile_options($<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)
if(ACO_ASSERTIONS)
  add_compile_options(-UNDEBUG -D_GLIBCXX_ASSERTIONS)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1") # The build for tests is made far more often than it is timed.
endif()
# In CMAKE_CXX_FLAGS, since the tests that build against the library need them too.
if(ACO_SANITIZE STREQUAL address)
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=address,undefined -fno-sanitize-recover=all -g1")
  add_compile_definitions(ACO_SANITIZE_ADDRESS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp) # Tracing is slow.
  endif()
elseif(ACO_SANITIZE STREQUAL thread)
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=thread -g1")
elseif(ACO_SANITIZE)
  message(FATAL_ERROR "ACO_SANITIZE is 'address' or 'thread', not '${ACO_SANITIZE}'")
endif()
# The passes ask many small questions of other files, which only the linker can inline.
if(ACO_LTO AND NOT ACO_ASSERTIONS)
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()
# The passes are loops over small accessors, of which GCC inlines too few by default. Its vectoriser joins the fields
# of small records, and the loads then stall on the stores that wrote them. Together these save a twentieth of the time.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT ACO_ASSERTIONS)
  set(ACO_SPEED_OPTIONS -O3 -fno-tree-slp-vectorize --param=early-inlining-insns=40 --param=max-inline-insns-auto=80
    --param=max-inline-insns-single=400 --param=inline-unit-growth=200 --param=large-function-growth=400
    --param=large-stack-frame-growth=4000)
endif()
if(ACO_WERROR)
  # At -O1, GCC 12 takes the contents of an empty std::optional for uninitialised.
  add_compile_options(-Werror $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()

find_program(ACO_CCACHE ccache)
if(ACO_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these, ccache passes over all that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${ACO_CCACHE})
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>)
  add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold ACO_HAS_MOLD)
# mold 1.10 crashes in Clang's link-time optimisation.
if(ACO_HAS_MOLD AND NOT (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE))
  add_link_options(-fuse-ld=mold)
endif()
