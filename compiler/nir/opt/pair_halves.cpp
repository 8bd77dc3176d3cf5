// nir-pair-halves: joins two like operations on 16 bits into one on a pair, where the GPU has packed math.
//
// One sweep proposes pairs. An operation's partner is its neighbour, as the components of a vector are after
// scalarising, or else the latest one whose sources come from the same places. Two phis that a pair reads become a pair
// too. A pair stands where its first half stood.
//
// Packing two sources costs an instruction, which may pay off only further down. So pairs that read one another form a
// group, and a group is kept only if it saves instructions as a whole.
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

/// On a scalar, these cost no instruction.
bool is_modifier(const Instruction& value) { return value.is(Op::fneg) || value.is(Op::fabs) || value.is(Op::fsat); }

bool is_unpacked_half(const Instruction& value) {
  return value.is(Op::unpack_32_2x16_split_x) || value.is(Op::unpack_32_2x16_split_y);
}

bool is_same(Source a, Source b) { return a.value == b.value && a.swizzle[0] == b.swizzle[0]; }

/// What two operations read in one place. Packed math can negate each half by itself.
struct Operands {
  Operands(const Instruction& lower, const Instruction& upper, size_t index)
      : low(lower.sources[index]), high(upper.sources[index]) {
    const auto is_negation = [](Source source) { return source->is(Op::fneg) && source->components == 1; };
    if (lower.info().result.base != BaseType::Float || is_modifier(lower) || is_negation(low) == is_negation(high))
      return;
    negated = is_negation(high);
    Source& source = is_negation(high) ? high : low;
    source = source->sources[0];
  }

  Source low;
  Source high;
  /// The half whose `fneg` has been left out.
  std::optional<unsigned> negated;
};

