#include "compiler/sched/latency/graph.h"

#include <algorithm>

#include "compiler/analysis/effects.h"

namespace aco::sched {
namespace {

using enum Opcode;

Queue queue_of(const Instruction& instruction) {
  if (instruction.definitions().empty()) return Queue::None;
  if (instruction.is_vmem()) return Queue::Vector;
  const Format format = instruction.format();
  return format == Format::Smem                             ? Queue::Scalar
         : format == Format::Ds || format == Format::LdsDir ? Queue::Lds
                                                            : Queue::None;
}

/// Side effects whose reach is known.
bool is_orderly(const Instruction& instruction) {
  if (instruction.is_memory()) return instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic});
  return instruction.is(exp) || instruction.is(p_barrier) || instruction.is(p_spill) || instruction.is(p_unit_test) ||
         instruction.is(s_sendmsg);
}

}  // namespace

bool is_fence(const Instruction& instruction) {
  // Registers without temporaries have no edges to follow. exec is safe to read, since every write of it is a fence.
  const auto is_bare = [](Operand operand) {
    return operand.is_value() && !operand.is_temp() && !operand.range().overlaps({reg::exec, 8});
  };
  const auto is_special = [](Definition result) {
    return result.reg_class().is_linear_vgpr() ||
           (result.has_reg() && result.reg() != reg::scc && (!result.is_temp() || result.reg() == reg::exec));
  };
  if (std::ranges::any_of(instruction.definitions(), is_special) ||
      std::ranges::any_of(instruction.operands(), is_bare))
    return true;
  return instruction.is_phi() || instruction.is(p_shader_cycles_hi_lo_hi) || instruction.is(s_getreg_b32) ||
         (has_side_effects(instruction) && !is_orderly(instruction));
}

Graph::Graph(const Program& program, Arena& scratch)
    : target_(program.target),
      has_unclassed_store_(has_unclassed_store(program)),
      nodes_(scratch),
      edges_(scratch),
      resources_(resource_count, Resource(scratch), scratch),
      definers_(scratch, program.temp_count()) {
  nodes_.reserve(128);
  edges_.reserve(256);
}

void Graph::build(std::span<Instruction* const> instructions) {
  first_number_ += static_cast<uint32_t>(nodes_.size());
  nodes_.clear();
  edges_.clear();
  for (Resource& resource : resources_) {
    resource.users.clear();
    resource.changer = 0;
  }
  for (Instruction* instruction : instructions) {
    const Timing timing = timing_of(*instruction, target_);
    nodes_.push_back(
        {instruction, static_cast<uint32_t>(edges_.size()), timing.issue, timing.latency, queue_of(*instruction)});
    for (const Operand operand : instruction->operands())
      if (operand.is_temp() && definers_[operand.temp()] >= first_number_)
        edges_.push_back({definers_[operand.temp()] - first_number_, true});
    for (const Definition result : instruction->definitions())
      if (result.is_temp()) definers_[result.temp()] = first_number_ + current();
    if (instruction->is_valu()) continue;
    order_effects(*instruction);
    order_scc(*instruction);
  }
  nodes_.push_back({nullptr, static_cast<uint32_t>(edges_.size()), 0, 0, Queue::None});
}

void Graph::use(Resources resources) {
  for (unsigned id = 0; id < resource_count; ++id) {
    if (!resources.has(static_cast<ResourceId>(id))) continue;
    if (resources_[id].changer) edges_.push_back({resources_[id].changer - 1, false});
    resources_[id].users.push_back(current());
  }
}

void Graph::change(Resources resources) {
  for (unsigned id = 0; id < resource_count; ++id) {
    Resource& resource = resources_[id];
    if (!resources.has(static_cast<ResourceId>(id))) continue;
    if (resource.changer) edges_.push_back({resource.changer - 1, false});
    for (const uint32_t user : resource.users)
      edges_.push_back({user, false});
    resource.users.clear();
    resource.changer = current() + 1;
  }
}

/// Buffers and images may be views of the same bytes.
Graph::Resources Graph::memory_of(const Instruction& instruction) const {
  const Flags<Storage> storage = instruction.sync().storage;
  const bool touches_lds = instruction.format() == Format::Ds || instruction.memory().has(MemoryFlag::Lds);
  // Selection gives no class to loads from memory that the shader never writes.
  if (storage.empty() && instruction.has(Trait::Load) && !touches_lds) return Unclassed;
  if (storage.empty()) return {Unclassed, Global, Outputs, Lds, Scratch, SpillSlots};
  Resources resources;
  resources.set(Global, storage.has_any({Storage::Buffer, Storage::Image}));
  resources.set(Outputs, storage.has_any({Storage::TaskPayload, Storage::VmemOutput}));
  resources.set(Lds, storage.has_any({Storage::Shared, Storage::Gds}) || touches_lds);
  resources.set(Scratch, storage.has(Storage::Scratch));
  resources.set(SpillSlots, storage.has(Storage::VgprSpill));
  return resources;
}

void Graph::order_effects(const Instruction& instruction) {
  if (instruction.is(p_reload)) return use(SpillLanes);
  if (instruction.is(p_spill)) return change(SpillLanes);
  if (!has_side_effects(instruction)) {
    if (!instruction.is_memory() || reads_constant_memory(instruction, has_unclassed_store_)) return;
    // Of two atomic loads from one place, the later may not see the older value.
    if (instruction.sync().semantics.has(Semantic::Atomic)) return change(memory_of(instruction));
    return use(memory_of(instruction));
  }
  const Flags<Semantic> semantics = instruction.sync().semantics;
  if (instruction.is(p_barrier) || instruction.is(s_sendmsg) ||
      semantics.has_any({Semantic::Acquire, Semantic::Release}))
    change({Unclassed, Global, Outputs, Lds, Effects});
  else if (!instruction.is_memory())
    change(Effects);
  else if (const Resources memory = memory_of(instruction); memory == Resources(SpillSlots))
    change(memory);
  else
    change(memory | Effects);
}

/// A write of scc between another and its readers would cost two copies. Writes that nothing reads may trade places.
void Graph::order_scc(const Instruction& instruction) {
  const auto operands = instruction.operands();
  const auto results = instruction.definitions();
  const auto written = std::ranges::find(results, reg::scc, &Definition::reg);
  const bool is_read_later = written != results.end() && written->is_temp() && !written->has(DefinitionFlag::Kill);
  if (is_read_later || (!operands.empty() && operands.back().has_reg() && operands.back().reg() == reg::scc))
    change(Scc);
  else if (written != results.end())
    use(Scc);
}

}  // namespace aco::sched
