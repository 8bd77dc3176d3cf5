set(ACO_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB opcode_tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compiler/ir/opcodes/*.txt)
set(ACO_GENERATED_SOURCES ${ACO_GENERATED_DIR}/compiler/ir/opcode_list.h ${ACO_GENERATED_DIR}/compiler/ir/opcode_tables.inc)
add_custom_command(
  OUTPUT ${ACO_GENERATED_SOURCES}
  COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/utils/generate_opcodes.py ${PROJECT_SOURCE_DIR}/compiler/ir/opcodes ${ACO_GENERATED_DIR}
  DEPENDS ${opcode_tables} ${PROJECT_SOURCE_DIR}/utils/generate_opcodes.py)
