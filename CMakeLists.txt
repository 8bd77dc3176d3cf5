cmake_minimum_required(VERSION 3.22)
project(aco VERSION 0.1.0 DESCRIPTION "A shader compiler and test bench for AMD GPUs" LANGUAGES CXX)

option(ACO_ASSERTIONS "Keep assertions, also in an optimised build" OFF)
option(ACO_WERROR "Treat warnings as errors" OFF)
option(ACO_REQUIRE_TESTS "Fail, rather than skip tests, if their tools are missing" OFF)
option(ACO_STATIC_LIBRARIES "Link the C++ libraries statically where possible, for a quick start" ON)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Opcodes.cmake)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS compiler/*.cpp parser/*.cpp printer/*.cpp emulator/*.cpp driver/*.cpp)
add_library(aco STATIC ${sources} ${ACO_GENERATED_SOURCES})
target_compile_features(aco PUBLIC cxx_std_20)
target_include_directories(aco PUBLIC ${PROJECT_SOURCE_DIR} ${ACO_GENERATED_DIR})
target_link_libraries(aco PUBLIC aco::fmt PRIVATE aco::re2 Threads::Threads)

file(GLOB aco_run_sources CONFIGURE_DEPENDS tools/aco-run/*.cpp)
add_executable(aco-run ${aco_run_sources})
target_compile_definitions(aco-run PRIVATE ACO_VERSION="${PROJECT_VERSION}")
target_link_libraries(aco-run PRIVATE aco CLI11::CLI11)
install(TARGETS aco-run)

enable_testing()
add_subdirectory(test)
