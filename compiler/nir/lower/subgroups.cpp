// nir-lower-subgroups: expresses SPIR-V's subgroup operations with those that selection has.
//
// A mask of four dwords becomes one value with a bit for each lane of the wave. Relative shuffles become swizzles and
// rotations where their distance is constant. Reductions and scans of booleans become counts of a ballot's bits.
// Selection takes vectors of any size in all other operations, except halves on a chip that cannot compute with them.
#include <algorithm>

#include "compiler/nir/lower/formula.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum Op;

/// ds_swizzle_b32 reaches the lanes within a group of this size.
constexpr unsigned swizzle_lanes = 32;

bool has_four_dwords(const Instruction& mask) { return mask.bits == 32 && mask.components == 4; }

class SubgroupLowering {
public:
  explicit SubgroupLowering(Transform& transform)
      : transform_(transform), make_(transform.shader), lanes_(transform.target().wave_size()) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      make_.visit(*instruction);
      if (Instruction* result = lower(*instruction))
        make_.replace(*instruction, *result);
      else
        make_.append(*instruction);
    }
    make_.commit();
  }

private:
  /// Null if it stays.
  Instruction* lower(const Instruction& operation) {
    switch (operation.op) {
    case load_subgroup_eq_mask:
    case load_subgroup_ge_mask:
    case load_subgroup_gt_mask:
    case load_subgroup_le_mask:
    case load_subgroup_lt_mask: return &compute_mask(operation);
    case ballot:
    case ballot_relaxed:
      if (!has_four_dwords(operation)) return nullptr;
      transform_.apply("lower-subgroups/ballot", operation);
      return &widen(make_.emit(operation.op, operation.sources, lanes_, 1));
    case inverse_ballot:
      if (!has_four_dwords(*operation.sources[0])) return nullptr;
      transform_.apply("lower-subgroups/inverse-ballot", operation);
      return &make_.emit(inverse_ballot, {narrow(operation.sources[0])}, 1, 1);
    case ballot_bitfield_extract:
    case ballot_bit_count_reduce:
    case ballot_bit_count_inclusive:
    case ballot_bit_count_exclusive:
    case ballot_find_lsb:
    case ballot_find_msb: return &read_mask(operation);
    case shuffle_xor:
    case shuffle_up:
    case shuffle_down: return &shuffle_relatively(operation);
    case shuffle: return operation.bits == 1 ? shuffle_booleans(operation) : recognize_swizzle(operation);
    case reduce:
    case inclusive_scan:
    case exclusive_scan: return operation.bits == 1 ? combine_booleans(operation) : widen_halves(operation);
    case vote_feq: return widen_halves(operation);
    default: return nullptr;
    }
  }

  Instruction& lane() { return make_.emit(load_subgroup_invocation, {}, 32, 1); }

  // ---- Masks ----

  Instruction& widen(Instruction& mask) {
    Instruction& zero = make_.constant(0);
    if (lanes_ == 32) return make_.compute(vec4, {mask, zero, zero, zero});
    return make_.compute(vec4,
                         {make_(unpack_64_2x32_split_x, {mask}), make_(unpack_64_2x32_split_y, {mask}), zero, zero});
  }

  Instruction& narrow(Source mask) {
    const Source low = origin_of(mask.component(0));
    if (lanes_ == 32) return make_.value(low);
    const Source high = origin_of(mask.component(1));
    if (low->is(unpack_64_2x32_split_x) && high->is(unpack_64_2x32_split_y)) {
      Instruction& whole = *low->sources[0];
      if (whole.components == 1 && &whole == high->sources[0].value) return whole;
    }
    return make_.compute(pack_64_2x32_split, {low, high});
  }

  Instruction& compute_mask(const Instruction& load) {
    transform_.apply("lower-subgroups/mask", load);
    const bool is_inverted = load.is(load_subgroup_lt_mask) || load.is(load_subgroup_le_mask);
    const bool starts_above = load.is(load_subgroup_gt_mask) || load.is(load_subgroup_le_mask);
    const uint64_t in_first_lane = load.is(load_subgroup_eq_mask) ? 1 : UINT64_MAX << unsigned{starts_above};
    Instruction& mask = make_.compute(ishl, {make_.constant(in_first_lane, lanes_), lane()});
    return widen(is_inverted ? make_.compute(inot, {mask}) : mask);
  }

  Instruction& count_below(Instruction& mask) { return make_.emit(mbcnt_amd, {mask, make_.constant(0)}, 32, 1); }

  /// The mask is shifted down, so that a lane's own bit is below it. The bit that falls out counts for all.
  Instruction& count_up_to(Instruction& mask) {
    const Term low = lanes_ == 32 ? Term(mask) : make_(unpack_64_2x32_split_x, {mask});
    return make_.emit(mbcnt_amd, {make_.compute(ushr, {mask, 1}), make_.compute(iand, {low, 1})}, 32, 1);
  }

  Instruction& read_mask(const Instruction& reader) {
    Instruction& mask = narrow(reader.sources[0]);
    if (reader.is(ballot_bitfield_extract)) {
      transform_.apply("lower-subgroups/test-bit", reader);
      return make_.compute(bitnz, {mask, reader.sources[1]});
    }
    if (reader.is(ballot_find_lsb) || reader.is(ballot_find_msb)) {
      transform_.apply("lower-subgroups/find-bit", reader);
      return make_.compute(reader.is(ballot_find_lsb) ? find_lsb : ufind_msb, {mask});
    }
    transform_.apply("lower-subgroups/count-bits", reader);
    if (reader.is(ballot_bit_count_reduce)) return make_.compute(bit_count, {mask});
    return reader.is(ballot_bit_count_inclusive) ? count_up_to(mask) : count_below(mask);
  }

  // ---- Shuffles ----

  Instruction& move(Op op, const Instruction& old, Instruction& where) {
    return make_.emit(op, {old.sources[0], where}, old.bits, old.components);
  }

  Instruction& swizzle(const Instruction& old, uint64_t flipped) {
    return make_.emit(masked_swizzle_amd, {old.sources[0]}, old.bits, old.components)
        .set(Index::swizzle_mask, static_cast<uint32_t>((swizzle_lanes - 1) | flipped << 10))
        .set(Index::fetch_inactive, 1U);
  }

  /// What a lane reads from beyond the wave is undefined, so a shift may be a rotation.
  Instruction& shuffle_relatively(const Instruction& old) {
    const uint64_t distance = constant_of(old.sources[1]).value_or(lanes_);
    if (old.is(shuffle_xor) && distance < swizzle_lanes && transform_.may_apply("lower-subgroups/swizzle", old))
      return swizzle(old, distance);
    const bool rotates = distance < lanes_ && (!old.is(shuffle_xor) || distance == lanes_ / 2);
    if (rotates && transform_.may_apply("lower-subgroups/rotate", old))
      return move(rotate, old, make_.constant((old.is(shuffle_up) ? -distance : distance) % lanes_));
    transform_.apply("lower-subgroups/shuffle", old);
    const Op step = old.is(shuffle_xor) ? ixor : old.is(shuffle_up) ? isub : iadd;
    return move(shuffle, old, make_.compute(step, {lane(), old.sources[1]}));
  }

  /// Every lane can see the whole ballot, so nothing has to move.
  Instruction* shuffle_booleans(const Instruction& old) {
    if (!transform_.may_apply("lower-subgroups/boolean-shuffle", old)) return nullptr;
    return &make_.from_components(old, [&](unsigned i) {
      Instruction& mask = make_.emit(ballot, {make_.component(*old.sources[0], i)}, lanes_, 1);
      return make_(bitnz, {mask, old.sources[1]});
    });
  }

  Instruction* recognize_swizzle(const Instruction& old) {
    const Instruction& where = *origin_of(old.sources[1]);
    if (!where.is(ixor) || where.components != 1) return nullptr;
    for (size_t side = 0; side < 2; ++side) {
      const uint64_t flipped = constant_of(where.sources[side]).value_or(swizzle_lanes);
      if (flipped < swizzle_lanes && origin_of(where.sources[1 - side])->is(load_subgroup_invocation) &&
          transform_.may_apply("lower-subgroups/swizzle", old))
        return &swizzle(old, flipped);
    }
    return nullptr;
  }

  // ---- Reductions ----

  Term combine_boolean(const Instruction& old, Op op, Instruction& condition) {
    const unsigned cluster = old.get(Index::cluster_size);
    const bool is_clustered = cluster != 0 && cluster < lanes_;
    if (old.is(reduce) && !is_clustered && op != ixor)
      return make_.emit(op == iand ? vote_all : vote_any, {condition}, 1, 1);

    Instruction& mask = make_.emit(ballot, {op == iand ? make_.compute(inot, {condition}) : condition}, lanes_, 1);
    Term count = 0;
    if (is_clustered) {
      const Term from_cluster = make_(ushr, {mask, make_(iand, {lane(), -cluster})});
      count = make_(iand, {lanes_ == 32 ? from_cluster : make_(u2u32, {from_cluster}), low_bits(cluster)});
      if (op == ixor) count = make_(bit_count, {count});
    } else if (old.is(reduce)) {
      count = make_(bit_count, {mask});
    } else {
      count = old.is(inclusive_scan) ? count_up_to(mask) : count_below(mask);
    }
    return make_(op == iand ? ieq : ine, {op == ixor ? make_(iand, {count, 1}) : count, 0});
  }

  Instruction* combine_booleans(const Instruction& old) {
    const auto op = old.get<Op>(Index::reduction_op);
    if ((op != iand && op != ior && op != ixor) || !transform_.may_apply("lower-subgroups/booleans", old))
      return nullptr;
    return &make_.from_components(
        old, [&](unsigned i) { return combine_boolean(old, op, make_.component(*old.sources[0], i)); });
  }

  Instruction* widen_halves(const Instruction& old) {
    const bool is_float = old.is(vote_feq) || info_of(old.get<Op>(Index::reduction_op)).result.base == BaseType::Float;
    Instruction& halves = *old.sources[0];
    if (!is_float || halves.bits != 16 || transform_.target().has(Feature::Alu16Bit)) return nullptr;
    transform_.apply("lower-subgroups/halves", old);
    Instruction& singles = make_.compute(f2f32, {halves});
    Instruction& wide = make_.append(transform_.shader.copy(old));
    wide.sources[0] = singles;
    if (old.is(vote_feq)) return &wide;
    wide.bits = 32;
    return &make_.compute(f2f16, {wide});
  }

  Transform& transform_;
  FormulaRewriter make_;
  unsigned lanes_;
};

}  // namespace

void lower_subgroups(Transform& transform) {
  const auto is_concerned = [](Family family) { return family == Family::Subgroup || family == Family::Portable; };
  if (std::ranges::any_of(transform.shader.body, is_concerned, &Instruction::family)) SubgroupLowering(transform).run();
}

}  // namespace aco::nir
