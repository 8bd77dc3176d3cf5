#include "compiler/analysis/effects.h"

#include <algorithm>

#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

using enum Opcode;

/// They have results, and no trait that tells what else they do.
constexpr OpcodeSet acting{p_startpgm,          p_unit_test,      p_init_scratch,    p_dual_src_export_gfx11,
                           s_swappc_b64,        s_call_b64,       s_sendmsg_rtn_b32, s_sendmsg_rtn_b64,
                           s_alloc_vgpr,        s_set_gpr_idx_on, s_set_gpr_idx_idx, s_barrier_signal_isfirst,
                           s_movreld_b32,       s_movreld_b64,    s_movrelsd_2_b32,  v_movreld_b32,
                           v_movrelsd_b32,      v_movrelsd_2_b32, v_swaprel_b32,     s_subvector_loop_begin,
                           s_subvector_loop_end};

}  // namespace

bool is_lane_shuffle(const Instruction& instruction) {
  static constexpr OpcodeSet shuffles{ds_swizzle_b32, ds_permute_b32, ds_bpermute_b32, ds_bpermute_fi_b32};
  return shuffles.contains(instruction.opcode());
}

bool has_side_effects(const Instruction& instruction) {
  const auto results = instruction.definitions();
  const auto is_visible = [](Definition result) {
    return result.is_temp() ? result.reg() == reg::exec || result.reg() == reg::exec_hi : result.reg() != reg::scc;
  };
  if (results.empty() || std::ranges::any_of(results, is_visible)) return true;
  if (!instruction.is_memory()) return acting.contains(instruction.opcode());
  if (is_lane_shuffle(instruction)) return false;
  const MemoryFields& memory = instruction.memory();
  return instruction.info().traits.has_any({Trait::Store, Trait::Atomic}) || memory.has(MemoryFlag::Lds) ||
         memory.sync.semantics.has_any({Semantic::Volatile, Semantic::Acquire, Semantic::Release}) ||
         (instruction.format() != Format::Mimg && !instruction.has(Trait::Load));
}

bool has_unclassed_store(const Program& program) {
  const auto is_unclassed = [](const Instruction* each) { return is_unclassed_store(*each); };
  return std::ranges::any_of(program.blocks,
                             [&](const Block& block) { return std::ranges::any_of(block.instructions, is_unclassed); });
}

bool reads_constant_memory(const Instruction& load, bool has_unclassed_store) {
  const MemorySync sync = load.memory().sync;
  const bool is_descriptor_like = sync.storage.empty() && !has_unclassed_store && load.format() != Format::Ds;
  return sync.semantics.has(Semantic::Reorder) || is_descriptor_like || is_lane_shuffle(load);
}

bool changes_float_mode(const Instruction& instruction) {
  static constexpr OpcodeSet setters{s_setreg_b32, s_setreg_imm32_b32, s_round_mode, s_denorm_mode};
  return setters.contains(instruction.opcode());
}

}  // namespace aco
