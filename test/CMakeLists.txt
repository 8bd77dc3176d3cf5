# `check` builds and runs every test whose tools are installed. A plain build makes only the product.

if(ACO_REQUIRE_TESTS)
  set(skip_severity SEND_ERROR)
else()
  set(skip_severity STATUS)
endif()

add_custom_target(check COMMAND ${CMAKE_CTEST_COMMAND} --output-on-failure DEPENDS ${ACO_TOOLS} USES_TERMINAL)

if(TARGET aco-manual)
  add_dependencies(check aco-manual)
endif()

# aco-run with faulty passes, for the tests of the tools that find faults. It is never installed.
add_library(aco-faults STATIC EXCLUDE_FROM_ALL faulty/faults.cpp)
target_link_libraries(aco-faults PUBLIC aco)
add_executable(aco-faulty EXCLUDE_FROM_ALL faulty/main.cpp)
target_link_libraries(aco-faulty PRIVATE aco-faults aco-run-objects)
add_executable(aco-faulty-reduce EXCLUDE_FROM_ALL faulty/reduce.cpp)
target_link_libraries(aco-faulty-reduce PRIVATE aco-faults aco-reduce-objects aco-run-objects)
add_dependencies(check aco-faulty aco-faulty-reduce)

if(ACO_SANITIZE STREQUAL address AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(aco-fuzz-readers EXCLUDE_FROM_ALL fuzz/readers.cpp fuzz/mutations.cpp)
  target_link_libraries(aco-fuzz-readers PRIVATE aco-run-objects -fsanitize=fuzzer)
endif()

find_package(GTest QUIET)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
if(NOT GTest_FOUND)
  message(${skip_severity} "No unit tests: GoogleTest is not installed")
else()
  add_executable(aco-unit-tests EXCLUDE_FROM_ALL ${unit_sources})
  target_link_libraries(aco-unit-tests PRIVATE aco GTest::gtest_main)
  add_dependencies(check aco-unit-tests)
  add_test(NAME unit COMMAND aco-unit-tests --gtest_brief=1)

  # These see only the public header.
  add_executable(aco-library-tests EXCLUDE_FROM_ALL library/library_test.cpp)
  target_compile_features(aco-library-tests PRIVATE cxx_std_20)
  target_link_libraries(aco-library-tests PRIVATE aco::aco GTest::gtest_main Threads::Threads)
  add_dependencies(check aco-library-tests)
  add_test(NAME library COMMAND aco-library-tests --gtest_brief=1)
endif()

# Runs compute shaders on lavapipe, as a reference.
find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND)
  message(${skip_severity} "No comparison with lavapipe: Vulkan's loader and headers are not installed")
else()
  add_executable(lavapipe-run EXCLUDE_FROM_ALL lavapipe/Inputs/lavapipe_run.cpp)
  target_compile_features(lavapipe-run PRIVATE cxx_std_20)
  target_link_libraries(lavapipe-run PRIVATE aco::fmt Vulkan::Vulkan)
  add_dependencies(check lavapipe-run)
endif()

# LLVM's tools, from the newest version that has FileCheck. Distributions keep them out of the PATH.
file(GLOB llvm_folders /usr/lib/llvm-*/bin /usr/lib/llvm/*/bin /usr/lib64/llvm*/bin /opt/homebrew/opt/llvm*/bin)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_program(ACO_FILECHECK FileCheck HINTS ${llvm_folders})
if(ACO_FILECHECK)
  file(REAL_PATH ${ACO_FILECHECK} filecheck)
  cmake_path(GET filecheck PARENT_PATH llvm_tools_dir)
  find_program(ACO_LIT NAMES lit llvm-lit lit.py NAMES_PER_DIR HINTS ${llvm_tools_dir} ${llvm_tools_dir}/../build/utils/lit)
endif()

if(ACO_FILECHECK AND ACO_LIT)
  configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
  add_test(NAME lit COMMAND ${ACO_LIT} -sv ${CMAKE_CURRENT_BINARY_DIR})
else()
  message(${skip_severity} "No lit tests: LLVM's lit and FileCheck are not installed")
endif()
