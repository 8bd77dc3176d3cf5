# Embeds the files of the HTML page, as rows of {name, content}. Adds to ACO_GENERATED_SOURCES.
# The build runs this file again as a script, with FOLDER and OUTPUT set.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB names RELATIVE ${FOLDER} ${FOLDER}/*.html ${FOLDER}/*.css ${FOLDER}/*.js)
  file(WRITE ${OUTPUT} "")
  foreach(name IN LISTS names)
    file(READ ${FOLDER}/${name} content)
    file(APPEND ${OUTPUT} "{\"${name}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  return()
endif()

set(page_folder ${PROJECT_SOURCE_DIR}/printer/html/page)
set(page_output ${ACO_GENERATED_DIR}/printer/html/page_files.inc)
file(GLOB page_files CONFIGURE_DEPENDS ${page_folder}/*.html ${page_folder}/*.css ${page_folder}/*.js)
add_custom_command(
  OUTPUT ${page_output}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DOUTPUT=${page_output} -P ${CMAKE_CURRENT_LIST_FILE}
  DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Embedding the HTML page"
  VERBATIM)
list(APPEND ACO_GENERATED_SOURCES ${page_output})
