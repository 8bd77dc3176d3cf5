# Turns the opcode table into C++. Sets ACO_GENERATED_DIR, an include directory, and ACO_GENERATED_SOURCES.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(ACO_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
set(opcode_input ${PROJECT_SOURCE_DIR}/compiler/ir/opcodes)
set(opcode_output ${ACO_GENERATED_DIR}/compiler/ir)
set(opcode_generator ${PROJECT_SOURCE_DIR}/utils/generate_opcodes.py)
file(GLOB opcode_files CONFIGURE_DEPENDS ${opcode_input}/*.txt)

# The generator leaves unchanged files alone, so a stamp records that it ran.
set(opcode_stamp ${opcode_output}/opcodes.stamp)
set(opcode_sources ${opcode_output}/opcode_list.h ${opcode_output}/opcode_tables.inc)
add_custom_command(
  OUTPUT ${opcode_stamp}
  BYPRODUCTS ${opcode_sources}
  COMMAND Python3::Interpreter -B ${opcode_generator} ${opcode_input} ${opcode_output}
  COMMAND ${CMAKE_COMMAND} -E touch ${opcode_stamp}
  DEPENDS ${opcode_files} ${opcode_generator} ${PROJECT_SOURCE_DIR}/utils/opcode_table.py
  COMMENT "Generating the opcode tables"
  VERBATIM)

set(ACO_GENERATED_SOURCES ${opcode_stamp} ${opcode_sources})
