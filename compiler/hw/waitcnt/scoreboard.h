// The operations that may still be in flight at a point of the program.
#pragma once

#include <bit>
#include <cstdint>

#include "compiler/ir/wait_counts.h"

namespace aco::waitcnt {

/// Operations of one stream leave their counter in the order of issue, except for `Smem`. Streams that share a
/// counter overtake each other.
enum class Stream : uint8_t {
  Vmem,
  FlatLds,  ///< A flat access, as the LDS counter sees it.
  Lds,
  Gds,
  Smem,
  Message,
  LdsDirect,
  ColourExport,
  PositionExport,
  ParameterExport,
  PrimitiveExport,
  DualSourceExport,
};

enum class Effect : uint8_t {
  WritesRegisters,
  ReadsRegisters,
  /// Reads or writes memory in a way that other waves can tell.
  ReadsMemory,
  WritesMemory,
  WritesPrivateMemory,
  MayWriteScratch,
  /// A VMEM load whose destination is LDS.
  FillsLds,
  /// While it is pending, its counter's order means nothing.
  BreaksOrder,
};

/// Two loads of the same class write their registers in the order of issue.
enum class WriteOrder : uint8_t { None, Lds, Gds, Sampled, Bvh, Unsampled };

/// What an instruction has yet to do to one range of registers, or to memory, as one counter sees it.
struct Operation {
  Counter counter;
  Stream stream;
  Flags<Effect> effects;
  Flags<Storage> storage;
  WriteOrder write_order = WriteOrder::None;
  uint8_t dwords = 0;
  uint16_t first_register = 0;

  bool has(Effect effect) const { return effects.has(effect); }
  bool overlaps(RegRange range) const {
    return first_register < range.first.index() + range.dwords() && range.first.index() < first_register + dwords;
  }
  Operation on(RegRange range, Effect effect) const {
    Operation operation = *this;
    operation.effects |= effect;
    operation.first_register = static_cast<uint16_t>(range.first.index());
    operation.dwords = static_cast<uint8_t>(range.dwords());
    return operation;
  }
  bool operator==(const Operation& other) const {
    return std::bit_cast<uint64_t>(*this) == std::bit_cast<uint64_t>(other);
  }
};

/// A short list of pending operations, each with the least number of its stream that followed it on any path.
class Scoreboard {
public:
  Scoreboard(Arena& arena, Level level) : entries_(arena), level_(level) {}

  bool empty() const { return entries_.empty(); }
  bool has_pending(Effect effect) const { return effects_.has(effect); }
  /// Whether a pending operation writes the source's registers.
  bool writes(const Operand& source) const { return source.is_value() && touches(written_, source); }
  /// Whether a pending operation reads or writes the result's registers.
  bool uses(const Definition& result) const { return touches(used_, result); }

  template <typename Predicate>
  bool any_of(Predicate matches) const {
    for (const Entry& entry : entries_)
      if (matches(entry.operation)) return true;
    return false;
  }

  /// Adds to `counts` the weakest wait that proves the matching operations finished.
  template <typename Predicate>
  void await(WaitCounts& counts, Predicate matches) const {
    for (const Entry& entry : entries_)
      if (matches(entry.operation)) counts.require(entry.operation.counter, proving_count(entry));
  }

  /// An instruction joins a stream. Its operations are then added one by one.
  void advance(Counter counter, Stream stream);
  void add(Operation operation);
  /// Forgets the operations that a wait proves finished.
  void retire(const WaitCounts& counts);
  void clear();
  bool join(const Scoreboard& other);

private:
  struct Entry {
    Operation operation;
    uint8_t followers;
  };

  template <typename Slot>
  static bool touches(const RegSet& set, const Slot& slot) {
    const bool is_one_register = slot.reg_class() == rc::v1 || slot.reg_class() == rc::s1;
    return is_one_register ? set.contains(slot.reg()) : set.intersects(slot.range());
  }

  unsigned proving_count(const Entry& entry) const {
    return entry.operation.stream == Stream::Smem || disordered_.has(entry.operation.counter) ? 0 : entry.followers;
  }
  void summarise(const Operation& operation);
  void clear_summary();

  ArenaVector<Entry> entries_;
  // A summary of the entries.
  RegSet written_;
  RegSet used_;
  Flags<Effect> effects_;
  Flags<Counter> disordered_;
  Level level_;
};

}  // namespace aco::waitcnt
