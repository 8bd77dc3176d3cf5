// Selects ALU operations. Most go component by component through a `Calculator`, which reads the table of operations.
#include "compiler/isel/alu/calculator.h"
#include "compiler/isel/alu/table.h"
#include "compiler/isel/alu/vectors.h"
#include "compiler/isel/families.h"

namespace aco::isel {
namespace {

using nir::Op;

/// The one conversion of two f32 to f16 rounds towards zero.
bool converts_pair(const Selector& selector, const nir::Instruction& instruction) {
  return instruction.components == 2 && instruction.sources[0]->bits == 32 &&
         (instruction.is(Op::f2f16_rtz) ||
          (instruction.is(Op::f2f16) && selector.program().info.float_mode.round16_64 == Rounding::TowardZero));
}

void select_components(Selector& selector, const nir::Instruction& instruction) {
  alu::Calculator calculate(selector, instruction);
  if (instruction.bits == 1) {
    for (unsigned i = 0; i < instruction.components; ++i) {
      const Operand result = calculate.compute_component(i);
      calculate.is_vector() ? selector.define_mask(instruction, result, i)
                            : selector.define_bit(instruction, result, i);
    }
  } else if (instruction.components == 1) {
    selector.define(instruction, calculate.compute_component(0));
  } else if (converts_pair(selector, instruction)) {
    const nir::Source source = instruction.sources[0];
    selector.define(instruction,
                    calculate(Op::pack_half_2x16_rtz_split, {selector.get(source), selector.get(source.component(1))}));
  } else {
    const std::span<Operand> components = selector.scratch().make_array<Operand>(instruction.components);
    for (unsigned i = 0; i < instruction.components; ++i)
      components[i] = calculate.compute_component(i);
    selector.define_components(instruction, components);
  }
}

}  // namespace

bool select_alu(Selector& selector, const nir::Instruction& instruction) {
  if (alu::select_directly(selector, instruction)) return true;
  if (alu::is_packed(instruction, selector.target()))
    alu::select_packed(selector, instruction);
  else if (alu::has_way(instruction.op, alu::step_bits(instruction), !selector.is_scalar(instruction),
                        selector.target()))
    select_components(selector, instruction);
  else if (alu::is_move(instruction))
    alu::select_move(selector, instruction);
  else if (instruction.is(Op::cube_amd))
    alu::select_cube(selector, instruction);
  else if (instruction.is(Op::mqsad_4x8))
    alu::select_quad_sad(selector, instruction);
  else
    return false;
  return true;
}

bool has_scalar_form(const nir::Instruction& instruction, const Target& target) {
  if (alu::has_way(instruction.op, alu::step_bits(instruction), false, target))
    return !alu::is_packed(instruction, target);
  return alu::is_move(instruction);
}

bool has_packed_form(Op op, const Target& target) {
  return op == Op::f2f16_rtz || alu::row_of(op).packed.opcode_for(target, 16) != Opcode::none;
}

}  // namespace aco::isel
