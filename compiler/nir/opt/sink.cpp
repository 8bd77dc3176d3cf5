// nir-sink: moves each cheap value to the start of the last block that comes before all of its readers.
//
// That shortens its life, and a branch that does not need it skips it. It never enters a loop, where it would be
// computed again and again, nor leaves one, after which lanes may disagree about its sources.
//
// Blocks are numbered in the order of the text, and a block dominates the rest of its arm. So the first and the last
// block that read a value say all: the place is found by leaving the arms around the first until one holds the last.
#include <algorithm>

#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/opt/placement.h"
#include "compiler/nir/structure.h"

namespace aco::nir {
namespace {

/// A value stays if its first reader is nested deeper than this below its place, which keeps the time linear.
constexpr unsigned search_limit = 64;

BlockId previous(BlockId block) { return BlockId(block.index() - 1); }

class Sinking {
public:
  explicit Sinking(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        placement_(transform.shader, transform.scratch()),
        readers_(transform.scratch(), transform.shader.id_count()),
        starts_(transform.scratch(), structure_.block_count()) {}

  void run() {
    const std::vector<Instruction*>& body = transform_.shader.body;
    for (size_t index = 0; index < structure_.block_count(); ++index)
      note_phis(BlockId(index));
    for (auto position = static_cast<uint32_t>(body.size()); position-- > 0;) {
      const Instruction& value = *body[position];
      if (value.is(Op::phi)) continue;
      BlockId block = structure_.block_of(value);
      if (value.is_marker()) block = previous(block);
      if (const BlockId place = place_for(value, block); place && transform_.may_apply("sink/value", value)) {
        placement_.move(position, starts_[place]);
        block = place;
      }
      placement_.pass(value);
      for (const Source source : value.sources)
        note_reader(*source, block);
    }
    placement_.commit();
  }

private:
  struct Readers {
    BlockId first;
    BlockId last;
  };

  void note_reader(const Instruction& value, BlockId block) {
    Readers& readers = readers_[value.id];
    readers = {readers.first ? std::min(readers.first, block) : block, std::max(readers.last, block)};
  }

  void note_phis(BlockId block) {
    const std::span<Instruction* const> phis = structure_.phis(block);
    starts_[block] = structure_[block].begin + static_cast<uint32_t>(phis.size());
    for (const Instruction* phi : phis)
      for (size_t i = 0; i < phi->sources.size(); ++i)
        note_reader(*phi->sources[i], structure_[block].preds[i]);
  }

  /// Whether `later` is in the arm or body that holds `block`.
  bool arm_reaches(BlockId block, BlockId later) const {
    const BlockId arm = structure_[block].arm;
    return !arm ||
           later < (structure_[arm].starts_with(Op::begin_if) ? structure_[arm].partner : structure_[arm].after);
  }

  BlockId before_construct_of(BlockId block) const {
    const BlockId arm = structure_[block].arm;
    return previous(structure_[arm].starts_with(Op::begin_else) ? structure_[arm].partner : arm);
  }

  /// None if it stays.
  BlockId place_for(const Instruction& value, BlockId home) const {
    const auto [first, last] = readers_[value.id];
    if (first <= home || !arm_reaches(home, last)) return {};
    if (!Placement::is_movable(value) || placement_.is_seen_by_other_lanes(value)) return {};
    BlockId place = first;
    for (unsigned step = 0; step < search_limit && place > home; ++step) {
      if (arm_reaches(place, last) && structure_[place].loop == structure_[home].loop) return place;
      place = before_construct_of(place);
    }
    return {};
  }

  Transform& transform_;
  Structure structure_;
  Placement placement_;
  IdTable<ValueId, Readers> readers_;
  /// The position after a block's phis.
  IdTable<BlockId, uint32_t> starts_;
};

}  // namespace

void sink_values(Transform& transform) {
  if (std::ranges::any_of(transform.shader.body, &Instruction::is_marker)) Sinking(transform).run();
}

}  // namespace aco::nir
