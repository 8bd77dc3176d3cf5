#include "compiler/analysis/dependences.h"

#include <algorithm>

#include "compiler/analysis/clause.h"
#include "compiler/analysis/each_register.h"
#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

using enum Opcode;

/// ALU instructions that use registers which they do not name, or state that is no register.
constexpr OpcodeSet opaque_alu{s_getpc_b64,   s_getreg_b32,     s_setreg_b32,     s_setreg_imm32_b32,
                               s_alloc_vgpr,  s_sleep_var,      s_movrels_b32,    s_movrels_b64,
                               s_movreld_b32, s_movreld_b64,    s_movrelsd_2_b32, v_movreld_b32,
                               v_movrels_b32, v_movrelsd_b32,   v_movrelsd_2_b32, s_set_gpr_idx_idx,
                               v_swaprel_b32, s_set_gpr_idx_on, v_pipeflush,      v_clrexcp,
                               v_nop};

/// How many instructions are searched for the fate of a write of scc.
constexpr size_t scc_reach = 12;

/// Up to gfx9, flat_scratch is two of these SGPRs.
constexpr unsigned first_flat_scratch = 102;
constexpr unsigned last_flat_scratch = 105;

/// Such as vccz, which changes with another register, or a status that changes by itself.
bool is_hardware_state(const Operand& operand) {
  const unsigned index = operand.reg().index();
  return index > reg::exec_hi.index() && index < reg::scc.index() && operand.is_value();
}

inline bool is_fence(const Instruction& instruction) {
  if (instruction.is_salu()) {
    const CostClass cost = instruction.info().cost;
    if (cost != CostClass::Salu && cost != CostClass::SaluFloat) return true;
  } else if (instruction.is_memory()) {
    return !instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic}) &&
           instruction.format() != Format::Mimg && !is_lane_shuffle(instruction);
  } else if (instruction.is_pseudo()) {
    return true;
  }
  for (const Operand& operand : instruction.operands())
    if (is_hardware_state(operand)) return true;
  return opaque_alu.contains(instruction.opcode());
}

/// Whether the scc that the first instruction writes is soon overwritten unread. No fence is within reach.
bool writes_dead_scc(std::span<Instruction* const> rest) {
  const auto is_scc = [](const auto& value) { return value.reg().index() == reg::scc.index(); };
  for (const Instruction* next : rest.first(std::min(rest.size(), scc_reach)).subspan(1)) {
    if (std::ranges::any_of(next->operands(), is_scc)) return false;
    if (next->is_salu() && std::ranges::any_of(next->definitions(), is_scc)) return true;
  }
  return false;
}

}  // namespace

size_t DependenceWindow::fence_length(std::span<Instruction* const> rest) {
  const Instruction& first = *rest.front();
  if (first.is(s_clause)) return std::min<size_t>(rest.size(), 2 + (first.salu().immediate & 63));
  // Until the mode ends, m0 chooses the registers of every vector instruction.
  if (first.is(s_set_gpr_idx_on))
    return static_cast<size_t>(std::ranges::find(rest, s_set_gpr_idx_off, &Instruction::opcode) - rest.begin());
  return 1;
}

/// Returns the writer, if it is in the window.
inline DependenceWindow::Mask DependenceWindow::read(unsigned index, Mask node) {
  Accesses& accesses = accesses_[index];
  if (windows_[index] != window_) {
    windows_[index] = window_;
    accesses = {node, 0};
    return 0;
  }
  accesses.readers |= node;
  return accesses.writer;
}

/// Returns the nodes that the write must follow.
inline DependenceWindow::Mask DependenceWindow::write(unsigned index, Mask node) {
  Accesses& accesses = accesses_[index];
  const Mask earlier = windows_[index] == window_ ? accesses.readers | accesses.writer : 0;
  windows_[index] = window_;
  accesses = {0, node};
  return earlier;
}

