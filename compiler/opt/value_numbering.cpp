// Removes instructions that compute what an earlier one has, and copies within a register class.
//
// It needs and leaves SSA without exec masks. One sweep in block order keeps the latest instruction of each kind
// (Briggs, Cooper and Simpson, "Value Numbering"). An entry serves if its block dominates and no loop ends in between.
// What else an instruction depends on is part of its key: the active lanes, memory, the float mode.
//
// Equal instructions have the same operands, so each is filed under its operand with the highest number, which was
// most likely touched a moment ago. Only what does not fit there goes into a hash table, where every access is remote.
#include "compiler/opt/value_numbering.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "compiler/analysis/availability.h"
#include "compiler/analysis/effects.h"
#include "compiler/analysis/exec_regions.h"
#include "compiler/analysis/wqm.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

using enum Opcode;

/// The result changes with time, or with registers that the instruction does not name.
constexpr OpcodeSet unrepeatable{s_getreg_b32,
                                 s_getpc_b64,
                                 p_shader_cycles_hi_lo_hi,
                                 s_get_barrier_state,
                                 s_movrels_b32,
                                 s_movrels_b64,
                                 v_movrels_b32,
                                 lds_direct_load,
                                 p_reload,
                                 p_start_linear_vgpr,
                                 p_constaddr_getpc,
                                 p_resumeaddr_getpc,
                                 p_pops_gfx9_add_exiting_wave_id};

/// With a vector result, they still look at other lanes.
constexpr OpcodeSet crossing_lanes{v_permlane16_b32,
                                   v_permlanex16_b32,
                                   v_permlane64_b32,
                                   v_permlane16_var_b32,
                                   v_permlanex16_var_b32,
                                   ds_swizzle_b32,
                                   ds_permute_b32,
                                   ds_bpermute_b32,
                                   ds_bpermute_fi_b32,
                                   p_bpermute_permlane,
                                   p_bpermute_readlane,
                                   p_bpermute_shared_vgpr,
                                   p_interp_gfx11,
                                   v_writelane_b32,
                                   v_writelane_b32_e64,
                                   p_elect,
                                   p_is_helper};

bool depends_on_active_lanes(const Instruction& instruction) {
  const Format format = instruction.format();
  if (instruction.is_salu() || format == Format::Smem) return false;
  if (format == Format::PseudoReduction || format == Format::Vinterp || format == Format::LdsDir) return true;
  if (format == Format::Mimg) return has_implicit_derivatives(instruction.opcode());
  if (crossing_lanes.contains(instruction.opcode()) || instruction.has(Trait::Wmma)) return true;
  if (instruction.is_valu() && (instruction.valu().is_dpp() || instruction.definitions().back().is_sgpr())) return true;
  return instruction.is(p_as_uniform) && instruction.operand(0).is_vgpr();
}

bool have_same_variant(const ValuFields& a, const ValuFields& b) {
  const auto sdwa = [](const SdwaFields& f) { return std::tuple(f.sources[0], f.sources[1], f.destination); };
  const auto dpp16 = [](const Dpp16Fields& f) {
    return std::tuple(f.control, f.row_mask, f.bank_mask, f.bound_ctrl, f.fetch_inactive);
  };
  switch (a.variant) {
  case Variant::Plain: return true;
  case Variant::Sdwa: return sdwa(a.sdwa) == sdwa(b.sdwa);
  case Variant::Dpp16: return dpp16(a.dpp16) == dpp16(b.dpp16);
  case Variant::Dpp8: return a.dpp8.lanes == b.dpp8.lanes && a.dpp8.fetch_inactive == b.dpp8.fetch_inactive;
  }
  return false;
}

bool have_same_fields(const Instruction& a, const Instruction& b) {
  const auto valu = [](const ValuFields& f) {
    return std::tuple(f.neg, f.abs, f.opsel, f.opsel_hi, f.omod, f.clamp, f.variant);
  };
  const auto memory = [](const MemoryFields& f) {
    return std::tuple(f.offset, f.flags, f.sync.storage, f.sync.semantics, f.sync.scope, f.temporal_hint, f.cache_scope,
                      f.dim, f.dmask, f.offset1, f.data_format, f.number_format);
  };
  const auto attribute = [](const AttributeFields& f) { return std::tuple(f.attribute, f.channel, f.high); };
  const auto reduction = [](const ReductionFields& f) { return std::tuple(f.op, f.bits, f.cluster_size); };
  if (a.is_valu()) return valu(a.valu()) == valu(b.valu()) && have_same_variant(a.valu(), b.valu());
  if (a.is_memory()) return memory(a.memory()) == memory(b.memory());
  if (a.is_salu()) return a.salu().immediate == b.salu().immediate;
  if (a.has_attribute()) return attribute(a.attribute()) == attribute(b.attribute());
  return a.format() != Format::PseudoReduction || reduction(a.reduction()) == reduction(b.reduction());
}

