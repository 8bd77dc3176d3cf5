#pragma once

#include "compiler/hw/hazards/cure.h"
#include "compiler/hw/hazards/register_ages.h"
#include "compiler/hw/hazards/registers.h"
#include "compiler/ir/counters.h"

namespace aco::hazards {

/// From gfx11, an LDSDIR instruction writes its VGPR without regard for earlier instructions that still use it.
class LdsDirectOverwrite {
public:
  /// Asks only for what the instruction's own fields lack.
  void check(const Instruction& load, const Target& target, Cure& cure) const {
    const RegRange result = load.definition().range();
    const unsigned valus_between = valu_uses_.youngest(result);
    // TRANS instructions overtake the others, so a count that spans one proves nothing.
    const unsigned allowed = valus_between < horizon && since_trans_ <= valus_between ? 0 : valus_between;
    if (allowed < load.attribute().wait_vdst)
      cure.await(depctr::va_vdst, "a VALU may still use its destination", allowed);
    if (memory_uses_.any() && memory_uses_.intersects(result) && !awaits_sources(load, target))
      cure.await(depctr::vm_vsrc, "a memory access may still read its destination");
  }

  void check_exit(Cure& cure) const {
    if (valu_uses_.any()) cure.await(depctr::va_vdst);
    if (memory_uses_.any()) cure.await(depctr::vm_vsrc);
  }

  void execute_valu(const Instruction& instruction) {
    memory_uses_.clear();
    valu_uses_.tick();
    since_trans_ = instruction.has(Trait::Trans) ? 0 : std::min(since_trans_ + 1, horizon);
    for_each_vgpr(instruction, [&](RegRange range) { valu_uses_.mark(range); });
  }

  void execute_other(const Instruction& instruction, const Target& target) {
    const Format format = instruction.format();
    if (format == Format::Ds || instruction.is_vmem()) {
      add_memory_uses(instruction, memory_counter(instruction, target));
      if (format == Format::Flat) add_memory_uses(instruction, Counter::Lgkm);
    } else if (format == Format::Export || (format == Format::LdsDir && awaits_sources(instruction, target))) {
      memory_uses_.clear();
    } else if (memory_uses_.any()) {
      if (const std::optional<WaitCounts> counts = known_wait(instruction, target.level())) memory_uses_.drain(*counts);
    }
  }

  void finish_valus() {
    valu_uses_.clear();
    since_trans_ = horizon;
  }
  void finish_memory_reads() { memory_uses_.clear(); }

  bool join(const LdsDirectOverwrite& other) {
    bool changed = other.since_trans_ < since_trans_;
    since_trans_ = std::min(since_trans_, other.since_trans_);
    changed |= valu_uses_.join(other.valu_uses_);
    return memory_uses_.join(other.memory_uses_) || changed;
  }

private:
  /// No more VALU instructions are ever in flight.
  static constexpr unsigned horizon = depctr::va_vdst.limit();

  static bool awaits_sources(const Instruction& load, const Target& target) {
    return load.attribute().wait_vsrc == 0 && target.has(Feature::LdsDirectWaitsForSources);
  }

  template <typename Visitor>
  static void for_each_vgpr(const Instruction& instruction, Visitor visit) {
    for (const Operand& source : instruction.operands())
      if (source.is_vgpr()) visit(source.range());
    for (const Definition& result : instruction.definitions())
      if (result.reg().is_vgpr()) visit(result.range());
  }

  void add_memory_uses(const Instruction& instruction, Counter counter) {
    for_each_vgpr(instruction, [&](RegRange range) { memory_uses_.add(counter, range); });
  }

  RegisterAges<256, horizon> valu_uses_;
  unsigned since_trans_ = horizon;
  UnreadSources<VectorSet> memory_uses_;
};

}  // namespace aco::hazards
