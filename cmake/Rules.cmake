# Turns the rules of the optimiser and of NIR into C++, and adds the results to ACO_GENERATED_SOURCES.

set(rule_input ${PROJECT_SOURCE_DIR}/compiler/opt/rules)
set(rule_output ${ACO_GENERATED_DIR}/compiler/opt/rule_tables.inc)
set(rule_generator ${PROJECT_SOURCE_DIR}/utils/generate_rules.py)
set(rule_text ${PROJECT_SOURCE_DIR}/utils/rule_text.py)
file(GLOB rule_files CONFIGURE_DEPENDS ${rule_input}/*.rules)

add_custom_command(
  OUTPUT ${rule_output}
  COMMAND Python3::Interpreter -B ${rule_generator} ${opcode_input} ${rule_input} ${rule_output}
  DEPENDS ${rule_files} ${opcode_files} ${rule_generator} ${PROJECT_SOURCE_DIR}/utils/rule_table.py ${rule_text}
  COMMENT "Generating the optimiser's rules"
  VERBATIM)

set(nir_folder ${PROJECT_SOURCE_DIR}/compiler/nir)
set(nir_rule_output ${ACO_GENERATED_DIR}/compiler/nir/rules/tables.inc)
set(nir_rule_generator ${PROJECT_SOURCE_DIR}/utils/generate_nir_rules.py)
file(GLOB nir_rule_files CONFIGURE_DEPENDS ${nir_folder}/rules/*.rules)

add_custom_command(
  OUTPUT ${nir_rule_output}
  COMMAND Python3::Interpreter -B ${nir_rule_generator} ${nir_folder} ${nir_rule_output}
  DEPENDS ${nir_rule_files} ${nir_folder}/ops/alu.def ${nir_rule_generator}
    ${PROJECT_SOURCE_DIR}/utils/nir_rule_table.py ${rule_text}
  COMMENT "Generating NIR's rules"
  VERBATIM)

list(APPEND ACO_GENERATED_SOURCES ${rule_output} ${nir_rule_output})
