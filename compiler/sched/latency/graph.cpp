#include "compiler/sched/latency/graph.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/analysis/effects.h"
#include "compiler/ir/opcode_set.h"

namespace aco::sched {
namespace {

using enum Opcode;

constexpr OpcodeSet pinned{p_phi, p_linear_phi, p_boolean_phi, p_shader_cycles_hi_lo_hi, s_getreg_b32};
constexpr OpcodeSet orderly{exp, p_barrier, p_spill, p_unit_test, s_sendmsg};

Queue queue_of(const Instruction& instruction) {
  if (instruction.definitions().empty()) return Queue::None;
  if (instruction.is_vmem()) return Queue::Vector;
  const Format format = instruction.format();
  return format == Format::Smem                             ? Queue::Scalar
         : format == Format::Ds || format == Format::LdsDir ? Queue::Lds
                                                            : Queue::None;
}

/// Side effects whose reach is known.
inline bool is_orderly(const Instruction& instruction) {
  if (instruction.is_memory()) return instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic});
  return orderly.contains(instruction.opcode());
}

}  // namespace

bool is_fence(const Instruction& instruction) {
  // Registers without temporaries have no edges to follow. exec is safe to read, since every write of it is a fence.
  for (const Operand& operand : instruction.operands())
    if (operand.is_value() && !operand.is_temp() && !operand.range().overlaps({reg::exec, 8})) return true;
  for (const Definition& result : instruction.definitions()) {
    if (result.reg_class().is_linear_vgpr()) return true;
    if (result.has_reg() && result.reg() != reg::scc && (!result.is_temp() || result.reg() == reg::exec)) return true;
  }
  return pinned.contains(instruction.opcode()) || (!is_orderly(instruction) && has_side_effects(instruction));
}

Graph::Graph(const Program& program, size_t most_nodes, Arena& scratch)
    : timings_(program.target),
      constant_memory_(program),
      nodes_(scratch),
      edges_(scratch),
      resources_(resource_count, Resource(scratch), scratch),
      definers_(scratch, program.temp_count()) {
  nodes_.reserve(most_nodes);
  edges_.reserve(3 * most_nodes);
}

template <typename Visitor>
void Graph::for_each(Resources resources, Visitor visit) {
  for (unsigned ids = resources.bits(); ids; ids &= ids - 1)
    visit(resources_[std::countr_zero(ids)]);
}

inline void Graph::add_edge(uint32_t from, bool carries_value) {
  edges_.push_back({from, current_, std::exchange(nodes_[from].last_edge_out, edge_count_++), carries_value});
}

void Graph::build(std::span<Instruction* const> instructions) {
  nodes_.clear();
  edges_.clear();
  edge_count_ = current_ = 0;
  for_each(std::exchange(touched_, {}), [](Resource& resource) {
    resource.users.clear();
    resource.changer = 0;
  });
  const uint32_t first_number = first_number_;
  for (Instruction* instruction : instructions) {
    const uint32_t first_edge = edge_count_;
    for (const Operand& operand : instruction->operands())
      if (operand.is_temp() && definers_[operand.temp()] >= first_number)
        add_edge(definers_[operand.temp()] - first_number, true);
    for (const Definition& result : instruction->definitions())
      if (result.is_temp()) definers_[result.temp()] = first_number + current_;
    Queue queue = Queue::None;
    if (!instruction->is_valu()) {
      // Any other with side effects would be a fence.
      if (instruction->is_memory() || is_orderly(*instruction) || instruction->is(p_reload))
        order_effects(*instruction);
      order_scc(*instruction);
      queue = queue_of(*instruction);
    }
    const Timing timing = timings_.of(*instruction);
    nodes_.push_back({instruction, first_edge, edge_count_ - first_edge, no_edge, timing.issue, timing.latency, queue});
    ++current_;
  }
  first_number_ += current_;
}

void Graph::use(Resources resources) {
  touched_ |= resources;
  for_each(resources, [&](Resource& resource) {
    if (resource.changer) add_edge(resource.changer - 1, false);
    resource.users.push_back(current_);
  });
}

void Graph::change(Resources resources) {
  touched_ |= resources;
  for_each(resources, [&](Resource& resource) {
    if (resource.changer) add_edge(resource.changer - 1, false);
    for (const uint32_t user : resource.users)
      add_edge(user, false);
    resource.users.clear();
    resource.changer = current_ + 1;
  });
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
    if (!instruction.is_memory() || constant_memory_.is_read_by(instruction)) return;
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
