cmake_minimum_required(VERSION 3.22)
project(aco VERSION 0.1.0 DESCRIPTION "A shader compiler and test bench for AMD GPUs" LANGUAGES CXX)

option(ACO_ASSERTIONS "Keep assertions, also in an optimised build" OFF)
option(ACO_LTO "Optimise at link time, unless assertions are kept" ON)
option(ACO_WERROR "Treat warnings as errors" OFF)
option(ACO_REQUIRE_TESTS "Fail, rather than skip tests, if their tools are missing" OFF)
option(ACO_STATIC_LIBRARIES "Link the C++ libraries statically where possible, for a quick start" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Opcodes.cmake)
include(cmake/Rules.cmake)
include(cmake/Page.cmake)
include(cmake/Fingerprint.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS compiler/*.cpp parser/*.cpp printer/*.cpp emulator/*.cpp driver/*.cpp
  bench/*.cpp)
add_library(aco STATIC ${sources} ${ACO_GENERATED_SOURCES})
target_compile_features(aco PUBLIC cxx_std_20)
target_include_directories(aco PUBLIC ${PROJECT_SOURCE_DIR} ${ACO_GENERATED_DIR})
target_link_libraries(aco PUBLIC aco::fmt PRIVATE aco::re2 aco::khronos SPIRV-Headers::SPIRV-Headers Threads::Threads)
target_precompile_headers(aco PRIVATE <cmake/precompiled.h>)

file(GLOB common_sources CONFIGURE_DEPENDS tools/common/*.cpp)
add_library(aco-tools-common STATIC ${common_sources})
target_compile_definitions(aco-tools-common PRIVATE ACO_VERSION="${PROJECT_VERSION}")
target_link_libraries(aco-tools-common PUBLIC aco PRIVATE CLI11::CLI11)
# Relocating the tables of glslang and SPIRV-Tools would slow every start, whatever the input.
if(ACO_STATIC_LIBRARIES AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_link_options(aco-tools-common INTERFACE -no-pie LINKER:--gc-sections)
endif()

set(ACO_TOOLS aco-run aco-diff aco-gen aco-reduce)
foreach(tool IN LISTS ACO_TOOLS)
  file(GLOB tool_sources CONFIGURE_DEPENDS tools/${tool}/*.cpp)
  # All but `main` is a library of objects, so that tests can build the tool with passes of their own.
  list(FILTER tool_sources EXCLUDE REGEX "/main\\.cpp$")
  add_executable(${tool} tools/${tool}/main.cpp)
  target_link_libraries(${tool} PRIVATE aco-tools-common)
  if(tool_sources)
    add_library(${tool}-objects OBJECT ${tool_sources})
    target_link_libraries(${tool}-objects PUBLIC aco-tools-common)
    target_link_libraries(${tool} PRIVATE ${tool}-objects)
  endif()
endforeach()
# The reducer reads aco-run's flags.
target_link_libraries(aco-reduce PRIVATE aco-run-objects)
include(cmake/Install.cmake)

enable_testing()
add_subdirectory(test)
