# Installs the tools with their utilities and manual, and the library as the package `aco` with the target aco::aco.
# That target has only the public header, and is also there for a project that takes this one in with FetchContent.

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

install(TARGETS aco COMPONENT library)
if(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE AND CMAKE_BUILD_TYPE STREQUAL Release)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC 12 crashes when it splits such a link into partitions.
    set(to_machine_code -flinker-output=nolto-rel -flto-partition=none)
  endif()
  install(CODE "
    cmake_path(APPEND CMAKE_INSTALL_PREFIX [[${CMAKE_INSTALL_LIBDIR}]] $<TARGET_FILE_NAME:aco> OUTPUT_VARIABLE archive)
    string(PREPEND archive \"\$ENV{DESTDIR}\")
    set(header [[${PROJECT_SOURCE_DIR}/include/aco/aco.h]])
    set(linker [[${CMAKE_CXX_COMPILER}]] -O2 -fPIC -flto=auto ${to_machine_code})
    set(archiver [[${CMAKE_AR}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/CompileArchive.cmake]])" COMPONENT library)
endif()
install(DIRECTORY include/aco TYPE INCLUDE COMPONENT library)
install(FILES cmake/aco-khronos.cmake DESTINATION ${package_folder} COMPONENT library)
install(DIRECTORY ${package_output}/ DESTINATION ${package_folder} COMPONENT library)

install(TARGETS ${ACO_TOOLS} COMPONENT tools)
install(FILES LICENSE README.md TYPE DOC COMPONENT tools)
install(DIRECTORY docs examples TYPE DOC COMPONENT tools)
install(DIRECTORY utils/vim/ DESTINATION ${CMAKE_INSTALL_DATADIR}/aco/vim COMPONENT tools)

# The utilities stay beside their modules, and get links with longer names among the tools.
set(utilities update-checks report fuzz)
set(utility_folder ${CMAKE_INSTALL_DATADIR}/aco)
install(FILES utils/lit.cfg.py utils/exits.sh DESTINATION ${utility_folder} COMPONENT tools)
install(DIRECTORY utils/stats_report utils/update_checks DESTINATION ${utility_folder} COMPONENT tools
  PATTERN __pycache__ EXCLUDE)
file(RELATIVE_PATH link_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/aco)
foreach(utility IN LISTS utilities)
  file(CREATE_LINK ${link_folder}/${utility} ${PROJECT_BINARY_DIR}/aco-${utility} SYMBOLIC)
  install(PROGRAMS utils/${utility} DESTINATION ${utility_folder} COMPONENT tools)
  install(FILES ${PROJECT_BINARY_DIR}/aco-${utility} TYPE BIN COMPONENT tools)
endforeach()

# A program's manual page is its --help.
function(aco_add_manual_page name program summary)
  set(page ${PROJECT_BINARY_DIR}/${name}.1)
  set(see_also ${PROJECT_SOURCE_DIR}/cmake/see-also.h2m)
  add_custom_command(OUTPUT ${page} DEPENDS ${program} ${see_also} ${ARGN} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env PYTHONDONTWRITEBYTECODE=1 ${ACO_HELP2MAN} --no-info --name=${summary}
      --version-string=${PROJECT_VERSION} --include=${see_also} --output=${page} ${program})
  set(pages ${pages} ${page} PARENT_SCOPE)
endfunction()

find_program(ACO_HELP2MAN help2man)
if(ACO_HELP2MAN AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  set(summary_of_aco-run "compile shaders for AMD GPUs, from any stage to any stage")
  set(summary_of_aco-diff "execute two shaders and compare what they do")
  set(summary_of_aco-gen "write random valid shaders")
  set(summary_of_aco-reduce "shrink a shader while it still fails")
  set(summary_of_update-checks "write and refresh the FileCheck lines of tests")
  set(summary_of_report "compare two tables of shader statistics")
  set(summary_of_fuzz "compile, verify and execute random shaders")
  foreach(tool IN LISTS ACO_TOOLS)
    aco_add_manual_page(${tool} $<TARGET_FILE:${tool}> ${summary_of_${tool}})
  endforeach()
  # A utility's help has the name by which it was called.
  file(GLOB flag_modules utils/*/command_line.py)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/utils)
  foreach(utility IN LISTS utilities)
    set(link ${PROJECT_BINARY_DIR}/utils/aco-${utility})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/utils/${utility} ${link} SYMBOLIC)
    aco_add_manual_page(aco-${utility} ${link} ${summary_of_${utility}} ${flag_modules})
  endforeach()
  add_custom_target(aco-manual ALL DEPENDS ${pages})
  install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT manual)
elseif(PROJECT_IS_TOP_LEVEL)
  message(STATUS "No manual pages: help2man is not installed")
endif()
