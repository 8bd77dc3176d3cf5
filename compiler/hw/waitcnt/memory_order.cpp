#include "compiler/hw/waitcnt/memory_order.h"

#include "compiler/ir/messages.h"

namespace aco::waitcnt {
namespace {

constexpr Flags<Effect> any_access = {Effect::ReadsMemory, Effect::WritesMemory};

bool is_in_lds(const Operation& operation) {
  return operation.stream == Stream::Lds || operation.stream == Stream::FlatLds ||
         operation.stream == Stream::LdsDirect || operation.has(Effect::FillsLds);
}

bool is_ordered_gds(Opcode opcode) {
  switch (opcode) {
  case Opcode::ds_ordered_count:
  case Opcode::ds_gws_barrier:
  case Opcode::ds_gws_init:
  case Opcode::ds_gws_sema_br:
  case Opcode::ds_gws_sema_p:
  case Opcode::ds_gws_sema_release_all:
  case Opcode::ds_gws_sema_v: return true;
  default: return false;
  }
}

/// Whether the message lets another wave go on to read what this one wrote.
bool hands_over(unsigned immediate, const Target& target) {
  if (!target.has(Feature::DoneMessages)) return false;
  const unsigned id = immediate & message::narrow_id_mask;
  return id == message::gs_done || id == message::ordered_ps_done;
}

}  // namespace

MemoryOrder::MemoryOrder(const Program& program, const Scoreboard& scoreboard)
    : program_(program), target_(program.target), scoreboard_(scoreboard) {
  const unsigned size = program.info.workgroup_size();
  workgroup_is_one_wave_ = size != 0 && size <= target_.wave_size();
}

void MemoryOrder::before(const Instruction& instruction, Demand& demand) {
  if (instruction.is_memory()) return before_access(instruction, demand);
  switch (instruction.opcode()) {
  case Opcode::exp: return before_export(instruction.exported(), demand);
  case Opcode::p_barrier: {
    // A release publishes every earlier access. An acquire only needs the reads that may have seen a release.
    const MemorySync sync = instruction.sync();
    if (sync.semantics.has(Semantic::Release))
      synchronise(sync, any_access, demand);
    else if (sync.semantics.has(Semantic::Acquire))
      synchronise(sync, Effect::ReadsMemory, demand);
    return;
  }
  case Opcode::s_sendmsg:
    if (hands_over(instruction.salu().immediate, target_)) finish_accesses(demand);
    return;
  case Opcode::s_endpgm_ordered_ps_done:
  case Opcode::p_pops_gfx9_ordered_section_done: return finish_accesses(demand);
  default: return;
  }
}

void MemoryOrder::after(const Instruction& instruction, Demand& demand) const {
  const MemorySync sync = instruction.memory().sync;
  if (sync.semantics.has(Semantic::Acquire)) synchronise(sync, Effect::ReadsMemory, demand);
  if (instruction.format() == Format::Ds && is_ordered_gds(instruction.opcode()))
    demand.counts.require(Counter::Lgkm, 0);
}

void MemoryOrder::synchronise(MemorySync sync, Flags<Effect> effects, Demand& demand) const {
  const bool is_workgroup = sync.scope == Scope::Workgroup;
  // A wave sees its own accesses in order.
  if (sync.scope < Scope::Workgroup || (is_workgroup && workgroup_is_one_wave_)) return;
  const bool shares_one_cache = is_workgroup && !program_.info.wgp_mode;
  scoreboard_.await(demand.counts, [&](const Operation& operation) {
    if (!operation.effects.has_any(effects) || !operation.storage.has_any(sync.storage)) return false;
    // Whatever the scope, only the workgroup sees LDS.
    if (is_in_lds(operation)) return !workgroup_is_one_wave_;
    if (operation.stream != Stream::Vmem || !shares_one_cache) return true;
    // A CU's cache serves requests in the order in which they reach it.
    demand.vmem_sent |= target_.has(Feature::DependencyCounters);
    return false;
  });
}

void MemoryOrder::before_access(const Instruction& instruction, Demand& demand) const {
  const MemorySync sync = instruction.memory().sync;
  if (sync.semantics.has(Semantic::Release)) synchronise(sync, any_access, demand);

  const Format format = instruction.format();
  if (scoreboard_.has_pending(Effect::FillsLds) && (format == Format::Ds || format == Format::Flat))
    scoreboard_.await(demand.counts, [](const Operation& operation) { return operation.has(Effect::FillsLds); });

  if (format == Format::Smem && target_.has(Feature::SmemStoreLoadBug) && !instruction.has(Trait::Store)) {
    scoreboard_.await(demand.counts, [](const Operation& operation) {
      return operation.stream == Stream::Smem &&
             operation.effects.has_any({Effect::WritesMemory, Effect::WritesPrivateMemory});
    });
  }

  if (instruction.is_vmem() && instruction.has(Trait::Store) && target_.has(Feature::CacheScopes) &&
      instruction.memory().cache_scope == CacheScope::System) {
    for (Counter counter : {Counter::Vm, Counter::Sample, Counter::Bvh, Counter::Km, Counter::Vs})
      demand.counts.require(counter, 0);
  }
}

void MemoryOrder::before_export(const ExportFields& fields, Demand& demand) {
  const bool is_geometry = fields.target >= export_target::pos0 && fields.target <= export_target::primitive;
  if (!is_geometry || !fields.done || !target_.has(Feature::PrimitiveExport)) return;
  scoreboard_.await(demand.counts, [&](const Operation& operation) {
    if (!operation.has(Effect::WritesMemory) || operation.stream != Stream::Vmem || is_in_lds(operation)) return false;
    if (operation.storage == Storage::VmemOutput) return target_.has(Feature::AttributeRingBug);
    // With no parameters to wait for, pixel waves start at once, and may read what this wave stored.
    return !exports_parameters();
  });
}

void MemoryOrder::finish_accesses(Demand& demand) const {
  scoreboard_.await(demand.counts, [](const Operation& operation) {
    return operation.effects.has_any(any_access) && !is_in_lds(operation);
  });
}

bool MemoryOrder::exports_parameters() {
  if (exports_parameters_) return *exports_parameters_;
  bool found = false;
  for (const Block& block : program_.blocks)
    for (const Instruction* instruction : block.instructions)
      found |= instruction->format() == Format::Export && instruction->exported().target >= export_target::param0;
  exports_parameters_ = found;
  return found;
}

}  // namespace aco::waitcnt
