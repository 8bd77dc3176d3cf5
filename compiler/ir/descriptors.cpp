#include "compiler/ir/descriptors.h"

#include "compiler/ir/symbols.h"

namespace aco {
namespace {

using enum Opcode;

// The fields of the last dword.
constexpr uint32_t channels_in_order = 4 | 5 << 3 | 6 << 6 | 7 << 9;
constexpr uint32_t float_numbers = 7 << 12;
constexpr uint32_t dword_data = 4 << 15;
constexpr uint32_t dword_elements = 1 << 19;
constexpr uint32_t index_stride_64 = 3 << 21;
constexpr uint32_t add_lane_index = 1 << 23;
// From gfx10 on.
constexpr uint32_t one_float = 22 << 12;
constexpr uint32_t resource_level = 1 << 24;
constexpr uint32_t bounded_by_offset = 3 << 28;

/// Each of 64 lanes gets every 64th dword.
uint32_t scratch_format(const Target& target) {
  // With the lane's index added, gfx8 reads the data format as more bits of the stride.
  return float_numbers | (target.level() < Level::Gfx8 ? dword_data : 0) | dword_elements | index_stride_64 |
         add_lane_index;
}

}  // namespace

uint32_t raw_buffer_format(const Target& target) {
  if (target.level() < Level::Gfx10) return channels_in_order | float_numbers | dword_data;
  return channels_in_order | one_float | bounded_by_offset | (target.level() < Level::Gfx11 ? resource_level : 0);
}

void build_scratch_descriptor(Builder& builder, Definition descriptor, Operand ring, Operand wave_offset) {
  Program& program = builder.program();
  const auto value = [&](RegClass reg_class, PhysReg reg = {}) {
    return Definition(program.add_temp(reg_class), reg_class, reg);
  };
  Definition halves[] = {value(rc::s1), value(rc::s1)};
  if (ring.is_undefined()) {
    for (size_t i = 0; i < 2; ++i)
      builder.emit(p_load_symbol, {halves[i]}, {Operand::constant(scratch_address_symbols[i])});
  } else {
    // A graphics stage gets a pointer to the ring's descriptor.
    if (program.info.hardware_stage != HardwareStage::Compute)
      ring = Operand(builder.emit(s_load_dwordx2, {value(rc::s2)}, {ring, Operand::constant(0)}).definition());
    builder.emit(p_split_vector, {halves[0], halves[1]}, {ring});
  }
  if (!wave_offset.is_undefined()) {
    const Definition low = value(rc::s1);
    const Definition high = value(rc::s1);
    const Definition carry = value(rc::s1, reg::scc);
    builder.emit(s_add_u32, {low, carry}, {Operand(halves[0]), wave_offset});
    builder.emit(s_addc_u32, {high, value(rc::s1, reg::scc)},
                 {Operand(halves[1]), Operand::constant(0), Operand(carry)});
    halves[0] = low;
    halves[1] = high;
  }
  builder.emit(p_create_vector, {descriptor},
               {Operand(halves[0]), Operand(halves[1]), Operand::constant(UINT32_MAX),
                Operand::constant(scratch_format(program.target))});
}

}  // namespace aco
