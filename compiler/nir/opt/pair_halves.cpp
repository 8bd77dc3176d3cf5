// nir-pair-halves: joins two like operations on 16 bits into one on a pair, where the GPU has packed math.
//
// One sweep over each block matches an operation with the latest unmatched one whose sources come from the same
// places: the same dword, the same scalar, constants, or phis of one block, which are then joined as well. So pairs
// grow from loads and loop headers toward their readers. One source may come from anywhere, since packing it costs
// no more than the join saves. A pair stands where its first half stood.
#include <algorithm>
#include <array>
#include <map>

#include "compiler/nir/builder.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/structure.h"

namespace aco::nir {
namespace {

/// What selection computes two at a time.
constexpr Op packed_operations[] = {
    Op::iadd, Op::isub, Op::ineg, Op::iabs, Op::uadd_sat, Op::usub_sat, Op::iadd_sat, Op::isub_sat, Op::imin,
    Op::imax, Op::umin, Op::umax, Op::imul, Op::ishl,     Op::ushr,     Op::ishr,     Op::fadd,     Op::fsub,
    Op::fmul, Op::ffma, Op::fmin, Op::fmax, Op::fneg,     Op::fabs,     Op::fsat};

bool is_candidate(const Instruction* value) {
  return value->bits == 16 && value->components == 1 && std::ranges::count(packed_operations, value->op);
}

bool is_unpacked_half(const Instruction& value) {
  return value.is(Op::unpack_32_2x16_split_x) || value.is(Op::unpack_32_2x16_split_y);
}

bool is_same(Source a, Source b) { return a.value == b.value && a.swizzle[0] == b.swizzle[0]; }

class HalfPairing {
public:
  explicit HalfPairing(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        halves_(transform.scratch(), transform.shader.id_count()),
        rewriter_(transform.shader) {}

  void run() {
    for (uint32_t position = 0; const Instruction* instruction : transform_.shader.body)
      halves_[instruction->id].position = position++;
    const size_t changes = transform_.changes();
    for (Instruction* instruction : transform_.shader.body) {
      if (instruction->is_marker()) unmatched_.clear();
      if (is_candidate(instruction)) match(*instruction);
    }
    if (transform_.changes() == changes) return;
    for (size_t index = 0; index < structure_.block_count(); ++index)
      copy_block(BlockId(index));
    rewriter_.commit();
  }

private:
  struct Half {
    /// Where its value will be there.
    uint32_t position = 0;
    Instruction* pair = nullptr;
    /// For the lower half: the upper.
    const Instruction* upper = nullptr;
  };

  enum class Kind : uint8_t { None, Constant, Dword, Unpacked, Scalar, Phi, Anywhere };
  /// Two sources with the same home can be read as a pair at no cost, unless it is `Anywhere`.
  struct Home {
    Kind kind = Kind::None;
    uint32_t owner = 0;
    uint32_t part = 0;
    auto operator<=>(const Home&) const = default;
  };
  struct Key {
    Op op;
    uint8_t marks;
    std::array<Home, 3> homes = {};
    auto operator<=>(const Key&) const = default;
  };

  /// Where a scalar is once the pairs so far are made.
  Source resolve(Source scalar) const {
    const Half& half = halves_[scalar->id];
    return half.pair ? Source(*half.pair).component(half.upper ? 0 : 1) : scalar;
  }

  Home home_of(Source written) const {
    const Source scalar = resolve(written);
    if (scalar->is(Op::load_const)) return {Kind::Constant};
    if (scalar->bits != 16) return {Kind::Scalar, scalar->id.index(), scalar.swizzle[0]};
    if (scalar->components > 1) return {Kind::Dword, scalar->id.index(), scalar.swizzle[0] / 2};
    if (is_unpacked_half(*scalar))
      return {Kind::Unpacked, scalar->sources[0]->id.index(), scalar->sources[0].swizzle[0]};
    if (scalar->is(Op::phi)) return {Kind::Phi, structure_.block_of(*scalar).index()};
    return {Kind::Anywhere};
  }

  void match(Instruction& upper) {
    Key key{upper.op, upper.marks.without(Mark::Divergent).bits()};
    for (size_t i = 0; i < upper.sources.size(); ++i)
      key.homes[i] = home_of(upper.sources[i]);
    Instruction*& lower = unmatched_[key];
    if (!lower || !is_worth_joining(*lower, upper) || !transform_.may_apply("pair-halves/alu", upper)) {
      lower = &upper;
      return;
    }
    for (size_t i = 0; i < upper.sources.size(); ++i)
      if (are_free_phis(lower->sources[i], upper.sources[i])) join(*lower->sources[i], *upper.sources[i]);
    join(*std::exchange(lower, nullptr), upper);
  }

  bool are_free_phis(Source low, Source high) const {
    return low.value != high.value && home_of(low).kind == Kind::Phi && home_of(low) == home_of(high);
  }

  bool is_worth_joining(const Instruction& lower, const Instruction& upper) const {
    std::optional<size_t> packed;
    bool reads_dword = false;
    for (size_t i = 0; i < upper.sources.size(); ++i) {
      const Source low = lower.sources[i];
      const Source high = upper.sources[i];
      if (high->is(Op::load_const)) continue;
      const Home home = home_of(high);
      const Instruction& needed = home.kind == Kind::Unpacked ? *high->sources[0] : *high;
      if (halves_[needed.id].position >= halves_[lower.id].position) return false;
      if (is_same(low, high)) continue;
      if (home.kind != Kind::Anywhere && home == home_of(low)) {
        reads_dword = true;
        continue;
      }
      if (packed && !(is_same(low, lower.sources[*packed]) && is_same(high, upper.sources[*packed]))) return false;
      packed = i;
    }
    return reads_dword || !packed;
  }

  void join(const Instruction& lower, const Instruction& upper) {
    Instruction& pair = transform_.shader.create(lower.op, lower.sources.size(), 16, 2);
    pair.marks = lower.marks;
    pair.line = lower.line;
    Half& low = halves_[lower.id];
    Half& high = halves_[upper.id];
    low.pair = high.pair = &pair;
    low.upper = &upper;
    low.position = high.position = std::min(low.position, high.position);
  }

  // ---- Rewriting ----

  /// A source that reads two scalars.
  Source read_pair(Source low, Source high) {
    low = resolve(low);
    high = resolve(high);
    const auto picking = [](Instruction& value, unsigned first, unsigned second) {
      Source source(value, Swizzle::from(first));
      source.swizzle.set(1, second);
      return source;
    };
    if (low.value == high.value && !low->is(Op::load_const)) return picking(*low, low.swizzle[0], high.swizzle[0]);
    if (is_unpacked_half(*low) && is_unpacked_half(*high) && low->components == 1 && high->components == 1 &&
        is_same(low->sources[0], high->sources[0]))
      return picking(rewriter_.alu(Op::unpack_32_2x16, {low->sources[0]}), low->is(Op::unpack_32_2x16_split_y),
                     high->is(Op::unpack_32_2x16_split_y));
    // A constant may stand below the pair.
    for (Source* scalar : {&low, &high})
      if ((*scalar)->is(Op::load_const)) *scalar = rewriter_.constant(*constant_of(*scalar), (*scalar)->bits);
    return rewriter_.alu(Op::vec2, {low, high});
  }

  /// Other readers than ALU operations get a half from a move.
  void split(const Instruction& lower) {
    const Source pair = *halves_[lower.id].pair;
    rewriter_.replace(lower, rewriter_.alu(Op::mov, {pair.component(0)}));
    rewriter_.replace(*halves_[lower.id].upper, rewriter_.alu(Op::mov, {pair.component(1)}));
  }

  void copy(Instruction& instruction) {
    const Half& half = halves_[instruction.id];
    rewriter_.set_line(instruction.line);
    if (!half.pair) {
      rewriter_.append(instruction);
    } else if (half.upper && instruction.is(Op::phi)) {
      rewriter_.append(*half.pair);
    } else if (half.upper) {
      for (size_t i = 0; i < instruction.sources.size(); ++i)
        half.pair->sources[i] = read_pair(instruction.sources[i], half.upper->sources[i]);
      rewriter_.append(*half.pair);
      split(instruction);
    }
  }

  void copy_block(BlockId block) {
    if (Instruction* marker = structure_[block].marker) rewriter_.append(*marker);
    const std::span<Instruction* const> phis = structure_.phis(block);
    for (Instruction* phi : phis)
      copy(*phi);
    for (const Instruction* phi : phis)
      if (halves_[phi->id].upper) split(*phi);
    const std::span<Instruction* const> rest = structure_.instructions(block).subspan(phis.size());
    for (Instruction* instruction : rest)
      if (!instruction->is_jump()) copy(*instruction);
    if (const BlockId successor = structure_[block].succs[0])
      feed_phis(successor, structure_.position_among_preds(block));
    if (structure_.jump_of(block)) rewriter_.append(*rest.back());
  }

  void feed_phis(BlockId block, size_t position) {
    for (const Instruction* phi : structure_.phis(block)) {
      const Half& half = halves_[phi->id];
      if (!half.upper) continue;
      const Source source = read_pair(phi->sources[position], half.upper->sources[position]);
      const bool is_whole = source->components == 2 && source.swizzle.is_identity(2);
      half.pair->sources[position] = is_whole ? *source : rewriter_.alu(Op::mov, {source}, 2);
    }
  }

  Transform& transform_;
  const Structure structure_;
  IdTable<ValueId, Half> halves_;
  /// In the current block.
  std::map<Key, Instruction*> unmatched_;
  Rewriter rewriter_;
};

}  // namespace

void pair_halves(Transform& transform) {
  if (transform.target().has(Feature::PackedMath) && std::ranges::any_of(transform.shader.body, is_candidate))
    HalfPairing(transform).run();
}

}  // namespace aco::nir
