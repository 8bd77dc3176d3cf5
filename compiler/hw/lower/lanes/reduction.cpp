// Reductions and scans: which lanes meet, and in what order.
//
// All lanes take part, the inactive ones with the operation's identity. A reduction is a butterfly: in each step, a
// lane combines with one from the neighbouring group of 1, 2, 4... lanes. A scan with DPP is Hillis and Steele's within
// each row of 16 lanes; across rows, and throughout where there is only ds_swizzle, it is Sklansky's: the upper half
// of each group combines with the last lane of the lower half. An exclusive scan first shifts its input by one lane.
//
// Float sums and products are grouped as Mesa groups them, so that they round alike.

#include "compiler/hw/lower/lanes/reduction.h"

#include <algorithm>
#include <bit>

#include "compiler/hw/lower/lanes/accumulator.h"

namespace aco {
namespace {

constexpr unsigned row_size = 16;
constexpr unsigned half_size = 32;

/// For groups of 1, 2, 4 and 8 lanes whose members agree, the DPP that reads a member of the neighbouring group.
constexpr uint16_t butterfly_controls[] = {dpp::quad_perm(1, 0, 3, 2), dpp::quad_perm(2, 3, 0, 1), dpp::row_half_mirror,
                                           dpp::row_mirror};

/// `pattern` in every group of `period` lanes.
constexpr uint64_t repeated(uint64_t pattern, unsigned period) { return all_lanes / low_bits(period) * pattern; }

/// The upper `size` lanes of each group of twice as many.
constexpr uint64_t odd_groups(unsigned size) { return repeated(low_bits(size) << size, 2 * size); }

class Reduction {
public:
  Reduction(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction, LaneOperation operation)
      : lanes_(lanes),
        target_(lanes.target()),
        result_(instruction.definition()),
        sum_(lanes, provisions, instruction, operation),
        cluster_(instruction.reduction().cluster_size) {
    sum_.load();
  }

  void reduce() {
    if (cluster_ > half_size) return reduce_both_halves();
    if (result_.is_sgpr()) {
      butterfly(cluster_);
      return store_lane(0);
    }
    if (cluster_ == 1) return store();
    butterfly(cluster_ / 2);
    last_butterfly_step(cluster_ / 2);
  }

  void scan(bool exclusive) {
    if (!target_.has(Feature::Dpp16) || cluster_ < target_.wave_size()) {
      if (exclusive) shift_by_swizzles();
      for (unsigned size = 1; size < std::min(cluster_, half_size); size *= 2)
        scan_groups_by_swizzle(size);
      if (cluster_ > half_size) scan_halves();
    } else if (target_.has(Feature::DppWaveShifts)) {
      if (exclusive) shift_wave();
      scan_within_rows();
      scan_step(make_dpp(dpp::row_bcast15, rows::odd), true);
      scan_step(make_dpp(dpp::row_bcast31, rows::upper), true);
    } else {
      if (exclusive) shift_rows();
      scan_within_rows();
      scan_row_pairs();
      if (cluster_ > half_size) scan_halves();
    }
    store();
  }

private:
  // ---- Reductions ----

  /// Leaves the result for each group of `size` lanes, up to 32, in all of its lanes.
  void butterfly(unsigned size) {
    for (unsigned group = 1; group < size; group *= 2) {
      if (const auto dpp = butterfly_dpp(group))
        combine_with(*dpp);
      else
        sum_.combine(sum_.value(), fetch_neighbours(group));
    }
  }

  /// The step that writes the result, which only the active lanes may do.
  void last_butterfly_step(unsigned group) {
    std::optional<Dpp16Fields> dpp = butterfly_dpp(group);
    if (!dpp || !sum_.combines_through_dpp()) {
      const PhysReg neighbours = fetch_neighbours(group);
      lanes_.restore_exec();
      sum_.combine_and_store(neighbours);
    } else if (target_.has(Feature::DppRowShare) && result_.bytes() >= 4) {
      lanes_.restore_exec();
      dpp->fetch_inactive = true;
      sum_.combine(result_.reg(), sum_.value(), dpp);
    } else {
      combine_with(*dpp);
      store();
    }
  }

