// Arithmetic, comparisons and conversions of scalars and vectors.
#include <algorithm>
#include <limits>

#include "compiler/spirv/families.h"

namespace aco::spirv {
namespace {

using enum spv::Op;

enum class Trait : uint8_t {
  Swapped,
  /// It is there to tell NaNs, so no rule may assume that there are none.
  Exact,
};

struct Row {
  spv::Op opcode;
  Op op;
  Flags<Trait> traits = {};
};

using enum Trait;

/// Those that are one operation of NIR.
constexpr Row rows[] = {
    {OpSNegate, Op::ineg},
    {OpIAdd, Op::iadd},
    {OpISub, Op::isub},
    {OpIMul, Op::imul},
    {OpUDiv, Op::udiv},
    {OpSDiv, Op::idiv},
    {OpUMod, Op::umod},
    {OpSRem, Op::irem},
    {OpSMod, Op::imod},
    {OpFNegate, Op::fneg},
    {OpFAdd, Op::fadd},
    {OpFSub, Op::fsub},
    {OpFMul, Op::fmul},
    {OpFDiv, Op::fdiv},
    {OpFRem, Op::frem},
    {OpFMod, Op::fmod},
    {OpVectorTimesScalar, Op::fmul},
    {OpQuantizeToF16, Op::fquantize2f16},
    {OpShiftRightLogical, Op::ushr},
    {OpShiftRightArithmetic, Op::ishr},
    {OpShiftLeftLogical, Op::ishl},
    {OpBitwiseOr, Op::ior},
    {OpBitwiseXor, Op::ixor},
    {OpBitwiseAnd, Op::iand},
    {OpNot, Op::inot},
    {OpBitFieldInsert, Op::bitfield_insert},
    {OpBitFieldSExtract, Op::ibitfield_extract},
    {OpBitFieldUExtract, Op::ubitfield_extract},
    {OpBitCount, Op::bit_count},
    {OpLogicalEqual, Op::ieq},
    {OpLogicalNotEqual, Op::ixor},
    {OpLogicalOr, Op::ior},
    {OpLogicalAnd, Op::iand},
    {OpLogicalNot, Op::inot},
    {OpIEqual, Op::ieq},
    {OpINotEqual, Op::ine},

    {OpULessThan, Op::ult},
    {OpUGreaterThan, Op::ult, Swapped},
    {OpUGreaterThanEqual, Op::uge},
    {OpULessThanEqual, Op::uge, Swapped},
    {OpSLessThan, Op::ilt},
    {OpSGreaterThan, Op::ilt, Swapped},
    {OpSGreaterThanEqual, Op::ige},
    {OpSLessThanEqual, Op::ige, Swapped},
    {OpFOrdEqual, Op::feq},
    {OpFUnordNotEqual, Op::fneu},
    {OpFUnordEqual, Op::fequ, Exact},
    {OpFOrdNotEqual, Op::fneo, Exact},
    {OpFOrdLessThan, Op::flt},
    {OpFOrdGreaterThan, Op::flt, Swapped},
    {OpFOrdGreaterThanEqual, Op::fge},
    {OpFOrdLessThanEqual, Op::fge, Swapped},
    {OpFUnordLessThan, Op::fltu, Exact},
    {OpFUnordGreaterThan, Op::fltu, {Swapped, Exact}},
    {OpFUnordGreaterThanEqual, Op::fgeu, Exact},
    {OpFUnordLessThanEqual, Op::fgeu, {Swapped, Exact}},
};

Node& compute_row(Frame& frame, const Instruction& instruction, const Row& row) {
  const nir::OpInfo& info = nir::info_of(row.op);
  std::vector<nir::Term> terms;
  for (unsigned i = 0; i < info.source_count; ++i) {
    // Shift counts and the bounds of bit fields may have any size in SPIR-V.
    Node& operand = frame.node(instruction[3 + i]);
    terms.emplace_back(info.source(i).bits == 32 ? frame.resize(operand, 32) : operand);
  }
  if (row.traits.has(Swapped)) std::swap(terms[0], terms[1]);
  if (row.traits.has(Exact)) frame.set_exact(true);
  Node& result = frame.compute(row.op, terms);
  return info.result.bits == 32 ? frame.resize(result, frame.type_of(instruction).bits()) : result;
}

Op float_conversion(const Frame& frame, const Instruction& instruction, unsigned bits) {
  const std::optional<uint32_t> mode = frame.module.decoration(instruction.result(), spv::Decoration::FPRoundingMode);
  if (bits != 16) return sized(Op::f2f16, bits, 16);
  if (!mode) return frame.translation.rounds_halves_to_even ? Op::f2f16_rtne : Op::f2f16;
  if (*mode == static_cast<uint32_t>(spv::FPRoundingMode::RTE)) return Op::f2f16_rtne;
  if (*mode == static_cast<uint32_t>(spv::FPRoundingMode::RTZ)) return Op::f2f16_rtz;
  refuse("a conversion can only round to the nearest even number or toward zero");
}

/// Null for other instructions.
Node* compute_unary(Frame& frame, const Instruction& instruction) {
  const auto operand = [&]() -> Node& { return frame.node(instruction[3]); };
  const auto bits = [&] { return frame.type_of(instruction).bits(); };
  switch (instruction.opcode()) {
  case OpConvertFToU: return &frame.compute(sized(Op::f2u8, bits()), {operand()});
  case OpConvertFToS: return &frame.compute(sized(Op::f2i8, bits()), {operand()});
  case OpConvertSToF: return &frame.compute(sized(Op::i2f16, bits(), 16), {operand()});
  case OpConvertUToF: return &frame.compute(sized(Op::u2f16, bits(), 16), {operand()});
  case OpFConvert: return &frame.compute(float_conversion(frame, instruction, bits()), {operand()});
  case OpConvertPtrToU:
  case OpConvertUToPtr:
  case OpUConvert: return &frame.resize(operand(), bits());
  case OpSConvert: return &frame.resize(operand(), bits(), true);
  case OpBitcast: return &frame.bitcast(operand(), bits());
  case OpBitReverse:
    if (bits() != 32) refuse("only integers of 32 bits can be reversed");
    return &frame.compute(Op::bitfield_reverse, {operand()});
  case OpAny: return &frame.fold(Op::ior, operand());
  case OpAll: return &frame.fold(Op::iand, operand());
  case OpIsNan: {
    Node& number = operand();
    frame.set_exact(true);
    return &frame.compute(Op::fneu, {number, number});
  }
  case OpIsInf:
    frame.set_exact(true);
    return &frame.compute(Op::feq, {frame.compute(Op::fabs, {operand()}), std::numeric_limits<double>::infinity()});
  default: return nullptr;
  }
}

bool define_pair(Frame& frame, const Instruction& instruction, Op low, Op high) {
  Node& left = frame.node(instruction[3]);
  Node& right = frame.node(instruction[4]);
  frame.define(instruction,
               frame.translation.make_parts({&frame.compute(low, {left, right}), &frame.compute(high, {left, right})}));
  return true;
}

}  // namespace

bool translate_arithmetic(Frame& frame, const Instruction& instruction) {
  switch (instruction.opcode()) {
  case OpIAddCarry: return define_pair(frame, instruction, Op::iadd, Op::uadd_carry);
  case OpISubBorrow: return define_pair(frame, instruction, Op::isub, Op::usub_borrow);
  case OpUMulExtended: return define_pair(frame, instruction, Op::imul, Op::umul_high);
  case OpSMulExtended: return define_pair(frame, instruction, Op::imul, Op::imul_high);
  default: break;
  }
  const Row* row = std::ranges::find(rows, instruction.opcode(), &Row::opcode);
  Node* result = row == std::end(rows) ? compute_unary(frame, instruction) : &compute_row(frame, instruction, *row);
  if (result) frame.define(instruction, *result);
  return result != nullptr;
}

}  // namespace aco::spirv
