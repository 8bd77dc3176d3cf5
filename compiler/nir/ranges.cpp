// One sweep bounds each result by its sources, and knows nothing of what comes round a loop. If the back edges and the
// tests of counters then bound a loop's phis after all, a second sweep passes that on. Every bound is true at all
// times.
#include "compiler/nir/ranges.h"

#include <algorithm>
#include <bit>

#include "compiler/nir/structure.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// Bounds are computed in 64 bits. One that exceeds its value's size says nothing, since the value may have wrapped.
constexpr uint64_t unknown = UINT64_MAX;
constexpr uint64_t largest_workgroup = 1024;

uint32_t largest_of(const Instruction& value) { return static_cast<uint32_t>(low_bits(value.bits)); }
uint64_t largest_signed(unsigned bits) { return low_bits(bits - 1); }
/// All bits that a number up to `bound` may have.
uint64_t possible_bits(uint64_t bound) { return low_bits(std::bit_width(bound)); }

/// One component of an ALU operation on at most 32 bits.
class AluBound {
public:
  AluBound(const Ranges& ranges, const Instruction& alu, unsigned component)
      : ranges_(ranges), alu_(alu), component_(component) {}

  uint64_t compute() const {
    if (alu_.has(Property::Gathers)) return ranges_.upper_bound(alu_.sources[component_]);
    if (alu_.sources[0]->bits == 64) return of_wide_source();
    switch (alu_.op) {
    case Op::mov:
    case Op::u2u8:
    case Op::u2u16:
    case Op::u2u32:
    case Op::usub_sat:
    case Op::unpack_32_2x16_split_x: return bound(0);
    case Op::i2i8:
    case Op::i2i16:
    case Op::i2i32: return is_never_negative(0) ? bound(0) : unknown;
    case Op::b2i8:
    case Op::b2i16:
    case Op::b2i32:
    case Op::uadd_carry:
    case Op::usub_borrow: return 1;
    case Op::bcsel: return std::max(bound(1), bound(2));
    case Op::iand:
    case Op::umin: return std::min(bound(0), bound(1));
    case Op::umax: return greater();
    case Op::imin: return is_never_negative(0) && is_never_negative(1) ? std::min(bound(0), bound(1)) : greater();
    case Op::imax:
      return is_never_negative(0) || is_never_negative(1) ? std::min(greater(), largest_signed(alu_.bits)) : unknown;
    case Op::iabs: return std::min(bound(0), largest_signed(alu_.bits) + 1);
    case Op::iadd:
    case Op::uadd_sat: return bound(0) + bound(1);
    case Op::uhadd:
    case Op::urhadd: return (bound(0) + bound(1) + 1) / 2;
    case Op::imul: return bound(0) * bound(1);
    case Op::umul24: return std::min(bound(0), low_bits(24)) * std::min(bound(1), low_bits(24));
    case Op::imul24: return greater() <= largest_signed(24) ? bound(0) * bound(1) : unknown;
    case Op::umul_high: return bound(0) * bound(1) >> alu_.bits;
    case Op::udiv: return constant(1) != 0 ? bound(0) / constant(1) : unknown;
    case Op::umod: return constant(1) != 0 ? std::min(bound(0), constant(1) - 1) : unknown;
    case Op::sad_u8x4:
    case Op::msad_4x8: return 4 * low_bits(8) + bound(2);
    case Op::udot_4x8_uadd:
    case Op::udot_4x8_uadd_sat: return 4 * low_bits(8) * low_bits(8) + bound(2);
    default: return of_bit_operation();
    }
  }

private:
  uint64_t of_bit_operation() const {
    switch (alu_.op) {
    case Op::ior:
    case Op::ixor: return std::min(possible_bits(greater()), bound(0) + bound(1));
    case Op::bitfield_select: return possible_bits(std::max(std::min(bound(0), bound(1)), bound(2)));
    case Op::ishl: return bound(0) << most_shift(1);
    case Op::ushr: return bound(0) >> least_shift(1);
    case Op::ishr: return is_never_negative(0) ? bound(0) >> least_shift(1) : unknown;
    case Op::bfm: return low_bits(most_shift(0)) << most_shift(1);
    case Op::ubfe: return std::min(bound(0) >> least_shift(1), low_bits(most_shift(2)));
    case Op::ubitfield_extract: return low_bits(static_cast<unsigned>(bound(2)));
    case Op::extract_u8: return std::min(from_field(8), low_bits(8));
    case Op::extract_u16: return std::min(from_field(16), low_bits(16));
    case Op::extract_i8: return from_field(8) <= largest_signed(8) ? from_field(8) : unknown;
    case Op::extract_i16: return from_field(16) <= largest_signed(16) ? from_field(16) : unknown;
    case Op::insert_u8: return std::min(bound(0), low_bits(8)) << 8 * std::min<uint64_t>(bound(1), 3);
    case Op::insert_u16: return std::min(bound(0), low_bits(16)) << 16 * std::min<uint64_t>(bound(1), 1);
    case Op::unpack_32_2x16_split_y: return bound(0) >> 16;
    case Op::pack_32_2x16_split: return bound(1) << 16 | bound(0);
    case Op::bit_count: return std::bit_width(bound(0));
    case Op::uclz: return 32;
    default: return unknown;
    }
  }

