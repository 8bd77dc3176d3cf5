#include "emulator/uses.h"

#include <algorithm>

#include "compiler/ir/opcode_set.h"

namespace aco::emulator {
namespace {

/// These move or combine bits, and so say nothing of what the bits mean.
constexpr OpcodeSet untyped = {
    Opcode::s_mov_b32,      Opcode::s_mov_b64,          Opcode::s_cselect_b32,     Opcode::s_cselect_b64,
    Opcode::v_mov_b32,      Opcode::v_mov_b16,          Opcode::v_cndmask_b32,     Opcode::v_readfirstlane_b32,
    Opcode::v_readlane_b32, Opcode::v_readlane_b32_e64, Opcode::v_writelane_b32,   Opcode::v_writelane_b32_e64,
    Opcode::v_swap_b32,     Opcode::v_permlane16_b32,   Opcode::v_permlanex16_b32, Opcode::v_permlane64_b32,
    Opcode::v_xor_b32,      Opcode::s_xor_b32,          Opcode::v_bfi_b32,
};

/// These carry into the upper half of a pointer.
constexpr OpcodeSet carrying_additions = {Opcode::s_addc_u32, Opcode::v_addc_co_u32};

Shape shape_of(ValueType type, unsigned dword) {
  switch (type) {
  case ValueType::F32: return Shape::Float;
  case ValueType::F16:
  case ValueType::F16x2: return Shape::Halves;
  case ValueType::F64: return dword ? Shape::DoubleHigh : Shape::DoubleLow;
  case ValueType::LaneMask:
  case ValueType::Any: return Shape::Unknown;
  default: return Shape::Integer;
  }
}

Shape memory_shape(const Instruction& instruction, size_t index) {
  const Operand operand = instruction.operand(index);
  switch (instruction.format()) {
  case Format::Smem: return index == 0 ? Shape::Address : Shape::Integer;
  case Format::Mubuf:
  case Format::Mtbuf: return index == 0 ? Shape::Address : index < 3 ? Shape::Integer : Shape::Unknown;
  case Format::Mimg:
    if (index < 3) return index < 2 ? Shape::Address : Shape::Unknown;
    if (!instruction.has(Trait::Sample)) return instruction.has(Trait::Bvh) ? Shape::Unknown : Shape::Integer;
    return instruction.memory().has(MemoryFlag::A16) ? Shape::Halves : Shape::Float;
  case Format::Ds: return index == 0 ? Shape::Integer : Shape::Unknown;
  default: return index >= 2 ? Shape::Unknown : operand.bytes() == 8 ? Shape::Address : Shape::Integer;
  }
}

Shape shape_of_use(const Instruction& instruction, size_t index, unsigned dword) {
  if (instruction.is_memory()) return memory_shape(instruction, index);
  if (instruction.format() == Format::Export)
    return instruction.exported().target == export_target::primitive ? Shape::Integer : Shape::Float;
  if (instruction.format() == Format::Vopd || untyped.contains(instruction.opcode())) return Shape::Unknown;
  return shape_of(source_type(instruction, index), dword);
}

ValueType type_of(const ReductionFields& reduction) {
  const bool is_real = reduction.op == ReduceOp::FAdd || reduction.op == ReduceOp::FMul ||
                       reduction.op == ReduceOp::FMin || reduction.op == ReduceOp::FMax;
  if (!is_real) return ValueType::I32;
  return reduction.bits == 16 ? ValueType::F16 : reduction.bits == 32 ? ValueType::F32 : ValueType::F64;
}

unsigned first_lane(const Step& step) { return step.exec ? std::countr_zero(step.exec) : 0; }

}  // namespace

ValueType source_type(const Instruction& instruction, size_t index) {
  if (instruction.format() == Format::PseudoReduction && index == 0) return type_of(instruction.reduction());
  std::span<const Slot> slots = instruction.info().operands();
  if (instruction.format() == Format::Vopd && index >= slots.size()) {
    index -= slots.size();
    slots = info_of(instruction.valu().opcode_y).operands();
  }
  if (index >= slots.size()) return ValueType::Any;
  return instruction.has(Trait::Mix) && (instruction.valu().opsel_hi >> index & 1) ? ValueType::F16 : slots[index].type;
}

ValueType result_type(const Instruction& instruction) {
  if (instruction.format() == Format::PseudoReduction) return type_of(instruction.reduction());
  if (instruction.is(Opcode::p_interp_gfx11))
    return instruction.definition().bytes() == 2 ? ValueType::F16 : ValueType::F32;
  const std::span<const Slot> slots = instruction.info().definitions();
  return slots.empty() ? ValueType::Any : slots.front().type;
}

void report_uses(const Step& step, Inputs& inputs) {
  const std::span<const Operand> operands = step.instruction.operands();
  for (size_t index = 0; index < operands.size(); ++index) {
    for (unsigned dword = 0; dword < operands[index].dwords() && operands[index].is_value(); ++dword) {
      const Origin origin = step.wave.read(operands[index], first_lane(step), dword).origin;
      if (origin) inputs.notice_use(origin, shape_of_use(step.instruction, index, dword));
    }
  }
}

Origin inherited_origin(const Step& step) {
  if (!carrying_additions.contains(step.instruction.opcode())) return 0;
  return std::max(step.wave.read(step.operand(0), first_lane(step)).origin,
                  step.wave.read(step.operand(1), first_lane(step)).origin);
}

void pass_origin_on(Step& step, Origin origin) {
  const Definition result = step.result();
  for (const unsigned lane : LanesIn(result.is_vgpr() ? step.exec : 1)) {
    Dword value = step.wave.read(Operand(result), lane);
    value.origin = origin;
    step.wave.write_bytes(result, lane, 0, 4, value);
  }
}

}  // namespace aco::emulator
