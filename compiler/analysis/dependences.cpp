#include "compiler/analysis/dependences.h"

#include <algorithm>

#include "compiler/analysis/clause.h"
#include "compiler/analysis/effects.h"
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

constexpr OpcodeSet lane_shuffles{ds_swizzle_b32, ds_permute_b32, ds_bpermute_b32, ds_bpermute_fi_b32};

/// Up to gfx9, flat_scratch is two of these SGPRs.
constexpr unsigned first_flat_scratch = 102;
constexpr unsigned last_flat_scratch = 105;

/// Such as vccz, which changes with another register, or a status that changes by itself.
bool is_hardware_state(Operand operand) {
  return operand.reg() > reg::exec_hi && operand.reg() < reg::scc && operand.is_value();
}

bool is_fence(const Instruction& instruction) {
  if (instruction.is_pseudo()) return true;
  if (instruction.is_memory())
    return !instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic}) &&
           instruction.format() != Format::Mimg && !lane_shuffles.contains(instruction.opcode());
  if (instruction.is_salu()) {
    const CostClass cost = instruction.info().cost;
    if (cost != CostClass::Salu && cost != CostClass::SaluFloat) return true;
  }
  return opaque_alu.contains(instruction.opcode()) || std::ranges::any_of(instruction.operands(), is_hardware_state);
}

/// Whether the scc that the first instruction writes is soon overwritten unread.
bool writes_dead_scc(std::span<Instruction* const> rest) {
  constexpr size_t reach = 12;
  constexpr RegRange scc{reg::scc, 4};
  for (const Instruction* next : rest.first(std::min(rest.size(), reach)).subspan(1)) {
    if (next->reads(scc) || is_fence(*next)) return false;
    if (next->is_salu() && next->writes(scc)) return true;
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
  return is_fence(first) ? 1 : 0;
}

size_t DependenceWindow::build(std::span<Instruction* const> rest) {
  ++window_;
  size_ = 0;
  size_t taken = 0;
  for (; taken < rest.size() && !is_fence(*rest[taken]); ++taken) {
    const Instruction& instruction = *rest[taken];
    const bool is_alu = instruction.is_valu() || instruction.is_salu();
    if (!is_alu && continues_clause(instruction)) {
      std::span<Instruction* const>& members = nodes_[size_ - 1].instructions;
      members = {members.data(), members.size() + 1};
    } else {
      if (size_ == capacity) break;
      nodes_[size_++] = {rest.subspan(taken, 1), 0, 0};
    }
    add_registers(rest.subspan(taken));
    if (!is_alu) add_memory_order(instruction);
    Node& node = nodes_[size_ - 1];
    node.predecessors &= ~bit(size_ - 1);
    node.producers &= ~bit(size_ - 1);
  }
  return taken;
}

bool DependenceWindow::continues_clause(const Instruction& instruction) const {
  if (size_ == 0) return false;
  const Instruction& first = nodes_[size_ - 1].front();
  if (instruction.format() == Format::Export) return first.format() == Format::Export;
  const auto comes_from_clause = [&](Operand operand) {
    if (!operand.has_reg()) return false;
    const Accesses& accesses = accesses_[operand.reg().index()];
    return accesses.window == window_ && accesses.writer == size_;
  };
  return benefits_from_clause(first, instruction) && std::ranges::none_of(instruction.operands(), comes_from_clause);
}

/// Writes of scc that nothing reads may trade places. So they count as reads, and its real reads as writes.
void DependenceWindow::add_registers(std::span<Instruction* const> rest) {
  const Instruction& instruction = *rest.front();
  Mask producers = 0;
  bool reads_scc = false;
  for (const Operand operand : instruction.operands()) {
    if (!operand.has_reg() || operand.reg() == reg::null) continue;
    reads_scc |= operand.reg() == reg::scc;
    for (unsigned index = operand.reg().index(), end = index + operand.range().dwords(); index < end; ++index)
      producers |= read(index);
  }
  if (!instruction.is_salu() && instruction.format() != Format::Smem) {
    producers |= read(reg::exec.index());
    if (program_.target.is_wave64()) producers |= read(reg::exec_hi.index());
  }
  nodes_[size_ - 1].producers |= producers;
  if (reads_scc) write(reg::scc.index());

  for (const Definition result : instruction.definitions()) {
    if (result.reg() == reg::null) continue;
    if (result.reg() == reg::scc && writes_dead_scc(rest)) {
      read(reg::scc.index());
      continue;
    }
    for (unsigned index = result.reg().index(), end = index + result.range().dwords(); index < end; ++index)
      write(index);
  }
}

void DependenceWindow::add_memory_order(const Instruction& instruction) {
  const Format format = instruction.format();
  const bool touches_lds = format == Format::Ds || format == Format::LdsDir || format == Format::Vintrp;
  const bool fills_lds = instruction.is_memory() && instruction.memory().has(MemoryFlag::Lds);
  if (touches_lds || fills_lds || format == Format::Flat) read(reg::m0.index());
  if (format == Format::Scratch || format == Format::Flat)
    for (unsigned index = first_flat_scratch; index <= last_flat_scratch; ++index)
      read(index);
  if (format == Format::Vintrp) return;
  if (format == Format::Export) return write(Memory);

  write(touches_lds ? LdsQueue : format == Format::Smem ? ScalarQueue : VectorQueue);
  if (instruction.info().traits.has_any({Trait::Store, Trait::Atomic}) || fills_lds ||
      instruction.sync().semantics.has_any({Semantic::Volatile, Semantic::Acquire, Semantic::Release}))
    write(Memory);
  else if (format == Format::LdsDir || !reads_only_constants(instruction))
    read(Memory);
}

bool DependenceWindow::reads_only_constants(const Instruction& load) {
  // Few programs get as far as needing the answer, which takes a sweep.
  if (!reads_constant_memory(load, false)) return false;
  if (reads_constant_memory(load, true)) return true;
  if (!has_unclassed_store_) has_unclassed_store_ = has_unclassed_store(program_);
  return !*has_unclassed_store_;
}

inline DependenceWindow::Accesses& DependenceWindow::accesses_to(unsigned index) {
  Accesses& accesses = accesses_[index];
  if (accesses.window != window_) accesses = {0, window_, 0};
  return accesses;
}

/// Returns the writer, if it is in the window.
inline DependenceWindow::Mask DependenceWindow::read(unsigned index) {
  Accesses& accesses = accesses_to(index);
  const Mask writer = accesses.writer ? bit(accesses.writer - 1) : 0;
  accesses.readers |= bit(size_ - 1);
  nodes_[size_ - 1].predecessors |= writer;
  return writer;
}

inline void DependenceWindow::write(unsigned index) {
  Accesses& accesses = accesses_to(index);
  nodes_[size_ - 1].predecessors |= accesses.readers | (accesses.writer ? bit(accesses.writer - 1) : 0);
  accesses = {0, window_, size_};
}

}  // namespace aco