  void reduce_both_halves() {
    if (target_.has(Feature::DppWaveShifts)) {
      // Only the last lane matters, so the others may combine with anything.
      butterfly(row_size);
      combine_with(make_dpp(dpp::row_bcast15));
      combine_with(make_dpp(dpp::row_bcast31));
      return store_lane(63);
    }
    butterfly(half_size);
    if (result_.is_sgpr()) {
      sum_.combine(sum_.value(), read_lane(result_.reg(), 0));
      return store_lane(63);
    }
    // No SGPRs are free until exec is restored, and by then the lanes that hold the halves' results may be inactive.
    const PhysReg scalar = restore_exec_and_reuse_copy();
    copy(sum_.spare(), read_lane(scalar, 63));
    read_lane(scalar, 0);
    sum_.take_spare();
    sum_.combine_and_store(scalar);
  }

  std::optional<Dpp16Fields> butterfly_dpp(unsigned group) const {
    if (group >= row_size || !target_.has(Feature::Dpp16)) return std::nullopt;
    return make_dpp(butterfly_controls[std::countr_zero(group)]);
  }

  PhysReg fetch_neighbours(unsigned group) {
    if (const auto dpp = butterfly_dpp(group)) return fetch(*dpp);
    if (is_available(Opcode::v_permlanex16_b32, target_.chip())) return fetch_other_row();
    return fetch_swizzled(sum_.spare(), swizzle::flip(group));
  }

  /// For steps after which nobody reads the lanes that have no source.
  void combine_with(Dpp16Fields dpp) {
    if (sum_.combines_through_dpp())
      sum_.combine(sum_.value(), sum_.value(), dpp);
    else
      sum_.combine(sum_.value(), fetch(dpp));
  }

  // ---- Scans ----

  void scan_within_rows() {
    // The steps commute. With the longest first, a lane that has no source has never had one, so the spare registers
    // still hold the identity that it got at the start.
    const bool longest_first = !sum_.combines_through_dpp() && !sum_.operation().rounds;
    for (unsigned step = 0; step < 4; ++step)
      scan_step(make_dpp(dpp::row_shr(longest_first ? 8 >> step : 1 << step)), !longest_first || step == 0);
  }

  /// Lanes for which `dpp` has no source keep their value.
  void scan_step(Dpp16Fields dpp, bool spare_needs_identity) {
    if (sum_.combines_through_dpp()) return combine_with(dpp);
    for (unsigned i = 0; i < sum_.dwords(); ++i) {
      const PhysReg part = sum_.spare().plus_dwords(i);
      dpp.bound_ctrl = identity(i).is_constant(0) && dpp.row_mask == rows::all;
      if (spare_needs_identity && !dpp.bound_ctrl) lanes_.move(part, identity(i));
      lanes_.move(part, sum_.value().plus_dwords(i), dpp);
    }
    sum_.combine(sum_.value(), sum_.spare());
  }

  void scan_row_pairs() {
    const PhysReg totals = fetch_other_row();
    if (accepts_dpp(sum_.operation().opcode, target_)) {
      sum_.combine(sum_.value(), totals, only_rows(rows::odd));
    } else {
      lanes_.set_exec(odd_groups(row_size));
      sum_.combine(sum_.value(), totals);
    }
  }

  void scan_groups_by_swizzle(unsigned size) {
    lanes_.set_exec(all_lanes);
    const PhysReg totals = fetch_swizzled(sum_.spare(), swizzle::bitwise(~(2 * size - 1), size - 1, 0));
    lanes_.set_exec(odd_groups(size));
    sum_.combine(sum_.value(), totals);
  }

  void scan_halves() {
    const PhysReg total = read_lane(sum_.scalar_temporary(), half_size - 1);
    lanes_.set_exec(upper_half);
    sum_.combine(sum_.value(), total);
  }

  // ---- Shifts by one lane, which give the identity to the first lane of a cluster ----

  void shift_wave() {
    Dpp16Fields shift = make_dpp(dpp::wave_shr1);
    shift.bound_ctrl = true;
    for (unsigned i = 0; i < sum_.dwords(); ++i) {
      lanes_.move(sum_.value().plus_dwords(i), sum_.value().plus_dwords(i), shift);
      if (!identity(i).is_constant(0)) reset_first_lane(i);
    }
  }

  /// DPP skips the first lane of each row, which keeps what it took from the other row.
  void shift_rows() {
    fetch_other_row();
    fetch(make_dpp(dpp::row_shr(1)));
    if (cluster_ > half_size) shift_into_upper_half(half_size - 1);
    sum_.take_spare();
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      reset_first_lane(i);
  }