class HalfPairing {
public:
  explicit HalfPairing(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        halves_(transform.scratch(), transform.shader.id_count()),
        pairs_(transform.scratch()),
        rewriter_(transform.shader) {}

  void run() {
    for (uint32_t position = 0; const Instruction* instruction : transform_.shader.body)
      halves_[instruction->id].position = position++;
    for (size_t index = 0; index < structure_.block_count(); ++index)
      propose_pairs(BlockId(index));
    if (!choose_groups()) return;
    for (size_t index = 0; index < structure_.block_count(); ++index)
      copy_block(BlockId(index));
    rewriter_.commit();
  }

private:
  using PairId = Id<struct PairTag>;

  struct Half {
    /// Where its value will be there.
    uint32_t position = 0;
    PairId proposal;
    /// Once the proposal is accepted: the pair, and for its lower half the upper.
    Instruction* pair = nullptr;
    const Instruction* upper = nullptr;
  };
  struct Pair {
    const Instruction* lower;
    const Instruction* upper;
    /// Toward the first pair of its group, which has the group's saving in instructions.
    PairId parent;
    int saving;
    bool is_accepted = false;
  };

  enum class Kind : uint8_t { None, Constant, Pair, Dword, Unpacked, Phi, Scalar };
  /// Two sources with the same home can be read as a pair at no cost.
  struct Home {
    Kind kind = Kind::None;
    uint32_t owner = 0;
    uint32_t part = 0;
    auto operator<=>(const Home&) const = default;
  };
  using Homes = std::pair<Op, std::array<Home, 3>>;
  using Pack = std::array<uint32_t, 4>;

  static constexpr unsigned impossible = 2;

  // ---- Proposing ----

  Home home_of(Source scalar) const {
    if (scalar->is(Op::load_const)) return {Kind::Constant};
    if (const PairId pair = halves_[scalar->id].proposal) return {Kind::Pair, pair.index()};
    if (scalar->bits == 16 && scalar->components > 1) return {Kind::Dword, scalar->id.index(), scalar.swizzle[0] / 2};
    if (is_unpacked_half(*scalar))
      return {Kind::Unpacked, scalar->sources[0]->id.index(), scalar->sources[0].swizzle[0]};
    if (scalar->bits == 16 && scalar->is(Op::phi)) return {Kind::Phi, structure_.block_of(*scalar).index()};
    return {Kind::Scalar, scalar->id.index(), scalar.swizzle[0]};
  }

  static Pack pack_of(Source low, Source high) {
    return {low->id.index(), low.swizzle[0], high->id.index(), high.swizzle[0]};
  }

  /// How many new packs joining them takes. One is the most that is accepted.
  unsigned cost_of(const Instruction* lower, const Instruction* upper) const {
    if (!lower || !upper || !is_candidate(lower) || !is_candidate(upper) || lower->op != upper->op ||
        halves_[lower->id].proposal)
      return impossible;
    std::optional<Pack> packed;
    for (size_t i = 0; i < upper->sources.size(); ++i) {
      const auto [low, high, negated] = Operands(*lower, *upper, i);
      const Home home = home_of(high);
      const bool is_free = home == home_of(low);
      const Instruction& needed = is_free && home.kind == Kind::Unpacked ? *high->sources[0] : *high;
      const bool is_late = home.kind != Kind::Constant && halves_[needed.id].position >= halves_[lower->id].position;
      if (is_late || (!is_free && (low->bits != 16 || high->bits != 16))) return impossible;
      if (is_free || packs_.contains(pack_of(low, high))) continue;
      if (packed && packed != pack_of(low, high)) return impossible;
      packed = pack_of(low, high);
    }
    return packed && is_modifier(*upper) ? impossible : packed.has_value();
  }

  void propose_pairs(BlockId block) {
    std::vector<const Instruction*> code;
    std::ranges::copy_if(structure_.instructions(block), std::back_inserter(code),
                         [](const Instruction* each) { return !each->is(Op::load_const); });
    std::map<Homes, const Instruction*> latest;
    for (size_t i = 0; i < code.size(); ++i) {
      const Instruction* current = code[i];
      if (!is_candidate(current)) continue;
      Homes homes{current->op, {}};
      std::ranges::transform(current->sources, homes.second.begin(), [&](Source source) { return home_of(source); });
      const Instruction* alike = std::exchange(latest[homes], current);
      const unsigned with_previous = cost_of(i ? code[i - 1] : nullptr, current);
      const unsigned with_next = cost_of(current, i + 1 < code.size() ? code[i + 1] : nullptr);
      if (with_previous != impossible && with_previous <= with_next)
        propose(*code[i - 1], *current);
      else if (with_next == impossible && cost_of(alike, current) == 0)
        propose(*alike, *current);
    }
  }

  PairId add_pair(const Instruction& lower, const Instruction& upper) {
    // Packed math has no modifier for `fabs`.
    const int saving = lower.is(Op::fabs) ? -1 : lower.is(Op::phi) || is_modifier(lower) ? 0 : 1;
    const PairId pair(pairs_.size());
    pairs_.push_back({&lower, &upper, pair, saving});
    const uint32_t position = std::min(halves_[lower.id].position, halves_[upper.id].position);
    halves_[lower.id] = halves_[upper.id] = {position, pair};
    return pair;
  }

  void propose(const Instruction& lower, const Instruction& upper) {
    const PairId pair = add_pair(lower, upper);
    for (size_t i = 0; i < upper.sources.size(); ++i) {
      const auto [low, high, negated] = Operands(lower, upper, i);
      if (home_of(low) != home_of(high)) {
        const auto [pack, is_new] = packs_.try_emplace(pack_of(low, high), pair);
        group_of(pair).saving -= is_new;
        unite(pair, pack->second);
      } else if (home_of(low).kind == Kind::Phi && low.value != high.value) {
        add_pair(*low, *high);
      }
      for (const Source source : {low, high})
        if (const PairId read = halves_[source->id].proposal) unite(pair, read);
    }
  }

  Pair& group_of(PairId pair) {
    while (pairs_[pair.index()].parent != pair) {
      PairId& parent = pairs_[pair.index()].parent;
      pair = parent = pairs_[parent.index()].parent;
    }
    return pairs_[pair.index()];
  }

  void unite(PairId a, PairId b) {
    Pair* first = &group_of(a);
    Pair* second = &group_of(b);
    if (first == second) return;
    if (second < first) std::swap(first, second);
    second->parent = first->parent;
    first->saving += second->saving;
  }

  /// Makes the instructions of the pairs that are kept, and returns whether there are any.
  bool choose_groups() {
    bool keeps_any = false;
    for (Pair& proposal : pairs_) {
      const Instruction& lower = *proposal.lower;
      Pair& group = group_of(proposal.parent);
      if (&group == &proposal) group.is_accepted = group.saving > 0 && transform_.may_apply("pair-halves/alu", lower);
      if (!group.is_accepted) continue;
      Instruction& pair = transform_.shader.create(lower.op, lower.sources.size(), 16, 2);
      pair.marks = (lower.marks | proposal.upper->marks) & Mark::Exact;
      pair.line = lower.line;
      halves_[lower.id].pair = halves_[proposal.upper->id].pair = &pair;
      halves_[lower.id].upper = proposal.upper;
      keeps_any = true;
    }
    return keeps_any;
  }

  // ---- Rewriting ----

  /// Where a scalar is once the pairs are made.
  Source resolve(Source scalar) const {
    const Half& half = halves_[scalar->id];
    return half.pair ? Source(*half.pair).component(half.upper ? 0 : 1) : scalar;
  }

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

  /// The product becomes a modifier of its reader.
  Source read_operands(const Operands& operands) {
    const Source pair = read_pair(operands.low, operands.high);
    if (!operands.negated) return pair;
    const auto sign = [&](unsigned half) -> Source {
      return rewriter_.value(half == operands.negated ? -1.0 : 1.0, 16);
    };
    return rewriter_.alu(Op::fmul, {pair, rewriter_.alu(Op::vec2, {sign(0), sign(1)})}, 2);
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
        half.pair->sources[i] = read_operands({instruction, *half.upper, i});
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
  ArenaVector<Pair> pairs_;
  /// With the first pair that needs each.
  std::map<Pack, PairId> packs_;
  Rewriter rewriter_;
};

}  // namespace

void pair_halves(Transform& transform) {
  if (transform.target().has(Feature::PackedMath) && std::ranges::any_of(transform.shader.body, is_candidate))
    HalfPairing(transform).run();
}

}  // namespace aco::nir