bool is_same_source(Operand a, Operand b) {
  if (a.is_temp() || b.is_temp()) return a.temp() == b.temp();
  return a.is_constant() == b.is_constant() && a.reg_class() == b.reg_class() && a.reg() == b.reg() &&
         (!a.is_constant() || a.bits() == b.bits());
}

bool compute_the_same(const Instruction& a, const Instruction& b) {
  const auto is_same_result = [](Definition x, Definition y) {
    return x.reg_class() == y.reg_class() && x.reg() == y.reg() && x.is_temp() == y.is_temp();
  };
  return a.opcode() == b.opcode() && std::ranges::equal(a.operands(), b.operands(), is_same_source) &&
         std::ranges::equal(a.definitions(), b.definitions(), is_same_result) && have_same_fields(a, b);
}

class ValueNumberer {
public:
  ValueNumberer(Program& program, PassContext& context)
      : program_(program),
        context_(context),
        availability_(program, context.scratch),
        regions_(program, context.scratch),
        values_(context.scratch, program.temp_count()),
        entries_(context.scratch) {
    size_t count = 0;
    for (const Block& block : program.blocks) {
      count += block.instructions.size();
      for (const Instruction* instruction : block.instructions) {
        if (instruction->is_salu() && changes_float_mode(*instruction)) has_float_modes_ = true;
        if (is_unclassed_store(*instruction)) has_unclassed_store_ = true;
      }
    }
    entries_.reserve(count);
    buckets_ = context.scratch.make_array<Entry*>(std::bit_ceil(count / 4 + 1));
  }

  void run() {
    for (Block& block : program_.blocks) {
      block_ = block.id;
      regions_.enter(block);
      ++memory_state_;
      auto kept = block.instructions.begin();
      for (Instruction* instruction : block.instructions)
        if (must_stay(*instruction)) *kept++ = instruction;
      block.instructions.erase(kept, block.instructions.end());
    }
    // Back edges bring values that were numbered after their phis.
    for (Block& block : program_.blocks)
      for (Instruction* phi : phis_of(block))
        rename(*phi);
  }

private:
  struct Key {
    uint32_t hash = 0;
    uint32_t region = 0;
    uint32_t state = 0;

    bool operator==(const Key&) const = default;
  };
  struct Entry {
    Key key;
    BlockId block;
    Instruction* instruction = nullptr;
    Entry* next = nullptr;
    uint32_t last_seen = 0;
  };
  struct Value {
    Entry* readers = nullptr;
    TempId leader;
    uint32_t reader_count = 0;
  };
  static constexpr uint32_t most_filed_readers = 4;
  /// A value is not kept for more instructions than this. Without a limit, the live values would grow with the program.
  static constexpr uint32_t longest_gap = 4096;

  void rename(Instruction& instruction) {
    for (Operand& operand : instruction.operands())
      if (operand.is_temp() && values_[operand.temp()].leader) operand.set_temp(values_[operand.temp()].leader);
  }

  /// The state of memory, or of the float mode, that the instruction sees; 0 if that is always the same.
  uint32_t state_for(const Instruction& instruction) const {
    const bool may_round = !instruction.is_pseudo() || instruction.format() == Format::PseudoReduction;
    if (!instruction.is_memory()) return has_float_modes_ && may_round ? memory_state_ : 0;
    return reads_constant_memory(instruction, has_unclassed_store_) ? 0 : memory_state_;
  }

  bool must_stay(Instruction& instruction) {
    ++time_;
    rename(instruction);
    if (!instruction.definitions().empty() && !has_side_effects(instruction)) return !is_redundant(instruction);
    regions_.visit(instruction);
    ++memory_state_;
    return true;
  }

  bool is_redundant(Instruction& instruction) {
    if (instruction.is(p_parallelcopy) && is_plain_copy(instruction)) {
      if (!context_.allow_rewrite("copy", instruction.location())) return false;
      values_[instruction.definition().temp()].leader = instruction.operand(0).temp();
      return true;
    }
    if (instruction.is_phi() || instruction.format() == Format::Vopd || unrepeatable.contains(instruction.opcode()))
      return false;
    if (instruction.is_memory() && instruction.sync().semantics.has(Semantic::Atomic)) return false;

    Key key{.state = state_for(instruction)};
    TempId highest;
    if (!hash_operands(instruction, key, highest)) return false;
    Entry& entry = entry_for(instruction, key, highest);
    const bool is_recent = time_ - entry.last_seen <= longest_gap;
    entry.last_seen = time_;
    if (entry.instruction && is_recent && is_available(entry) &&
        context_.allow_rewrite("same-value", instruction.location())) {
      merge(instruction, *entry.instruction);
      return true;
    }
    entry.instruction = &instruction;
    entry.block = block_;
    return false;
  }