  uint64_t of_wide_source() const {
    switch (alu_.op) {
    case Op::u2u32:
    case Op::unpack_64_2x32_split_x: return bound(0);
    case Op::bit_count: return 64;
    default: return unknown;
    }
  }

  Source source(size_t position) const { return alu_.sources[position].component(component_); }
  uint64_t bound(size_t position) const { return ranges_.upper_bound(source(position)); }
  uint64_t greater() const { return std::max(bound(0), bound(1)); }
  bool is_never_negative(size_t position) const { return bound(position) <= largest_signed(source(position)->bits); }
  /// 0 if the source is not constant.
  uint64_t constant(size_t position) const { return source(position)->is(Op::load_const) ? bound(position) : 0; }
  /// Only the low bits of a shift count.
  unsigned least_shift(size_t position) const { return constant(position) & (alu_.bits - 1U); }
  unsigned most_shift(size_t position) const {
    if (source(position)->is(Op::load_const)) return least_shift(position);
    return static_cast<unsigned>(std::min<uint64_t>(bound(position), alu_.bits - 1U));
  }
  /// The first source, from the field that the second one picks.
  uint64_t from_field(unsigned width) const { return bound(0) >> (constant(1) * width & (alu_.bits - 1U)); }

  const Ranges& ranges_;
  const Instruction& alu_;
  unsigned component_;
};

}  // namespace

class Ranges::Analysis {
public:
  Analysis(Ranges& ranges, const Program& program, const Shader& shader)
      : ranges_(ranges), program_(program), shader_(shader), wave_size_(program.target.wave_size()) {}

  void run(Arena& scratch) {
    bool has_loop = false;
    for (const Instruction* instruction : shader_.body) {
      start(*instruction);
      has_loop |= instruction->is(Op::begin_loop);
    }
    sweep();
    if (has_loop && bound_loop_phis(Structure(shader_, scratch))) sweep();
  }

private:
  void start(const Instruction& value) {
    ArenaVector<uint32_t>& bounds = ranges_.component_bounds_;
    ranges_.entries_[value.id] = value.components > 1 ? static_cast<uint32_t>(bounds.size()) : largest_of(value);
    if (value.components > 1) bounds.resize(bounds.size() + value.components, largest_of(value));
  }

  /// Whether that was news.
  bool narrow(const Instruction& value, unsigned component, uint64_t bound) {
    uint32_t& entry = ranges_.entries_[value.id];
    uint32_t& known = value.components == 1 ? entry : ranges_.component_bounds_[entry + component];
    if (bound >= known) return false;
    known = static_cast<uint32_t>(bound);
    return true;
  }

  uint64_t bound(Source source) const { return ranges_.upper_bound(source); }

  void sweep() {
    for (const Instruction* value : shader_.body) {
      if (value->bits == 1 || value->info().result.base == BaseType::Float) continue;
      for (unsigned component = 0; component < value->components; ++component)
        narrow(*value, component, compute(*value, component));
    }
  }

  uint64_t compute(const Instruction& value, unsigned component) const {
    if (value.is(Op::load_const)) return value.data[component] & UINT32_MAX;
    if (value.is(Op::phi)) return of_phi(value, component);
    if (value.bits == 64) {
      const bool keeps_lower_half = value.is(Op::u2u64) || value.is(Op::pack_64_2x32_split);
      return keeps_lower_half ? bound(value.sources[0].component(component)) : unknown;
    }
    if (value.family() == Family::Alu) return AluBound(ranges_, value, component).compute();
    return of_intrinsic(value, component);
  }

  uint64_t of_phi(const Instruction& phi, unsigned component) const {
    uint64_t greatest = 0;
    for (const Source source : phi.sources)
      greatest = std::max(greatest, bound(source.component(component)));
    return greatest;
  }

  /// What is read from another lane may be garbage if that lane is inactive, so most such reads have no bound.
  uint64_t of_intrinsic(const Instruction& value, unsigned component) const {
    switch (value.op) {
    case Op::load_scalar_arg_amd:
    case Op::load_vector_arg_amd: {
      const uint32_t declared = value.get(Index::arg_upper_bound_u32_amd);
      return declared != 0 ? declared : unknown;
    }
    case Op::load_local_invocation_id: {
      const unsigned size = is_compute() ? program_.info.workgroup[component] : 0;
      return (size != 0 ? size : largest_workgroup) - 1;
    }
    case Op::load_local_invocation_index: return invocations() - 1;
    case Op::load_subgroup_id: return (invocations() - 1) / wave_size_;
    case Op::load_subgroup_invocation:
    case Op::first_invocation:
    case Op::last_invocation: return wave_size_ - 1;
    case Op::mbcnt_amd: return wave_size_ - 1 + bound(value.sources[1]);
    case Op::as_uniform:
    case Op::read_first_invocation: return bound(value.sources[0].component(component));
    case Op::write_invocation_amd:
      return std::max(bound(value.sources[0].component(component)), bound(value.sources[1].component(component)));
    case Op::reduce:
    case Op::inclusive_scan:
    case Op::exclusive_scan: return of_reduction(value, bound(value.sources[0].component(component)));
    default: return unknown;
    }
  }

