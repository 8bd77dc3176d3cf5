// A nop behind a branch lengthens every branch that jumps over it, so one cure can call for another. Those branches
// all start earlier, and a sweep from the last branch to the first settles any such chain.
//
// Padding before a loop is harder: it can shrink and swallow a nop, and any nop can change the padding of later
// loops. So a faulty branch is lengthened until it is safe even with no padding at all, which happens to each at most
// once, and sweeps repeat until none is faulty. To bound their number, a late sweep also lengthens every branch that
// some other padding could make faulty.
#include "compiler/codec/offset_bug.h"

#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

constexpr uint32_t faulty_offset = 0x3f;
constexpr unsigned hopeful_sweeps = 8;

class NopSweep {
public:
  NopSweep(Program& program, const BranchMap& map, bool distrusts_padding, Arena& scratch)
      : program_(program),
        map_(map),
        distrusts_padding_(distrusts_padding),
        suffixes_(scratch, program.blocks.size()),
        nops_(scratch) {}

  void run() {
    Suffix behind;
    auto branch = map_.branches.rbegin();
    for (auto block = program_.blocks.rbegin(); block != program_.blocks.rend(); ++block) {
      for (; branch != map_.branches.rend() && branch->block == block->id; ++branch) {
        const uint32_t count = nops_needed(*branch, behind);
        if (count != 0) insert_nops(*block, *branch, count);
        behind.nops += count;
      }
      behind.code += map_.lengths[block->id];
      suffixes_[block->id] = behind;
      behind.padded_blocks += may_be_padded(*block);
    }
  }

private:
  /// Totals from some point to the end of the program.
  struct Suffix {
    uint32_t code = 0;  ///< Dwords, without padding and without this sweep's nops.
    uint32_t nops = 0;
    uint32_t padded_blocks = 0;
  };

  static bool may_be_padded(const Block& block) { return block.is(BlockKind::Resume) || is_loop_header(block); }

  /// `behind` has the later blocks, and the nops already added to this one.
  uint32_t nops_needed(const PlacedBranch& branch, Suffix behind) const {
    if (branch.target() <= branch.block) return 0;
    const Suffix beyond = suffixes_[branch.target()];
    const uint32_t nops = behind.nops - beyond.nops;
    const uint32_t unpadded = map_.lengths[branch.block] - branch.end + (behind.code - beyond.code) + nops;
    if (unpadded > faulty_offset) return 0;
    const uint32_t most_padding = (behind.padded_blocks - beyond.padded_blocks) * (cache_line_dwords - 1);
    const bool is_faulty = branch.distance(map_.placement) + nops == faulty_offset ||
                           (distrusts_padding_ && unpadded + most_padding >= faulty_offset);
    return is_faulty ? faulty_offset + 1 - unpadded : 0;
  }

  void insert_nops(Block& block, const PlacedBranch& branch, uint32_t count) {
    nops_.clear();
    Builder builder(program_, nops_);
    builder.set_origin(*branch.instruction);
    for (uint32_t i = 0; i < count; ++i)
      builder.emit_immediate(Opcode::s_nop, 0);
    if (branch.instruction == terminator_of(block)) {
      // The block must not come to look as if it fell through.
      Block& next = program_.blocks[BlockId(block.id.index() + 1)];
      next.instructions.insert(next.instructions.begin(), nops_.begin(), nops_.end());
      suffixes_[next.id].nops += count;
    } else {
      block.instructions.insert(block.instructions.begin() + branch.index + 1, nops_.begin(), nops_.end());
    }
  }

  Program& program_;
  const BranchMap& map_;
  bool distrusts_padding_;
  /// From the first instruction of each block that has been visited.
  IdTable<BlockId, Suffix> suffixes_;
  InstructionList nops_;
};

}  // namespace

BranchMap avoid_offset_3f(Program& program, BranchMap map, Arena& scratch) {
  const auto is_faulty = [&](const PlacedBranch& branch) { return branch.distance(map.placement) == faulty_offset; };
  for (unsigned sweep = 0; std::ranges::any_of(map.branches, is_faulty); ++sweep) {
    NopSweep(program, map, sweep >= hopeful_sweeps, scratch).run();
    map = BranchMap(program, scratch);
  }
  return map;
}

}  // namespace aco
