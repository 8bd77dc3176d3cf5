// Two methods, for one bank at a time. The first leaves what it can in place: each homeless piece, largest first, takes
// a gap or else the registers that are cheapest to clear, and those that it evicts queue up in turn. A piece that has
// been placed is not evicted again, so this ends, but it may get stuck. The second method lays everything out afresh.
#include "compiler/ra/assign/packing.h"

#include <tuple>

namespace aco::ra {
namespace {

/// Each piece starts with the register that it must have or may keep, if any.
class BankPacker {
public:
  BankPacker(std::span<Piece> pieces, bool is_vgpr, const Bounds& bounds, Arena& scratch)
      : window_(bounds.window_for(is_vgpr ? rc::v1 : rc::s1)), entries_(scratch) {
    entries_.reserve(pieces.size());
    for (Piece& piece : pieces)
      if (piece.reg_class.is_vgpr() == is_vgpr) entries_.push_back({&piece});
  }

  bool run() { return evict_as_needed() || lay_out_afresh(); }

private:
  struct Entry {
    Piece* piece;
    bool is_settled = false;
  };

  static RegRange range_of(const Piece& piece) { return {piece.reg, piece.reg_class.bytes()}; }
  static bool is_in_the_way(const Piece& other, const Piece& piece) {
    return other.reg && other.phases.has_any(piece.phases) && other.reg.index() < end_of(piece) &&
           piece.reg.index() < end_of(other);
  }
  static unsigned end_of(const Piece& piece) { return piece.reg.index() + range_of(piece).dwords(); }

  const RegSet& busy_for(const Piece& piece) const { return busy_[piece.phases.bits() - 1]; }
  void mark(const Piece& piece) {
    for (unsigned phases = 1; phases <= busy_.size(); ++phases)
      if (phases & piece.phases.bits()) busy_[phases - 1].add(range_of(piece));
  }
  void mark_all() {
    busy_ = {};
    for (const Entry& entry : entries_)
      if (entry.piece->reg) busy_[entry.piece->phases.bits() - 1].add(range_of(*entry.piece));
    auto& [reading, writing, both] = busy_;
    reading |= both;
    writing |= both;
    both = reading;
    both |= writing;
  }

  // ---- Moving few ----

  bool evict_as_needed() {
    for (Entry& entry : entries_) {
      Piece& piece = *entry.piece;
      entry.is_settled = static_cast<bool>(piece.pin);
      if (piece.current) held_.add({piece.current, piece.reg_class.bytes()});
    }
    for (const Entry& entry : entries_)
      if (entry.is_settled) evict_for(*entry.piece);
    mark_all();

    while (Entry* entry = largest_homeless()) {
      Piece& piece = *entry->piece;
      entry->is_settled = true;
      piece.reg = find_free(piece);
      if (piece.reg) {
        mark(piece);
        continue;
      }
      piece.reg = cheapest_to_clear(piece);
      if (!piece.reg) return false;
      evict_for(piece);
      mark_all();
    }
    return true;
  }

  Entry* largest_homeless() {
    const auto rank = [](const Entry& entry) {
      return std::pair(entry.piece->reg_class.dwords(), entry.piece->phases == both_phases);
    };
    Entry* largest = nullptr;
    for (Entry& entry : entries_)
      if (!entry.piece->reg && (!largest || rank(entry) > rank(*largest))) largest = &entry;
    return largest;
  }

  PhysReg find_free(const Piece& piece) const {
    const RegRange wished{piece.wish, piece.reg_class.bytes()};
    const bool is_granted = piece.wish && piece.wish.byte() == 0 &&
                            piece.wish.index() % alignment_of(piece.reg_class) == 0 &&
                            (window_.contains(wished) || piece.wish == reg::vcc || piece.wish == reg::m0) &&
                            !busy_for(piece).intersects(wished);
    if (is_granted) return piece.wish;
    // A register that another piece is only now leaving could make the copies a cycle.
    const PhysReg untouched = find_gap(busy_for(piece), window_, piece.reg_class,
                                       [&](PhysReg reg) { return !held_.intersects({reg, wished.bytes}); });
    return untouched ? untouched : find_gap(busy_for(piece), window_, piece.reg_class);
  }

  void evict_for(const Piece& piece) {
    for (Entry& entry : entries_)
      if (!entry.is_settled && is_in_the_way(*entry.piece, piece)) entry.piece->reg = {};
  }

