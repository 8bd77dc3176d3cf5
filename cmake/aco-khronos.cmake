# Defines aco::khronos, which is SPIRV-Tools and glslang. The installed package reads this file too.

if(TARGET aco::khronos)
  return()
endif()

# glslang's package names the targets of the others without looking for them.
foreach(aco_package Threads SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link glslang)
  find_package(${aco_package} REQUIRED)
endforeach()

add_library(aco::khronos INTERFACE IMPORTED)
target_link_libraries(aco::khronos INTERFACE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
  $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
