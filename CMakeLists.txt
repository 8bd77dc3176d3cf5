cmake_minimum_required(VERSION 3.22)
project(aco VERSION 0.1.0 DESCRIPTION "A shader compiler and test bench for AMD GPUs" LANGUAGES CXX)

option(ACO_ASSERTIONS "Keep assertions, also in an optimised build" OFF)
option(ACO_WERROR "Treat warnings as errors" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Opcodes.cmake)
find_package(fmt REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS compiler/*.cpp parser/*.cpp printer/*.cpp driver/*.cpp)
add_library(aco STATIC ${sources} ${ACO_GENERATED_SOURCES})
target_compile_features(aco PUBLIC cxx_std_20)
target_include_directories(aco PUBLIC ${PROJECT_SOURCE_DIR} ${ACO_GENERATED_DIR})
target_link_libraries(aco PUBLIC fmt::fmt)
