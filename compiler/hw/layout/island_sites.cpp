#include "compiler/hw/layout/island_sites.h"

#include <algorithm>

#include "compiler/analysis/loops.h"
#include "compiler/codec/size.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

/// What an island costs at some place. Between these two, running code must jump over it, at 1 plus the loop depth.
constexpr uint32_t unreached_cost = 0;
constexpr uint32_t breaks_run_cost = UINT32_MAX - 1;

/// Follows a block's instructions, and tells whether the next belongs with those before it.
class RunTracker {
public:
  explicit RunTracker(const Target& target) : target_(target) {}

  bool continues_with(const Instruction& next) const {
    // The message that frees the VGPRs needs its s_nop directly before it.
    return bound_ != 0 || next.is(Opcode::s_sendmsg) || next.is(Opcode::s_endpgm);
  }

  void advance(const Instruction& instruction) {
    if (bound_ != 0) --bound_;
    if (pc_ && instruction.reads({pc_, 4})) {
      pc_ = {};
      bound_ = 2;  // The add of the high half, and a jump to the sum.
    }
    bound_ = std::max(bound_, bound_by(instruction));
  }

private:
  /// How many of the following instructions it binds to itself.
  unsigned bound_by(const Instruction& instruction) {
    switch (instruction.opcode()) {
    case Opcode::s_clause: return (instruction.salu().immediate & 0x3f) + 1;
    case Opcode::s_delay_alu: return (instruction.salu().immediate >> 4 & 7) + 1;
    // What is added to the address assumes the distance to the add. A scheduler may have moved that some way down.
    case Opcode::s_getpc_b64:
    case Opcode::p_constaddr_getpc:
    case Opcode::p_resumeaddr_getpc: pc_ = instruction.definition().reg(); return 128;
    // The next export, or the five instructions that lower the priority and raise it again.
    case Opcode::exp: return target_.has(Feature::ExportPriorityBug) ? 5 : 0;
    default: return 0;
    }
  }

  const Target& target_;
  unsigned bound_ = 0;
  PhysReg pc_;
};

/// Keeps the cheapest place of the current stretch, and the latest among equals.
class SitePicker {
public:
  SitePicker(uint32_t spacing, Arena& scratch) : spacing_(spacing), sites_(scratch) {}

  void offer(IslandSite site, uint32_t cost) {
    if (site.offset > previous_ + spacing_) {
      sites_.push_back(best_);
      previous_ = best_.offset;
      best_cost_ = UINT32_MAX;
    }
    if (site.offset < previous_ + spacing_ / 4 * 3 || cost > best_cost_) return;
    best_ = site;
    best_cost_ = cost;
  }

  ArenaVector<IslandSite> take_sites() { return std::move(sites_); }

private:
  uint32_t spacing_;
  ArenaVector<IslandSite> sites_;
  uint32_t previous_ = 0;
  IslandSite best_{};
  uint32_t best_cost_ = UINT32_MAX;
};

}  // namespace

ArenaVector<IslandSite> choose_island_sites(const Program& program, const BranchMap& map, uint32_t spacing,
                                            Arena& scratch) {
  const IdTable<BlockId, uint32_t> depths = loop_depths(program, scratch);
  SitePicker picker(spacing, scratch);
  auto loop = map.placement.loops.begin();
  uint32_t boundary_cost = unreached_cost;
  RunTracker run(program.target);
  for (const Block& block : program.blocks) {
    // The alignment and prefetch mode of a short loop were chosen for its present length and its present entry.
    if (loop != map.placement.loops.end() && loop->last < block.id) ++loop;
    const bool in_short_loop = loop != map.placement.loops.end() && loop->header <= block.id && loop->cache_lines <= 3;

    const uint32_t running_cost = 1 + depths[block.id];
    uint32_t offset = map.placement.offsets[block.id];
    uint32_t cost = std::min(boundary_cost, running_cost);
    for (uint32_t index = 0; const Instruction* instruction : block.instructions) {
      picker.offer({block.id, index++, offset},
                   in_short_loop || run.continues_with(*instruction) ? breaks_run_cost : cost);
      run.advance(*instruction);
      offset += encoded_dwords(*instruction, program.target);
      cost = running_cost;
    }
    boundary_cost = falls_through(block) ? running_cost : unreached_cost;
  }
  return picker.take_sites();
}

}  // namespace aco
