# Turns the optimiser's rules into C++, and adds the result to ACO_GENERATED_SOURCES.

set(rule_input ${PROJECT_SOURCE_DIR}/compiler/opt/rules)
set(rule_output ${ACO_GENERATED_DIR}/compiler/opt/rule_tables.inc)
set(rule_generator ${PROJECT_SOURCE_DIR}/utils/generate_rules.py)
file(GLOB rule_files CONFIGURE_DEPENDS ${rule_input}/*.rules)

add_custom_command(
  OUTPUT ${rule_output}
  COMMAND Python3::Interpreter -B ${rule_generator} ${opcode_input} ${rule_input} ${rule_output}
  DEPENDS ${rule_files} ${opcode_files} ${rule_generator} ${PROJECT_SOURCE_DIR}/utils/rule_table.py
  COMMENT "Generating the optimiser's rules"
  VERBATIM)

list(APPEND ACO_GENERATED_SOURCES ${rule_output})
