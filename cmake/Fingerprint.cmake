# Generates aco_version and aco_fingerprint, a hash of every file that bears on the code that the library makes. Adds
# to ACO_GENERATED_SOURCES. The build runs this file again as a script, with ROOT, VERSION and OUTPUT set.

set(patterns utils/generate_*.py utils/*_table.py)
foreach(extension cpp h def inc txt rules)
  list(APPEND patterns compiler/*.${extension} parser/*.${extension} driver/*.${extension})
endforeach()

if(CMAKE_SCRIPT_MODE_FILE)
  list(TRANSFORM patterns PREPEND ${ROOT}/)
  file(GLOB_RECURSE names RELATIVE ${ROOT} ${patterns})
  foreach(name IN LISTS names)
    file(SHA256 ${ROOT}/${name} hash)
    string(APPEND hashes "${hash} ${name}\n")
  endforeach()
  string(SHA256 fingerprint "${hashes}")
  file(WRITE ${OUTPUT} "#include \"include/aco/aco.h\"\n\n"
    "const char* aco_version() { return \"${VERSION}\"; }\n"
    "const char* aco_fingerprint() { return \"${fingerprint}\"; }\n")
  return()
endif()

set(fingerprint_output ${ACO_GENERATED_DIR}/fingerprint.cpp)
file(GLOB_RECURSE fingerprint_files CONFIGURE_DEPENDS ${patterns})
add_custom_command(
  OUTPUT ${fingerprint_output}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DOUTPUT=${fingerprint_output}
    -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${fingerprint_files} ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Hashing the compiler's sources"
  VERBATIM)
list(APPEND ACO_GENERATED_SOURCES ${fingerprint_output})
