// Reductions and scans. Those of a uniform value mostly follow from a count of lanes.
#include <algorithm>

#include "compiler/ir/lane_operation.h"
#include "compiler/isel/subgroup/lanes.h"
#include "compiler/isel/subgroup/topics.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Op;

/// By `ReduceOp`.
constexpr Op operations[] = {Op::iadd, Op::imul, Op::fadd, Op::fmul, Op::imin, Op::imax, Op::umin,
                             Op::umax, Op::fmin, Op::fmax, Op::iand, Op::ior,  Op::ixor};

/// A boolean is 0 or -1 here, on which these two would not stay so.
ReduceOp for_booleans(ReduceOp op) {
  return op == ReduceOp::IAdd ? ReduceOp::IXor : op == ReduceOp::IMul ? ReduceOp::IAnd : op;
}

class Reduction {
public:
  Reduction(Selector& selector, const nir::Instruction& instruction, ReductionFields fields)
      : selector_(selector),
        instruction_(instruction),
        fields_(fields),
        operation_(choose_operation(fields, selector.target())) {}

  bool select() {
    if (operation_.opcode == none) return false;
    const bool is_uniform = !instruction_.sources[0]->is_divergent();
    if (!is_exclusive() && (fields_.cluster_size == 1 || (is_uniform && is_idempotent()))) {
      pass_through(selector_, instruction_);
      return true;
    }
    map_components(selector_, instruction_, [&](Operand value, unsigned /*component*/) {
      if (is_uniform && is_whole_wave()) {
        if (is_idempotent()) return identity_in_first_lane(value);
        if (const std::optional<Operand> product = times_lane_count(value)) return *product;
      }
      return combine_lanes(selector_.in_vgprs(value, fields_.bits / 8));
    });
    return true;
  }

private:
  bool is_scan() const { return !instruction_.is(Op::reduce); }
  bool is_exclusive() const { return instruction_.is(Op::exclusive_scan); }
  bool is_whole_wave() const { return fields_.cluster_size == selector_.target().wave_size(); }
  bool is_idempotent() const { return fields_.op >= ReduceOp::IMin && fields_.op != ReduceOp::IXor; }

  Operand identity_in_first_lane(Operand value) {
    const Operand lane = first_active_lane(selector_);
    if (value.bytes() < 4) value = selector_.in_sgprs(value);
    return map_dwords(selector_, value, [&](Operand dword, unsigned half) {
      return write_lane(selector_, dword, Operand::constant(operation_.identity_dword(half)), lane);
    });
  }

  /// How many lanes contribute to each lane's result.
  Operand lane_count() {
    if (is_scan()) return count_lanes_below(selector_, selector_.exec(), Operand::constant(!is_exclusive()));
    return selector_.alu(selector_.for_mask(s_bcnt1_i32_b64, s_bcnt1_i32_b32), {selector_.exec()});
  }

  std::optional<Operand> times_lane_count(Operand value) {
    if (fields_.bits == 64) return std::nullopt;
    if (fields_.op == ReduceOp::FAdd) {
      const bool is_half = fields_.bits == 16;
      const Operand count = selector_.alu(is_half ? v_cvt_f16_u16 : v_cvt_f32_u32, {lane_count()});
      return selector_.alu(is_half ? v_mul_f16 : v_mul_f32, {value, count});
    }
    if (fields_.op != ReduceOp::IAdd && fields_.op != ReduceOp::IXor) return std::nullopt;
    Operand count = lane_count();
    if (fields_.op == ReduceOp::IXor) count = selector_.alu(is_scan() ? v_and_b32 : s_and_b32, {1, count});
    if (value.is_constant(1)) return count;
    if (!is_scan()) return selector_.alu(s_mul_i32, {value, count});
    const bool is_narrow = fields_.bits < 32 || (value.is_constant() && value.bits() < 1 << 24);
    return selector_.alu(is_narrow ? v_mul_u32_u24 : v_mul_lo_u32, {value, count});
  }

  Operand combine_lanes(Operand value) {
    // Taking a lane's own share out again is cheaper than shifting the wave.
    if (is_exclusive() && fields_.op == ReduceOp::IAdd) return subtract(emit(p_inclusive_scan, value), value);
    if (is_exclusive() && fields_.op == ReduceOp::IXor) {
      return map_dwords(selector_, emit(p_inclusive_scan, value), [&](Operand dword, unsigned half) -> Operand {
        return selector_.alu(v_xor_b32, {dword, value.bytes() == 8 ? selector_.split(value, 4)[half] : value});
      });
    }
    return emit(is_exclusive() ? p_exclusive_scan : is_scan() ? p_inclusive_scan : p_reduce, value);
  }

  Operand subtract(Operand a, Operand b) {
    if (a.bytes() < 8) return selector_.subtract(a, b);
    const Emitted low = selector_.alu(selector_.has(v_sub_co_u32) ? v_sub_co_u32 : v_sub_co_u32_e64,
                                      {selector_.low(a), selector_.low(b)});
    return selector_.concatenate(
        {low, selector_.alu(v_subb_co_u32, {selector_.high(a), selector_.high(b), low.flag()})});
  }

  Operand emit(Opcode opcode, Operand value) {
    using Shape = LaneOperation::Shape;
    const unsigned dwords = value.dwords();
    const bool clobbers_vcc = info_of(operation_.opcode).definition_count > 1 ||
                              (operation_.shape != Shape::Single && operation_.shape != Shape::PerDword);
    const Definition results[] = {
        selector_.temp(!is_scan() && is_whole_wave() ? RegClass::sgpr(dwords) : RegClass::vgpr(dwords)),
        selector_.temp(selector_.lane_mask()), selector_.temp(RegClass::sgpr(dwords)), selector_.scc(),
        clobbers_vcc ? selector_.temp(selector_.lane_mask(), reg::vcc) : Definition()};
    const Operand operands[] = {value, Operand::undefined(RegClass::linear_vgpr(dwords)), Operand::undefined(rc::lv1)};
    const Emitted reduction = selector_.emit_list(opcode, {results, std::size(results) - !clobbers_vcc}, operands);
    reduction->reduction() = fields_;
    return reduction;
  }

  Selector& selector_;
  const nir::Instruction& instruction_;
  ReductionFields fields_;
  LaneOperation operation_;
};

}  // namespace

bool select_reduction(Selector& selector, const nir::Instruction& instruction) {
  const Op* operation = std::ranges::find(operations, instruction.get<Op>(nir::Index::reduction_op));
  if (operation == std::end(operations)) return false;
  const unsigned wave_size = selector.target().wave_size();
  const unsigned cluster = instruction.get(nir::Index::cluster_size);
  ReductionFields fields{static_cast<ReduceOp>(operation - operations), instruction.bits,
                         static_cast<uint8_t>(cluster == 0 ? wave_size : std::min(cluster, wave_size))};
  if (instruction.bits == 1) {
    if (nir::info_of(*operation).result.base == nir::BaseType::Float) return false;
    fields.op = for_booleans(fields.op);
    fields.bits = 32;
  }
  return Reduction(selector, instruction, fields).select();
}

}  // namespace aco::isel
