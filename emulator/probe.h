// Accompanies the runs of the first program of a comparison.
#pragma once

#include <unordered_set>

#include "emulator/goals.h"
#include "emulator/promises.h"
#include "emulator/run.h"

namespace aco::emulator {

/// Shows each instruction to the goals, holds the program to its promises, and notes what ran.
class Probe : public Tracer {
public:
  struct Duties {
    bool checks_integers;
    bool checks_floats;
    bool notes_coverage;
  };

  Probe(Goals& goals, Duties duties) : goals_(goals), duties_(duties) {}

  void before(const Instruction& instruction, const Wave& wave) override {
    goals_.watch(instruction, wave);
    broken_ = duties_.checks_integers ? breaks_integer_promise(instruction, wave) : 0;
    has_broken_bound_ |= broken_ != 0;
    if (duties_.checks_floats) broken_ |= has_careless_source(instruction, wave);
  }
  void amend(const Instruction& instruction, Wave& wave) override {
    if (duties_.checks_floats) broken_ |= has_careless_result(instruction, wave);
    if (broken_) make_results_undefined(instruction, wave, broken_);
  }
  void after(const Instruction& instruction, const Wave& /*wave*/, LaneMask exec) override {
    if (duties_.notes_coverage && (exec || instruction.is_salu() || !instruction.depends_on_exec()))
      executed_.insert(&instruction);
  }

  bool has_broken_bound() const { return has_broken_bound_; }
  const std::unordered_set<const Instruction*>& executed() const { return executed_; }

private:
  Goals& goals_;
  Duties duties_;
  /// Of the current instruction.
  LaneMask broken_ = 0;
  bool has_broken_bound_ = false;
  std::unordered_set<const Instruction*> executed_;
};

}  // namespace aco::emulator
