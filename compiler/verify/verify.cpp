// The gate between text and passes: it needs only what the parser guarantees, and changes nothing. It checks in the
// layers of layers.h and stops after one that fails, so that one fault gives one message.

#include "compiler/verify/verify.h"

#include "compiler/verify/layers.h"
#include "compiler/verify/nir.h"
#include "compiler/verify/part.h"

namespace aco {
namespace {

using namespace verify;

bool check_encoding(Reporter& reporter, const Instruction& instruction) {
  if (instruction.is_valu()) return check_vector_alu(reporter, instruction);
  if (instruction.is_salu()) return check_scalar_alu(reporter, instruction);
  if (instruction.is_memory()) return check_memory(reporter, instruction);
  if (instruction.has_attribute()) return check_attribute(reporter, instruction);
  return instruction.format() != Format::Export || check_export(reporter, instruction);
}

void check_instructions(Reporter& reporter) {
  for (const Block& block : reporter.program().blocks)
    for (const Instruction* instruction : block.instructions)
      if (check_shape(reporter, *instruction) && check_registers(reporter, *instruction))
        check_encoding(reporter, *instruction);
}

}  // namespace

void verify_program(Program& program, PassContext& context, Author author) {
  if (const part::Description* description = part::description_of(program))
    return verify_part(program, *description, context.diagnostics);
  if (program.form == Form::Input) return verify_nir(program, context);
  Reporter reporter(program, author, context.diagnostics);
  const bool is_ssa = program.form <= Form::Allocated;

  const Origins origins = is_ssa ? check_definitions(reporter, context.scratch) : Origins();
  if (reporter.has_failed()) return;
  check_instructions(reporter);
  if (reporter.has_failed()) return;
  check_cfg(reporter, context.scratch);
  if (reporter.has_failed() || !is_ssa) return;

  const SsaFacts facts(program, origins, context.scratch);
  check_dominance(reporter, facts);
  if (!reporter.has_failed() && program.form == Form::Allocated) check_assignment(reporter, facts, context.scratch);
}

void verify_structure(Program& program, PassContext& context) {
  if (part::description_of(program)) return;
  if (program.form == Form::Input) return verify_nir(program, context);
  Reporter reporter(program, Author::Other, context.diagnostics);
  if (!program.has_registers()) check_definitions(reporter, context.scratch);
  if (reporter.has_failed()) return;
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (check_shape(reporter, *instruction)) check_registers_exist(reporter, *instruction);
  if (!reporter.has_failed()) check_cfg(reporter, context.scratch);
}

}  // namespace aco