/// Writes of scc that nothing reads may trade places. So they count as reads, and its real reads as writes.
[[gnu::always_inline]] inline void DependenceWindow::add_registers(std::span<Instruction* const> rest, Links& links) {
  const Instruction& instruction = *rest.front();
  for (const Operand& operand : instruction.operands()) {
    if (!operand.has_reg() || operand.reg() == reg::null) continue;
    for_each_register(operand, [&](unsigned index) { links.producers |= read(index, links.own); });
    if (operand.reg() == reg::scc) links.predecessors |= write(reg::scc.index(), links.own);
  }
  if (!instruction.is_salu() && instruction.format() != Format::Smem) {
    links.producers |= exec_writers_;
    per_lane_ |= links.own;
  }

  for (const Definition& result : instruction.definitions()) {
    if (result.reg() == reg::scc) {
      const unsigned index = reg::scc.index();
      links.predecessors |= writes_dead_scc(rest) ? read(index, links.own) : write(index, links.own);
    } else if (result.reg() != reg::null) {
      for_each_register(result, [&](unsigned index) { links.predecessors |= write(index, links.own); });
      if (result.reg().is_vgpr() || !result.range().overlaps(exec_)) continue;
      links.predecessors |= per_lane_;
      exec_writers_ = writer_of(exec_.first.index()) | writer_of(exec_.first.index() + exec_.dwords() - 1);
    }
  }
}

size_t DependenceWindow::build(std::span<Instruction* const> rest) {
  ++window_;
  size_ = 0;
  per_lane_ = exec_writers_ = 0;
  size_t taken = 0;
  for (size_t clear = 0;; ++taken) {
    // The search for a fence runs ahead.
    for (; clear < rest.size() && clear < taken + scc_reach; ++clear)
      if (is_fence(*rest[clear])) rest = rest.first(clear);
    if (taken == rest.size()) break;
    const Instruction& instruction = *rest[taken];
    const bool is_alu = instruction.is_valu() || instruction.is_salu();
    if (is_alu || !continues_clause(instruction)) {
      if (size_ == capacity) break;
      nodes_[size_++] = {&rest[taken], 0, 0, 0};
    }
    Node& node = nodes_[size_ - 1];
    Links links{bit(size_ - 1)};
    add_registers(rest.subspan(taken), links);
    if (!is_alu) links.predecessors |= add_memory_order(instruction, links.own);
    ++node.length;
    node.predecessors |= (links.predecessors | links.producers) & ~links.own;
    node.producers |= links.producers & ~links.own;
  }
  return taken;
}

bool DependenceWindow::continues_clause(const Instruction& instruction) const {
  if (size_ == 0) return false;
  const Instruction& first = nodes_[size_ - 1].front();
  if (instruction.format() != first.format()) return false;
  const auto comes_from_clause = [&](Operand operand) {
    return operand.has_reg() && writer_of(operand.reg().index()) == bit(size_ - 1);
  };
  return instruction.format() == Format::Export ||
         (benefits_from_clause(first, instruction) && std::ranges::none_of(instruction.operands(), comes_from_clause));
}

/// Returns the nodes that it must follow.
DependenceWindow::Mask DependenceWindow::add_memory_order(const Instruction& instruction, Mask node) {
  const Format format = instruction.format();
  if (format == Format::Export) return write(Memory, node);
  if (format == Format::Vintrp) return read(reg::m0.index(), node);

  const bool touches_lds = format == Format::Ds || format == Format::LdsDir;
  const bool fills_lds = instruction.is_memory() && instruction.memory().has(MemoryFlag::Lds);
  Mask earlier = write(touches_lds ? LdsQueue : format == Format::Smem ? ScalarQueue : VectorQueue, node);
  if (touches_lds || fills_lds || format == Format::Flat) earlier |= read(reg::m0.index(), node);
  if (format == Format::Scratch || format == Format::Flat)
    for (unsigned index = first_flat_scratch; index <= last_flat_scratch; ++index)
      earlier |= read(index, node);

  if (instruction.info().traits.has_any({Trait::Store, Trait::Atomic}) || fills_lds ||
      instruction.sync().semantics.has_any({Semantic::Volatile, Semantic::Acquire, Semantic::Release}))
    earlier |= write(Memory, node);
  else if (format == Format::LdsDir || !constant_memory_.is_read_by(instruction))
    earlier |= read(Memory, node);
  return earlier;
}

}  // namespace aco