  uint64_t of_reduction(const Instruction& value, uint64_t each) const {
    const uint64_t cluster = value.get(Index::cluster_size);
    const bool is_exclusive = value.is(Op::exclusive_scan);
    switch (value.get<Op>(Index::reduction_op)) {
    case Op::iadd: return each * (cluster != 0 ? cluster : wave_size_ - is_exclusive);
    case Op::umax: return each;
    case Op::ior:
    case Op::ixor: return possible_bits(each);
    // The first lane of an exclusive scan gets the identity, which is large for these.
    case Op::iand:
    case Op::umin:
    case Op::imin:
    case Op::imax: return is_exclusive ? unknown : each;
    default: return unknown;
    }
  }

  bool is_compute() const { return program_.info.hardware_stage == HardwareStage::Compute; }
  /// Other stages may switch on lanes beyond the size of the workgroup.
  uint64_t invocations() const {
    const unsigned size = program_.info.workgroup_size();
    if (size == 0) return largest_workgroup;
    return is_compute() ? size : round_up(size, program_.target.wave_size());
  }

  // ---- Loops ----

  bool bound_loop_phis(const Structure& structure) {
    bool has_news = false;
    for (size_t index = 1; index < structure.block_count(); ++index) {
      const BlockId block(index);
      if (structure[block].starts_with(Op::begin_loop)) {
        for (const Instruction* phi : structure.phis(block))
          for (unsigned component = 0; component < phi->components; ++component)
            has_news |= narrow(*phi, component, of_phi(*phi, component));
      } else if (is_exit_test(structure, block)) {
        has_news |= bound_counter(structure, block);
      }
    }
    return has_news;
  }

  static BlockId then_arm(const Structure& structure, BlockId arm) { return std::min(arm, structure[arm].partner); }

  /// Whether the block is a whole arm that breaks, in an if that every lane passes on the loop's only way back.
  static bool is_exit_test(const Structure& structure, BlockId arm) {
    const Instruction* jump = structure.jump_of(arm);
    if (!jump || !jump->is(Op::jump_break) || structure[arm].arm != arm) return false;
    const BlockId header = structure[arm].loop;
    const std::span<const BlockId> preds = structure[header].preds;
    return structure[BlockId(then_arm(structure, arm).index() - 1)].arm == header && preds.size() == 2 &&
           preds[1] > arm;
  }

  /// For a loop that goes on while a counter, before or after its step, is below a limit or not above it.
  bool bound_counter(const Structure& structure, BlockId arm) {
    const Instruction& test = *structure[then_arm(structure, arm)].marker->sources[0];
    const bool is_signed = test.is(Op::ilt) || test.is(Op::ige);
    if (!is_signed && !test.is(Op::ult) && !test.is(Op::uge)) return false;
    const bool is_strict = (test.is(Op::ilt) || test.is(Op::ult)) == structure[arm].starts_with(Op::begin_else);
    const Instruction& tested = *test.sources[is_strict ? 0 : 1];
    if (test.components != 1 || tested.components != 1 || tested.bits > 32) return false;
    const uint64_t ceiling = is_signed ? largest_signed(tested.bits) : largest_of(tested);
    const uint64_t limit = std::min(bound(test.sources[is_strict ? 1 : 0]), ceiling);
    const uint64_t last = limit - (is_strict && limit != 0);

    const BlockId header = structure[arm].loop;
    const auto is_header_phi = [&](const Instruction& value) {
      return value.is(Op::phi) && value.components == 1 && structure.block_of(value) == header;
    };
    const Instruction& next = is_header_phi(tested) ? *tested.sources[1] : tested;
    if (!next.is(Op::iadd)) return false;
    for (size_t side = 0; side < 2; ++side) {
      const Instruction& counter = *next.sources[side];
      if (!is_header_phi(counter) || counter.sources[1].value != &next) continue;
      if (&tested != &next && &tested != &counter) continue;
      const uint64_t step = bound(next.sources[1 - side]);
      const uint64_t greatest = std::max(bound(counter.sources[0]), &tested == &next ? last : last + step);
      // A signed test passes negative numbers, so the tested value must never become one.
      if (is_signed && (&tested == &next ? greatest + step : greatest) > ceiling) return false;
      return narrow(counter, 0, greatest);
    }
    return false;
  }

  Ranges& ranges_;
  const Program& program_;
  const Shader& shader_;
  uint64_t wave_size_;
};

Ranges::Ranges(const Program& program, const Shader& shader, Arena& scratch)
    : entries_(scratch, shader.id_count()), component_bounds_(scratch) {
  Analysis(*this, program, shader).run(scratch);
}

}  // namespace aco::nir
