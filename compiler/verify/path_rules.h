// Rules of the form "between this instruction and that one, something must happen", and their proof over all paths.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/verify/site.h"

namespace aco::verify {

/// On some path to here, a rule's first instruction ran and has not been made harmless since.
struct Debt {
  static constexpr uint16_t no_register = PhysReg::count;

  /// The index of the register that it is about.
  uint16_t reg = no_register;
  /// These two mean what the rule says. Debts that differ in them are kept apart.
  uint16_t detail = 0;
  uint8_t phase = 0;
  /// Mesa 25.0 may take it for settled.
  bool is_disputed = false;
  /// How far the path has come towards settling it. Less must never be safer: where paths meet, the least is kept.
  uint8_t age = 0;
  uint8_t rule = 0;
  /// Null if it comes from an earlier part of the shader.
  const Instruction* source = nullptr;

  bool is_in(const Registers& set) const { return reg != no_register && set.test(reg); }
};

/// Takes the debts that an instruction opens under one rule.
class Ledger {
public:
  Ledger(std::vector<Debt>& debts, uint8_t rule, const Instruction* source)
      : debts_(debts), rule_(rule), source_(source) {}

  void open(Debt debt = {}) {
    debt.rule = rule_;
    debt.source = source_;
    debts_.push_back(debt);
  }
  void open(const Registers& subjects, Debt debt = {}) {
    subjects.for_each([&](unsigned index) {
      debt.reg = static_cast<uint16_t>(index);
      open(debt);
    });
  }

private:
  std::vector<Debt>& debts_;
  uint8_t rule_;
  const Instruction* source_;
};

struct PathRule {
  /// The rule and its cure, as the end of a message.
  std::string_view text;
  LevelRange levels = {};
  /// A further condition, asked once.
  bool (*applies)(const Program&) = nullptr;
  bool mesa_obeys = true;
  /// Where LLVM does, if not everywhere.
  bool (*llvm_obeys)(const Program&) = nullptr;

  /// Opens debts, if the instruction can be the rule's first.
  void (*first)(const Site&, Ledger&) = nullptr;
  /// Whether the instruction may not run while the debt is open.
  bool (*second)(const Site&, const Debt&) = nullptr;
  /// Takes a debt past an instruction, and returns whether it stays open. It may open others.
  bool (*between)(const Site&, Debt&, Ledger&) = nullptr;

  /// Opens what separately compiled code may have left.
  void (*inherit)(Ledger&) = nullptr;
  /// Whether a debt may be left to separately compiled code. By default none may.
  bool (*may_outlast_part)(const Debt&) = nullptr;
};

// ---- The rules, by the file that has them ----

std::span<const PathRule> register_wait_rules();
std::span<const PathRule> memory_wait_rules();
std::span<const PathRule> gcn_hazard_rules();
std::span<const PathRule> gfx10_hazard_rules();
std::span<const PathRule> gfx11_hazard_rules();

// ---- Pieces of many rules ----

inline bool always(const Debt& /*debt*/) { return true; }

template <Feature Needed>
bool with(const Program& program) {
  return program.target.has(Needed);
}

template <Level First>
bool since(const Program& program) {
  return program.target.level() >= First;
}

inline bool nowhere(const Program& /*program*/) { return false; }

/// Counts `steps` towards `distance`, and returns whether more are needed.
inline bool falls_short(Debt& debt, unsigned steps, unsigned distance) {
  debt.age += steps;
  return debt.age < distance;
}

template <unsigned States>
bool for_states(const Site& site, Debt& debt, Ledger& /*ledger*/) {
  return falls_short(debt, site.wait_states, States);
}

}  // namespace aco::verify