  /// A move for each register, and more if the piece must evict others in turn. That may well fail for a vector.
  int eviction_cost(const Entry& entry) const {
    const Piece& piece = *entry.piece;
    if (entry.is_settled) return impossible;
    const auto dwords = static_cast<int>(piece.reg_class.dwords());
    return find_gap(busy_for(piece), window_, piece.reg_class) ? dwords : 3 * dwords * dwords;
  }

  PhysReg cheapest_to_clear(const Piece& piece) const {
    // Each piece adds its cost to the run of starts that would overlap it. These are the differences of the sums.
    std::array<int, PhysReg::count + 1> steps{};
    const unsigned dwords = piece.reg_class.dwords();
    for (const Entry& entry : entries_) {
      const Piece& other = *entry.piece;
      if (!other.reg || !other.phases.has_any(piece.phases)) continue;
      const int cost = eviction_cost(entry);
      steps[std::max(other.reg.index() + 1, window_.first + dwords) - dwords] += cost;
      steps[end_of(other)] -= cost;
    }
    PhysReg best;
    int best_cost = impossible;
    int cost = 0;
    for (unsigned index = window_.first; index + dwords <= window_.end; ++index) {
      cost += steps[index];
      if (cost >= best_cost || index % alignment_of(piece.reg_class) != 0) continue;
      best = PhysReg(index);
      best_cost = cost;
    }
    return best;
  }

  // ---- Moving all ----

  /// What both phases need goes first, and leaves one stretch in which each phase packs its own by falling alignment.
  /// That stretch must start at a multiple of four, so lone SGPRs and pairs that outlast it go to the top.
  /// Pins leave several stretches, whose odd ends only the small pieces can use, so then the large ones choose first.
  bool lay_out_afresh() {
    const bool has_pins = std::ranges::any_of(
        entries_, [](const Entry& entry) { return entry.piece->pin && is_numbered(entry.piece->pin); });
    const auto order = [&](const Entry& entry) {
      const Piece& piece = *entry.piece;
      return std::tuple(piece.phases != both_phases, -static_cast<int>(alignment_of(piece.reg_class)),
                        has_pins ? -static_cast<int>(piece.reg_class.dwords()) : 0, piece.current, &piece);
    };
    std::ranges::sort(entries_, {}, order);
    for (const Entry& entry : entries_)
      entry.piece->reg = entry.piece->pin;
    mark_all();
    for (const Entry& entry : entries_) {
      Piece& piece = *entry.piece;
      if (piece.pin) continue;
      const bool goes_high = piece.phases == both_phases && piece.reg_class.is_sgpr() && piece.reg_class.dwords() <= 2;
      piece.reg = goes_high ? find_highest_gap(piece) : find_gap(busy_for(piece), window_, piece.reg_class);
      if (!piece.reg) return false;
      mark(piece);
    }
    return true;
  }

  PhysReg find_highest_gap(const Piece& piece) const {
    const unsigned dwords = piece.reg_class.dwords();
    for (unsigned end = round_down(window_.end, dwords); end >= window_.first + dwords; end -= dwords)
      if (!busy_for(piece).test_any(end - dwords, dwords)) return PhysReg(end - dwords);
    return {};
  }

  static constexpr int impossible = 1 << 20;

  Window window_;
  ArenaVector<Entry> entries_;
  RegSet held_;                 // Before any move.
  std::array<RegSet, 3> busy_;  // For pieces of the first phase, of the second, and of both.
};

}  // namespace

Shortage pack(std::span<Piece> pieces, const Bounds& bounds, Arena& scratch) {
  // Most problems concern one bank.
  bool has_work[2] = {};
  for (Piece& piece : pieces) {
    const RegRange place{piece.current, piece.reg_class.bytes()};
    const bool may_stay =
        piece.current && (!is_numbered(piece.current) || bounds.window_for(piece.reg_class).contains(place));
    piece.reg = piece.pin ? piece.pin : may_stay ? piece.current : PhysReg();
    if (piece.pin || !may_stay) has_work[piece.reg_class.is_vgpr()] = true;
  }
  const auto falls_short = [&](bool is_vgpr) {
    return has_work[is_vgpr] && !BankPacker(pieces, is_vgpr, bounds, scratch).run();
  };
  return {falls_short(false), falls_short(true)};
}

}  // namespace aco::ra
