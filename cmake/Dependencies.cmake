# Defines CLI11::CLI11, Threads::Threads, aco::fmt, aco::re2 and aco::khronos.

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(SPIRV-Headers REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/aco-khronos.cmake)
find_package(re2 QUIET)  # Not every distribution ships its CMake package.
if(NOT re2_FOUND)
  find_path(ACO_RE2_INCLUDE_DIR re2/re2.h REQUIRED)
  find_library(ACO_RE2_LIBRARY re2 REQUIRED)
  find_library(ACO_RE2_ARCHIVE libre2.a)
endif()
add_library(aco::re2 INTERFACE IMPORTED)

# Loading the shared C++ libraries takes longer than compiling a small test. They are linked statically where all of
# them can be: the C++ runtime, fmt 9, and a re2 from before it came to need Abseil.
if(ACO_STATIC_LIBRARIES AND ACO_RE2_ARCHIVE AND fmt_VERSION MATCHES "^9\\.")
  include(CheckCXXSourceCompiles)
  set(CMAKE_REQUIRED_INCLUDES ${ACO_RE2_INCLUDE_DIR})
  set(CMAKE_REQUIRED_LIBRARIES ${ACO_RE2_ARCHIVE} Threads::Threads -static-libstdc++ -static-libgcc)
  check_cxx_source_compiles("#include <re2/re2.h>\nint main() { return RE2(\"a\").ok(); }" ACO_CAN_LINK_STATICALLY)
  unset(CMAKE_REQUIRED_INCLUDES)
  unset(CMAKE_REQUIRED_LIBRARIES)
endif()

if(ACO_STATIC_LIBRARIES AND ACO_CAN_LINK_STATICALLY)
  add_library(aco-fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/fmt_definitions.cpp)
  target_compile_features(aco-fmt PUBLIC cxx_std_20)
  target_compile_definitions(aco-fmt PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
  target_include_directories(aco-fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_options(aco-fmt INTERFACE -static-libstdc++ -static-libgcc LINKER:--as-needed)
  set_target_properties(aco-fmt PROPERTIES INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)  # It is installed as it is.
  add_library(aco::fmt ALIAS aco-fmt)
  set(re2_library ${ACO_RE2_ARCHIVE})
else()
  add_library(aco::fmt ALIAS fmt::fmt)
  set(re2_library ${ACO_RE2_LIBRARY})
endif()

if(re2_FOUND)
  target_link_libraries(aco::re2 INTERFACE re2::re2)
else()
  target_include_directories(aco::re2 INTERFACE ${ACO_RE2_INCLUDE_DIR})
  target_link_libraries(aco::re2 INTERFACE ${re2_library})
endif()
