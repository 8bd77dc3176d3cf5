# A project of its own: cmake -S examples/library -B build-example -DCMAKE_PREFIX_PATH=WHERE_ACO_IS_INSTALLED
cmake_minimum_required(VERSION 3.22)
project(aco-example LANGUAGES C)

find_package(aco 0.1 REQUIRED)
add_executable(compile-shader compile_shader.c)
target_link_libraries(compile-shader PRIVATE aco::aco)
