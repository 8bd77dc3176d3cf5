# Installs the tools, and the library as the package `aco` with the target aco::aco. That target has only the public
# header, and is also there for a project that takes this one in with add_subdirectory.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

add_library(aco-public INTERFACE)
add_library(aco::aco ALIAS aco-public)
target_include_directories(aco-public INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(aco-public INTERFACE $<LINK_ONLY:aco>)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/aco)
set(package_output ${PROJECT_BINARY_DIR}/package)
if(TARGET aco-fmt)
  set(ACO_CARRIES_FMT TRUE)
  install(TARGETS aco-fmt COMPONENT library)
else()
  set(ACO_CARRIES_FMT FALSE)
endif()
configure_package_config_file(cmake/aco-config.cmake.in ${package_output}/aco-config.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(${package_output}/aco-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS ${ACO_TOOLS} COMPONENT tools)
install(TARGETS aco COMPONENT library)
install(DIRECTORY include/aco TYPE INCLUDE COMPONENT library)
install(FILES cmake/aco-khronos.cmake DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY ${package_output}/ DESTINATION ${package_folder} COMPONENT library)
