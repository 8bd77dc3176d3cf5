// A value never changes, so one store serves all its reloads. The store may go in the block of the definition, or in
// any that the value enters in registers and that dominates the reloads. Of those in the fewest loops it takes the
// last, so that paths with no reload pay nothing. In its block it comes as late as it can, which hides the definition's
// latency.
#include "compiler/ra/spill/stores.h"

namespace aco::spill {
namespace {

class StorePlacer {
public:
  StorePlacer(Plan& plan, const Dominators& dominators)
      : plan_(plan), dominators_(dominators), numbers_(plan.arena, plan.values.size()), stored_(plan.arena) {}

  ArenaVector<StoredValue> run() {
    collect_reads();
    choose_blocks();
    choose_positions();
    return std::move(stored_);
  }

private:
  StoredValue* find(TempId value) { return value && numbers_[value] ? &stored_[numbers_[value] - 1] : nullptr; }

  StoredValue& add(TempId value) {
    if (StoredValue* known = find(value)) return *known;
    stored_.push_back({value, {plan_.values[value].home}, ArenaVector<Point>(plan_.arena)});
    numbers_[value] = static_cast<uint32_t>(stored_.size());
    return stored_.back();
  }

  void note_read(TempId value, Point point) {
    if (!plan_.values[value].recipe) add(value).reads.push_back(point);
  }

  void collect_reads() {
    for (const Block& block : plan_.program.blocks) {
      const BlockPlan& code = plan_.blocks[block.id];
      for (const Event reload : code.reloads)
        note_read(reload.value, {block.id, reload.position});
      for (const TempId value : code.edge_reloads)
        note_read(value, {block.id, code.tail});
      for (const SlotCopy& copy : code.edge_copies) {
        add(copy.result);
        if (!copy.is_resident && plan_.bank.holds(copy.source)) note_read(copy.source.temp(), {block.id, code.tail});
      }
    }
    // A resident source that has a slot anyway needs no second store if the phi comes to share that slot.
    for (const Block& block : plan_.program.blocks)
      for (const SlotCopy& copy : plan_.blocks[block.id].edge_copies)
        if (copy.is_resident && find(copy.source.temp()))
          note_read(copy.source.temp(), {block.id, plan_.blocks[block.id].tail});
  }

  BlockId dominator_of_reads(const StoredValue& stored) const {
    const BlockId home = plan_.values[stored.value].home;
    if (plan_.values[stored.value].is_spilled_phi) return home;
    BlockId common = stored.reads.front().block;
    for (const Point read : stored.reads)
      while (common && common != home && !dominators_.dominates(common, read.block))
        common = dominators_.immediate_dominator(common);
    return common ? common : home;
  }

  void choose_blocks() {
    const std::span<BlockId> lowest = plan_.arena.make_array<BlockId>(stored_.size());
    std::ranges::transform(stored_, lowest.begin(), [&](const StoredValue& each) { return dominator_of_reads(each); });
    for (const Block& block : plan_.program.blocks) {
      for (const TempId value : plan_.blocks[block.id].entry) {
        StoredValue* stored = find(value);
        if (stored && plan_.depths[block.id] <= plan_.depths[stored->store.block] &&
            dominators_.dominates(block.id, lowest[numbers_[value] - 1]))
          stored->store.block = block.id;
      }
    }
  }

  void choose_positions() {
    IdTable<TempId, bool> is_placed(plan_.arena, plan_.values.size());
    ArenaVector<Event> stores(plan_.arena);
    for (const Block& block : plan_.program.blocks) {
      const auto place = [&](Event event) {
        StoredValue* stored = find(event.value);
        if (!stored || stored->store.block != block.id || is_placed[event.value]) return;
        if (plan_.values[event.value].is_spilled_phi) return;
        is_placed[event.value] = true;
        stored->store.position = event.position;
        stores.push_back(event);
      };
      BlockPlan& code = plan_.blocks[block.id];
      stores.clear();
      std::ranges::for_each(code.evictions, place);
      for (const TempId value : code.exit)
        place({code.tail, value});
      code.stores = plan_.keep(stores);
    }
  }

  Plan& plan_;
  const Dominators& dominators_;
  IdTable<TempId, uint32_t> numbers_;  // In `stored_`, from 1.
  ArenaVector<StoredValue> stored_;
};

}  // namespace

ArenaVector<StoredValue> place_stores(Plan& plan, const Dominators& dominators) {
  return StorePlacer(plan, dominators).run();
}

}  // namespace aco::spill
