// A branch that is too long goes to an s_branch part of the way, which goes to the next, and so on. Unlike a jump
// through s_setpc_b64, this needs no free registers and leaves scc alone.
//
// The hops gather in islands, whose sites are chosen first, at roughly even distances. A branch that is longer than
// that distance hops over every site on its way. Branches in one direction to one target share a chain of hops. So the
// length of each island is known before anything moves, and one rewrite suffices.
#include "compiler/hw/layout/far_branches.h"

#include <algorithm>
#include <cstdlib>

#include "compiler/hw/layout/island_sites.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

/// In dwords between islands. The closer they are, the longer each may be.
constexpr uint32_t spacings[] = {30 * 1024, 24 * 1024, 16 * 1024, 8 * 1024, 4 * 1024, 1024};

/// A backward chain has no hop this close to its target, where the hop would look like the end of a short loop.
constexpr uint32_t shortest_last_hop = 256;

/// For a last hop that is longer by the above, the jumps over islands, and some change in padding.
constexpr uint32_t spare_dwords = 512;

/// The hops towards one target from one side: one at each site from `first_site` up to, but without, `end_site`.
struct Chain {
  uint32_t first_site = 0;
  uint32_t end_site = 0;
  BlockId first_hop;

  bool empty() const { return first_site >= end_site; }
  bool has_hop_at(uint32_t site) const { return first_site <= site && site < end_site; }
  BlockId hop_at(uint32_t site) const { return BlockId(first_hop.index() + site - first_site); }
};

struct Chains {
  Chain forward;
  Chain backward;
};

/// On gfx10, a branch between an LDS access and a VMEM access, in either order, is a hazard.
bool new_branches_need_store_wait(const Program& program) {
  if (!program.target.has(Feature::LdsBranchVmemBug)) return false;
  bool has_ds = false;
  bool has_vmem = false;
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      has_ds |= instruction->format() == Format::Ds;
      has_vmem |= instruction->is_vmem();
    }
  }
  return has_ds && has_vmem;
}

class BranchChainer {
public:
  BranchChainer(Program& program, const BranchMap& map, uint32_t spacing, Arena& scratch)
      : program_(program),
        map_(map),
        scratch_(scratch),
        spacing_(spacing),
        sites_(choose_island_sites(program, map, spacing, scratch)),
        far_branches_(scratch),
        chains_(scratch, program.blocks.size()),
        insertions_(scratch) {
    plan_chains();
  }

  /// Whether every hop reaches, even from the start of one island to the end of the next.
  bool fits() const {
    const std::span<int64_t> changes = scratch_.make_array<int64_t>(sites_.size() + 1);
    for (const Chains& both : chains_) {
      for (const Chain& chain : {both.forward, both.backward}) {
        if (chain.empty()) continue;
        ++changes[chain.first_site];
        --changes[chain.end_site];
      }
    }
    int64_t hops = 0;
    return std::ranges::all_of(changes, [&](int64_t change) {
      hops += change;
      return spacing_ + 2 * hops + spare_dwords <= branch_reach;
    });
  }

  void rewrite() {
    const bool needs_store_wait = new_branches_need_store_wait(program_);
    ArenaVector<BlockList> islands(sites_.size(), BlockList(scratch_), scratch_);
    for (size_t index = 0; index < chains_.size(); ++index) {
      add_hops(BlockId(index), true, islands);
      add_hops(BlockId(index), false, islands);
    }
    for (const auto& [branch, next_site] : far_branches_) {
      BlockId& target = branch->instruction->branch().targets[0];
      target = target > branch->block ? forward_from(next_site, target) : backward_from(next_site, target);
    }
    // From the last to the first, so that splitting a block leaves the earlier sites in it valid.
    for (size_t site = sites_.size(); site-- > 0;)
      if (!islands[site].empty()) insert_island(sites_[site], islands[site], needs_store_wait);
    std::ranges::reverse(insertions_);
    insert_blocks(program_, insertions_, scratch_);
    derive_linear_edges(program_);
  }

private:
  struct FarBranch {
    const PlacedBranch* branch;
    uint32_t next_site;
  };

  /// The first site behind an instruction.
  uint32_t site_after(BlockId block, uint32_t index) const {
    const auto is_before = [&](IslandSite site) {
      return site.block < block || (site.block == block && site.index <= index);
    };
    return static_cast<uint32_t>(std::ranges::partition_point(sites_, is_before) - sites_.begin());
  }

