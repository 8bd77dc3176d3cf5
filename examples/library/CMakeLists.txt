# A project of its own: cmake -S examples/library -B build-example -DCMAKE_PREFIX_PATH=WHERE_ACO_IS_INSTALLED
cmake_minimum_required(VERSION 3.22)
project(aco-example LANGUAGES C)

# Or, to build the library along with it: -DACO_REPOSITORY=GIT_URL
if(ACO_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(aco GIT_REPOSITORY ${ACO_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(aco)
  enable_language(CXX)
else()
  find_package(aco 0.1 REQUIRED)
endif()
add_executable(compile-shader compile_shader.c)
target_link_libraries(compile-shader PRIVATE aco::aco)

# Drivers are shared objects.
add_library(driver MODULE compile_shader.c)
target_link_libraries(driver PRIVATE aco::aco)