  static bool is_plain_copy(const Instruction& copy) {
    if (copy.definitions().size() != 1) return false;
    const Definition result = copy.definition();
    return result.is_temp() && copy.operand(0).is_temp() && copy.operand(0).reg_class() == result.reg_class() &&
           !result.reg_class().is_linear_vgpr() && !result.has(DefinitionFlag::NoCse) && result.reg() != reg::scc;
  }

  /// Fills in the hash, the region and the highest operand. Returns false for an instruction that cannot be numbered.
  bool hash_operands(const Instruction& instruction, Key& key, TempId& highest) const {
    bool is_regional = depends_on_active_lanes(instruction);
    uint64_t hash = static_cast<unsigned>(instruction.opcode());
    const auto mix = [&](uint64_t word) { hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; };
    for (const Operand& operand : instruction.operands()) {
      if (operand.is_temp()) {
        highest = std::max(highest, operand.temp());
        mix(operand.temp().index());
      } else if (operand.is_constant()) {
        mix(~uint64_t{operand.bits()});
      } else if (operand.is_value()) {
        if (!operand.range().overlaps({reg::exec, 8})) return false;
        is_regional = true;
      }
    }
    for (const Definition result : instruction.definitions())
      if (result.has(DefinitionFlag::NoCse) || result.reg_class().is_linear_vgpr()) return false;
    if (instruction.is_memory()) mix(static_cast<uint32_t>(instruction.memory().offset));
    if (instruction.has_attribute()) mix(4U * instruction.attribute().attribute + instruction.attribute().channel);
    key.region = is_regional ? regions_.current() : 0;
    mix(uint64_t{key.region} << 32 | key.state);
    key.hash = static_cast<uint32_t>(hash >> 32);
    return true;
  }

  static Entry* find(Entry* list, const Instruction& instruction, const Key& key) {
    while (list && (list->key != key || !compute_the_same(*list->instruction, instruction)))
      list = list->next;
    return list;
  }

  /// The entry of an equal instruction, or a new one that has none yet.
  Entry& entry_for(const Instruction& instruction, const Key& key, TempId highest) {
    const auto add_to = [&](Entry*& list) -> Entry& {
      return *(list = &entries_.emplace_back(Entry{key, {}, {}, list}));
    };
    if (highest) {
      Value& value = values_[highest];
      if (Entry* found = find(value.readers, instruction, key)) return *found;
      if (value.reader_count < most_filed_readers) {
        ++value.reader_count;
        return add_to(value.readers);
      }
    }
    Entry*& bucket = buckets_[key.hash & (buckets_.size() - 1)];
    Entry* found = find(bucket, instruction, key);
    return found ? *found : add_to(bucket);
  }

  bool is_available(const Entry& entry) const {
    if (entry.block == block_) return true;
    const Instruction& instruction = *entry.instruction;
    const auto lives_on = [&](Cfg cfg) {
      return std::ranges::any_of(instruction.definitions(),
                                 [&](Definition result) { return cfg_of(result.reg_class()) == cfg; });
    };
    return !availability_.leaves_loop(entry.block, block_) &&
           (!lives_on(Cfg::Linear) || availability_.dominates(entry.block, block_, Cfg::Linear)) &&
           (!lives_on(Cfg::Logical) || availability_.dominates(entry.block, block_, Cfg::Logical));
  }

  /// The leader now serves both, so it keeps the rules of either and only the promises of both.
  void merge(const Instruction& duplicate, Instruction& leader) {
    for (size_t i = 0; i < leader.definitions().size(); ++i) {
      const Definition gone = duplicate.definition(i);
      Definition& kept = leader.definition(i);
      if (gone.is_temp()) values_[gone.temp()].leader = kept.temp();
      kept.set(gone.flags().without(DefinitionFlag::NoUnsignedWrap));
      if (!gone.has(DefinitionFlag::NoUnsignedWrap)) kept.set(DefinitionFlag::NoUnsignedWrap, false);
    }
    for (size_t i = 0; i < leader.operands().size(); ++i)
      for (const OperandFlag promise : {OperandFlag::Is16Bit, OperandFlag::Is24Bit})
        if (!duplicate.operand(i).has(promise)) leader.operand(i).set(promise, false);
  }

  Program& program_;
  PassContext& context_;
  Availability availability_;
  ExecRegions regions_;
  IdTable<TempId, Value> values_;
  ArenaVector<Entry> entries_;  // It has room for all, so none moves.
  bool has_unclassed_store_ = false;
  std::span<Entry*> buckets_;
  BlockId block_;
  uint32_t time_ = 0;          // Counts the instructions.
  uint32_t memory_state_ = 0;  // Counts the blocks and the instructions with side effects.
  bool has_float_modes_ = false;
};

}  // namespace

void number_values(Program& program, PassContext& context) {
  if (is_in_dominance_order(program)) ValueNumberer(program, context).run();
}

}  // namespace aco
