#include "compiler/ir/lane_operation.h"

#include <array>

#include "compiler/support/arithmetic.h"

namespace aco {
namespace {

using Shape = LaneOperation::Shape;
using enum Opcode;

/// An opcode, and the one to take on chips that lack it.
using Choice = std::array<Opcode, 2>;

struct OperationRow {
  Choice narrow;  ///< 16 bits, and for integers also 8.
  Choice dword;
  Choice wide;
  Shape wide_shape;
};

/// By `ReduceOp`.
constexpr OperationRow operations[] = {
    {{v_add_u32, v_add_u16}, {v_add_u32, v_add_co_u32}, {v_add_co_u32, v_add_co_u32_e64}, Shape::Carry},
    {{v_mul_u32_u24, none}, {v_mul_lo_u32, none}, {v_mul_lo_u32, none}, Shape::Product},
    {{v_add_f16, none}, {v_add_f32, none}, {v_add_f64, v_add_f64_e64}, Shape::Single},
    {{v_mul_f16, none}, {v_mul_f32, none}, {v_mul_f64, v_mul_f64_e64}, Shape::Single},
    {{v_min_i16, v_min_i16_e64}, {v_min_i32, none}, {v_cmp_gt_i64, none}, Shape::Select},
    {{v_max_i16, v_max_i16_e64}, {v_max_i32, none}, {v_cmp_lt_i64, none}, Shape::Select},
    {{v_min_u16, v_min_u16_e64}, {v_min_u32, none}, {v_cmp_gt_u64, none}, Shape::Select},
    {{v_max_u16, v_max_u16_e64}, {v_max_u32, none}, {v_cmp_lt_u64, none}, Shape::Select},
    {{v_min_f16, none}, {v_min_f32, none}, {v_min_f64, v_min_f64_e64}, Shape::Single},
    {{v_max_f16, none}, {v_max_f32, none}, {v_max_f64, v_max_f64_e64}, Shape::Single},
    {{none, none}, {v_and_b32, none}, {v_and_b32, none}, Shape::PerDword},
    {{none, none}, {v_or_b32, none}, {v_or_b32, none}, Shape::PerDword},
    {{none, none}, {v_xor_b32, none}, {v_xor_b32, none}, Shape::PerDword},
};

Opcode first_available(Choice choice, const Target& target) {
  for (const Opcode opcode : choice)
    if (opcode != none && is_available(opcode, target.chip())) return opcode;
  return none;
}

uint64_t identity_of(ReduceOp op, unsigned bits) {
  const unsigned mantissa = bits == 64 ? 52 : bits == 32 ? 23 : 10;
  const uint64_t infinity = low_bits(bits - 1) & ~low_bits(mantissa);
  switch (op) {
  case ReduceOp::IMul: return 1;
  case ReduceOp::FMul: return low_bits(bits - 2) & ~low_bits(mantissa);
  case ReduceOp::IMin: return low_bits(bits - 1);
  case ReduceOp::IMax: return ~low_bits(bits - 1);
  case ReduceOp::UMin:
  case ReduceOp::IAnd: return ~uint64_t{0};
  case ReduceOp::FMin: return infinity;
  case ReduceOp::FMax: return infinity | uint64_t{1} << (bits - 1);
  default: return 0;
  }
}

}  // namespace

bool accepts_dpp(Opcode opcode, const Target& target) {
  const OpcodeInfo& info = info_of(opcode);
  return info.has(Trait::Dpp) && target.has(info.format == Format::Vop3 ? Feature::Vop3Dpp : Feature::Dpp16);
}

LaneOperation choose_operation(ReductionFields reduction, const Target& target) {
  const ReduceOp op = reduction.op;
  const OperationRow& row = operations[static_cast<unsigned>(op)];
  const bool compares_integers = row.wide_shape == Shape::Select;
  const bool is_float = row.wide_shape == Shape::Single;

  LaneOperation operation{.is_signed = op == ReduceOp::IMin || op == ReduceOp::IMax,
                          .rounds = op == ReduceOp::FAdd || op == ReduceOp::FMul,
                          .identity = identity_of(op, reduction.bits)};
  if (reduction.bits == 64) {
    operation.shape = row.wide_shape;
    operation.opcode = first_available(row.wide, target);
  } else if (reduction.bits == 32) {
    operation.opcode = first_available(row.dword, target);
  } else if (is_float) {
    if (reduction.bits == 16) operation.opcode = first_available(row.narrow, target);
  } else {
    operation.opcode = first_available(row.narrow, target);
    // One extension at the start is cheaper than a move in every step, for want of DPP.
    operation.needs_extension = compares_integers && (reduction.bits == 8 || operation.opcode == none ||
                                                      !accepts_dpp(operation.opcode, target));
    if (operation.opcode == none || operation.needs_extension) operation.opcode = first_available(row.dword, target);
  }
  return operation;
}

/// A step does without if its instruction reads the other lane itself, through DPP. That reaches across rows of 16
/// lanes only with row_bcast, which serves just the whole wave, and its shifts do not stop at the end of a cluster.
bool needs_spare_vgprs(const Instruction& reduction, const Target& target) {
  const ReductionFields fields = reduction.reduction();
  if (fields.cluster_size == 1) return reduction.is(p_exclusive_scan);
  const Opcode opcode = choose_operation(fields, target).opcode;
  if (opcode == none || !accepts_dpp(opcode, target)) return true;
  if (fields.cluster_size == target.wave_size()) return !target.has(Feature::DppWaveShifts);
  return !reduction.is(p_reduce) || fields.cluster_size > 16;
}

}  // namespace aco