  /// Quads shift in one step. A lane whose number ends in a one and n zeros finds its predecessor by flipping those
  /// bits, and the flips of the running value add up from one n to the next.
  void shift_by_swizzles() {
    fetch_swizzled(sum_.spare(), swizzle::quad_perm(0, 0, 1, 2));
    for (unsigned size = 4; size < std::min(cluster_, half_size); size *= 2) {
      lanes_.set_exec(all_lanes);
      fetch_swizzled(sum_.value(), swizzle::flip(size == 4 ? 7 : size));
      lanes_.set_exec(repeated(uint64_t{1} << size, 2 * size));
      copy(sum_.spare(), sum_.value());
    }
    if (cluster_ > half_size) shift_into_upper_half(0);
    sum_.take_spare();
    for (unsigned i = 0; i < sum_.dwords(); ++i) {
      if (cluster_ == target_.wave_size()) {
        reset_first_lane(i);
      } else {
        lanes_.set_exec(repeated(1, cluster_));
        lanes_.move(sum_.value().plus_dwords(i), identity(i));
      }
    }
  }

  void shift_into_upper_half(unsigned from_lane) {
    const PhysReg scalar = read_lane(sum_.scalar_temporary(), from_lane);
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.write_lane(sum_.spare().plus_dwords(i), operand_at(scalar.plus_dwords(i)), half_size);
  }

  void reset_first_lane(unsigned dword) {
    Operand source = identity(dword);
    if (source.is_literal() && !target_.has(Feature::Vop3Literal))
      source = Operand(lanes_.emit(Opcode::s_mov_b32, {result_at(sum_.scalar_temporary())}, {source}).definition());
    lanes_.write_lane(sum_.value().plus_dwords(dword), source, 0);
  }

  // ---- Moves of the whole running value, which return where they put it ----

  PhysReg fetch(Dpp16Fields dpp) {
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.move(sum_.spare().plus_dwords(i), sum_.value().plus_dwords(i), dpp);
    return sum_.spare();
  }

  PhysReg fetch_other_row() {
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.read_other_row(sum_.spare().plus_dwords(i), sum_.value().plus_dwords(i));
    return sum_.spare();
  }

  PhysReg fetch_swizzled(PhysReg to, uint16_t pattern) {
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.swizzle(to.plus_dwords(i), sum_.value().plus_dwords(i), pattern);
    return to;
  }

  PhysReg read_lane(PhysReg to, unsigned lane) {
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.read_lane(to.plus_dwords(i), sum_.value().plus_dwords(i), lane);
    return to;
  }

  void copy(PhysReg to, PhysReg from) {
    for (unsigned i = 0; i < sum_.dwords(); ++i)
      lanes_.move(to.plus_dwords(i), operand_at(from.plus_dwords(i)));
  }

  Operand identity(unsigned dword) const { return Operand::constant(sum_.operation().identity_dword(dword)); }

  // ---- Results ----

  void store() {
    lanes_.restore_exec();
    sum_.store();
  }

  /// Gives every active lane the value of one.
  void store_lane(unsigned lane) {
    if (result_.is_sgpr()) {
      lanes_.restore_exec();
      read_lane(result_.reg(), lane);
    } else {
      copy(sum_.value(), read_lane(restore_exec_and_reuse_copy(), lane));
      sum_.store();
    }
  }

  /// In wave64, the copy has room for any value.
  PhysReg restore_exec_and_reuse_copy() {
    lanes_.restore_exec();
    return sum_.saved_exec();
  }

  LaneBuilder& lanes_;
  const Target& target_;
  Definition result_;
  Accumulator sum_;
  unsigned cluster_;
};

}  // namespace

void lower_reduction(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction) {
  const ReductionFields fields = instruction.reduction();
  const Definition result = instruction.definition();
  provisions.require(8 * result.bytes() >= fields.bits && result.range().dwords() == result.dwords(),
                     "a result that holds its operation's bits, in as few registers as possible");
  const LaneOperation operation = choose_operation(fields, lanes.target());
  if (!provisions.require(operation.opcode != Opcode::none, "an operation that this GPU has")) return;

  Reduction reduction(lanes, provisions, instruction, operation);
  if (instruction.is(Opcode::p_reduce))
    reduction.reduce();
  else
    reduction.scan(instruction.is(Opcode::p_exclusive_scan));
}

}  // namespace aco
