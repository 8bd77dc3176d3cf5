#include "compiler/isel/alu/vectors.h"

#include <array>

namespace aco::isel::alu {
namespace {

using nir::Op;
using enum Opcode;

/// It reads a whole vector as one number, or the reverse.
bool is_reshaping(Op op) {
  switch (op) {
  case Op::pack_32_2x16:
  case Op::pack_32_4x8:
  case Op::pack_64_2x32:
  case Op::pack_64_4x16:
  case Op::unpack_32_2x16:
  case Op::unpack_32_4x8:
  case Op::unpack_64_2x32:
  case Op::unpack_64_4x16: return true;
  default: return false;
  }
}

}  // namespace

bool is_move(const nir::Instruction& instruction) {
  return instruction.is(Op::mov) || instruction.has(nir::Property::Gathers) || is_reshaping(instruction.op);
}

/// A move takes no instruction: its result is given the operands that hold its sources.
void select_move(Selector& selector, const nir::Instruction& instruction) {
  if (is_reshaping(instruction.op))
    return selector.define(instruction, selector.get(instruction.sources[0], instruction.components_read(0)));

  const std::span<Operand> components = selector.scratch().make_array<Operand>(instruction.components);
  for (unsigned i = 0; i < instruction.components; ++i) {
    const nir::Source source = instruction.is(Op::mov) ? instruction.sources[0].component(i) : instruction.sources[i];
    if (instruction.bits == 1 && selector.is_scalar(instruction))
      selector.define_bit(instruction, selector.bit(source), i);
    else if (instruction.bits == 1)
      selector.define_mask(instruction, selector.mask(source), i);
    else if (instruction.bits == 16 && source->is(Op::load_const))  // Neighbours then become one constant.
      components[i] = Operand::constant(selector.target(), source->data[source.swizzle[0]], 2);
    else
      components[i] = selector.get(source);
  }
  if (instruction.bits != 1) selector.define_components(instruction, components);
}

void select_cube(Selector& selector, const nir::Instruction& instruction) {
  const nir::Source direction = instruction.sources[0];
  std::array<Operand, 3> axes;
  unsigned scalars = 0;
  for (unsigned i = 0; i < axes.size(); ++i) {
    // What the bus cannot carry is copied once for all four.
    axes[i] = selector.get(direction.component(i));
    if (axes[i].is_sgpr() && ++scalars > (selector.has(Feature::WideConstantBus) ? 2U : 1U))
      axes[i] = selector.in_vgprs(axes[i]);
  }
  const auto part = [&](Opcode opcode) { return selector.alu(opcode, {axes[0], axes[1], axes[2]}).result(); };
  const std::array parts{part(v_cubetc_f32), part(v_cubesc_f32), part(v_cubema_f32), part(v_cubeid_f32)};
  selector.define_components(instruction, parts);
}

/// Compares four bytes with each of four windows on eight.
void select_quad_sad(Selector& selector, const nir::Instruction& instruction) {
  const Operand reference = selector.get(instruction.sources[0]);
  const Operand bytes = selector.get(instruction.sources[1], 2);
  if (selector.has(v_mqsad_u32_u8)) {
    return selector.define(instruction,
                           selector.alu(v_mqsad_u32_u8, {bytes, reference, selector.vgprs(instruction.sources[2], 4)}));
  }
  std::array<Operand, 4> sums;
  for (unsigned i = 0; i < sums.size(); ++i) {
    const Operand low = selector.low(bytes);
    const Operand window = i == 0 ? low : selector.alu(v_alignbyte_b32, {selector.high(bytes), low, i});
    sums[i] = selector.alu(v_msad_u8, {window, reference, selector.get(instruction.sources[2].component(i))});
  }
  selector.define_components(instruction, sums);
}

}  // namespace aco::isel::alu