  void plan_chains() {
    for (const PlacedBranch& branch : map_.branches) {
      if (std::abs(branch.distance(map_.placement)) <= spacing_) continue;
      const BlockId target = branch.target();
      const uint32_t from = site_after(branch.block, branch.index);
      uint32_t to = site_after(target, 0);
      far_branches_.push_back({&branch, from});
      // Branches come in program order: the first makes a forward chain, and the last a backward one.
      if (target > branch.block) {
        if (chains_[target].forward.empty()) chains_[target].forward = {from, to};
        continue;
      }
      if (to < from && sites_[to].offset < map_.placement.offsets[target] + shortest_last_hop) ++to;
      chains_[target].backward = {to, from};
    }
  }

  /// Where to go next on the way to `target`, from the code just before a site.
  BlockId forward_from(uint32_t site, BlockId target) const {
    const Chain& chain = chains_[target].forward;
    return chain.has_hop_at(site) ? chain.hop_at(site) : target;
  }
  BlockId backward_from(uint32_t site, BlockId target) const {
    const Chain& chain = chains_[target].backward;
    return site != 0 && chain.has_hop_at(site - 1) ? chain.hop_at(site - 1) : target;
  }

  void add_hops(BlockId target, bool is_forward, ArenaVector<BlockList>& islands) {
    Chain& chain = is_forward ? chains_[target].forward : chains_[target].backward;
    chain.first_hop = program_.blocks.next_id();
    for (uint32_t site = chain.first_site; site < chain.end_site; ++site) {
      Block& hop = add_block(program_.blocks[target].line);
      builder_for(hop).emit_branch(Opcode::s_branch,
                                   is_forward ? forward_from(site + 1, target) : backward_from(site, target));
      islands[site].push_back(hop.id);
    }
  }

  /// Adds to `insertions_` in reverse order.
  void insert_island(IslandSite site, const BlockList& hops, bool needs_store_wait) {
    const bool splits = site.index != 0;
    const BlockId place = splits ? BlockId(site.block.index() + 1) : site.block;
    const BlockId rest = splits ? split_block(site) : site.block;
    if (splits) insertions_.push_back({rest, place});
    for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop)
      insertions_.push_back({*hop, place});
    if (!falls_through(program_.blocks[BlockId(place.index() - 1)])) return;

    // Only this branch is on a path that had none. The hops follow a branch whose hazards have been cured.
    Block& bridge = add_block(program_.blocks[rest].line);
    Builder builder = builder_for(bridge);
    if (needs_store_wait) builder.emit_immediate(Opcode::s_waitcnt_vscnt, 0, {}, {Operand(reg::null, rc::s1)});
    builder.emit_branch(Opcode::s_branch, rest);
    insertions_.push_back({bridge.id, place});
  }

  /// Moves the instructions from the site on to a new block.
  BlockId split_block(IslandSite site) {
    constexpr Flags<BlockKind, uint16_t> endings{BlockKind::ExportEnd, BlockKind::EndWithRegs};
    Block& rest = add_block(program_.blocks[site.block].instructions[site.index]->line());
    Block& block = program_.blocks[site.block];
    rest.instructions.assign(block.instructions.begin() + site.index, block.instructions.end());
    block.instructions.resize(site.index);
    rest.kind |= block.kind & endings;
    block.kind = block.kind.without(endings);
    return rest.id;
  }

  Block& add_block(uint32_t line) {
    Block& block = program_.add_block();
    block.line = line;
    block.kind = BlockKind::Uniform;
    return block;
  }

  Builder builder_for(Block& block) {
    Builder builder(program_, block.instructions);
    builder.set_line(block.line);
    return builder;
  }

  Program& program_;
  const BranchMap& map_;
  Arena& scratch_;
  uint32_t spacing_;
  ArenaVector<IslandSite> sites_;
  ArenaVector<FarBranch> far_branches_;
  /// By target.
  IdTable<BlockId, Chains> chains_;
  ArenaVector<BlockInsertion> insertions_;
};

}  // namespace

const PlacedBranch* find_branch_out_of_reach(const BranchMap& map) {
  const auto found = std::ranges::find_if(map.branches, [&](const PlacedBranch& branch) {
    const int64_t distance = branch.distance(map.placement);
    return distance > branch_reach || distance < -branch_reach - 1;
  });
  return found == map.branches.end() ? nullptr : &*found;
}

bool chain_far_branches(Program& program, const BranchMap& map, unsigned attempt, Arena& scratch) {
  for (size_t choice = attempt; choice < std::size(spacings); ++choice) {
    BranchChainer chainer(program, map, spacings[choice], scratch);
    if (!chainer.fits()) continue;
    chainer.rewrite();
    return true;
  }
  return false;
}

}  // namespace aco
