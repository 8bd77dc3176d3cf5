// A forward data-flow analysis whose state is the set of open debts. A rule sees one debt at a time, so joining by
// union loses nothing: a debt reaches an instruction exactly if it does along some path. Edges come from the branches
// and the order of the blocks, since the lists in Mesa's final IR are stale.
//
// The registers and the rules bound the number of debts, and a block is revisited only when its entry gains one or
// one gets younger. So the work is linear in the program. A last sweep over the settled entries reports.

#include "compiler/verify/path_rules.h"

#include <algorithm>
#include <queue>
#include <unordered_set>
#include <utility>

#include "compiler/ir/names.h"
#include "compiler/verify/verify.h"

namespace aco::verify {
namespace {

using Debts = std::vector<Debt>;

uint64_t key_of(const Debt& debt) {
  return uint64_t{debt.rule} << 48 | uint64_t{debt.reg} << 32 | uint64_t{debt.detail} << 16 |
         uint64_t{debt.phase} << 8 | uint64_t{debt.is_disputed};
}

bool precedes(const Debt& a, const Debt& b) { return key_of(a) < key_of(b); }

/// Adds a debt to a sorted set, where the younger of two alike stays. Returns whether the set changed.
bool add_debt(Debts& debts, const Debt& debt) {
  const auto place = std::ranges::lower_bound(debts, debt, precedes);
  if (place == debts.end() || precedes(debt, *place)) {
    debts.insert(place, debt);
    return true;
  }
  if (place->age <= debt.age) return false;
  *place = debt;
  return true;
}

bool leaves_part(const Instruction& instruction) {
  return instruction.is(Opcode::s_setpc_b64) || instruction.is(Opcode::s_swappc_b64) ||
         instruction.is(Opcode::s_rfe_b64) || instruction.is(Opcode::p_end_with_regs);
}

/// Words the findings: one for each first instruction, however many others run into it.
class Findings {
public:
  Findings(const Program& program, std::string_view fault, Author author, Diagnostics& diagnostics)
      : program_(program), fault_(fault), author_(author), diagnostics_(diagnostics) {}

  Author author() const { return author_; }

  bool is_error(const PathRule& rule, const Debt& debt) const {
    if (author_ == Author::ThisCompiler) return true;
    return rule.mesa_obeys && !debt.is_disputed && (!rule.llvm_obeys || rule.llvm_obeys(program_));
  }
  bool is_new(const PathRule& rule, const Debt& debt) const {
    return !errors_.contains(debt.source) && (is_error(rule, debt) || !warnings_.contains(debt.source));
  }

  void report(const PathRule& rule, const Debt& debt, Location location, std::string_view second) {
    const Severity severity = is_error(rule, debt) ? Severity::Error : Severity::Warning;
    auto& sources = severity == Severity::Error ? errors_ : warnings_;
    sources.insert(debt.source);
    if (sources.size() == limit + 1)
      diagnostics_.add({severity, location, "too many messages; the rest are not shown", {}});
    if (sources.size() > limit) return;

    const std::string_view first = debt.source ? debt.source->name() : "an earlier part";
    const std::string subject = debt.reg == Debt::no_register ? "" : " on " + spell(RegRange{PhysReg(debt.reg), 4});
    diagnostics_.add({severity, location,
                      fmt::format("{}{} between {} and {}: {}", fault_, subject, first, second, rule.text),
                      std::string(second)});
    if (debt.source) diagnostics_.note(debt.source->location(), "{} is here", first).at(std::string(first));
  }

private:
  static constexpr size_t limit = 100;

  const Program& program_;
  std::string_view fault_;
  Author author_;
  Diagnostics& diagnostics_;
  std::unordered_set<const Instruction*> errors_;
  std::unordered_set<const Instruction*> warnings_;
};

class PathChecker {
public:
  PathChecker(const Program& program, std::initializer_list<std::span<const PathRule>> tables, Findings findings)
      : program_(program), findings_(std::move(findings)), entries_(program.blocks.size()) {
    for (const std::span<const PathRule> table : tables)
      for (const PathRule& rule : table)
        if (rule.levels.contains(program.target.level()) && (!rule.applies || rule.applies(program)))
          rules_.push_back(&rule);
  }

  void run() {
    for (const Block& block : program_.blocks) {
      const bool is_resumed = block.is(BlockKind::Resume);
      if (block.id.index() != 0 && !is_resumed) continue;
      debts_.clear();
      if (is_resumed || program_.info.follows_part()) inherit();
      flow_to(block.id);
    }
    while (!queue_.empty()) {
      const BlockId block(queue_.top());
      queue_.pop();
      entries_[block.index()].is_queued = false;
      walk(program_.blocks[block]);
    }
    is_reporting_ = true;
    for (const Block& block : program_.blocks)
      if (entries_[block.id.index()].is_reached) walk(block);
  }

private:
  struct BlockEntry {
    Debts debts;
    bool is_reached = false;
    bool is_queued = false;
  };

  void walk(const Block& block) {
    debts_ = entries_[block.id.index()].debts;
    for (const Instruction* instruction : block.instructions) {
      const Site site(program_, *instruction, findings_.author());
      if (is_reporting_)
        report_worst(instruction->location(), instruction->name(),
                     [&](const PathRule& rule, const Debt& debt) { return rule.second(site, debt); });
      step(site);
      if (instruction->is_branch())
        for (const BlockId target : instruction->branch().targets)
          if (target) flow_to(target);
      if (leaves_part(*instruction)) end_part(instruction->location(), instruction);
      if (instruction->has(Trait::Terminator) || instruction->is(Opcode::p_end_with_regs)) return;
      if (instruction->is(Opcode::s_swappc_b64)) inherit();
    }
    const BlockId next(block.id.index() + 1);
    if (next != program_.blocks.next_id())
      flow_to(next);
    else if (block.is(BlockKind::EndWithRegs))
      end_part(block.instructions.empty() ? Location{block.line} : block.instructions.back()->location(), nullptr);
  }

  void step(const Site& site) {
    opened_.clear();
    size_t kept = 0;
    for (Debt debt : debts_) {
      const uint64_t key = key_of(debt);
      Ledger ledger(opened_, debt.rule, &site.instruction);
      if (!rules_[debt.rule]->between(site, debt, ledger)) continue;
      if (key_of(debt) == key)
        debts_[kept++] = debt;
      else
        opened_.push_back(debt);  // Its place in the order has changed.
    }
    debts_.resize(kept);
    for (size_t rule = 0; rule < rules_.size(); ++rule) {
      Ledger ledger(opened_, rule, &site.instruction);
      rules_[rule]->first(site, ledger);
    }
    for (const Debt& debt : opened_)
      add_debt(debts_, debt);
  }

  void inherit() {
    opened_.clear();
    for (size_t rule = 0; rule < rules_.size(); ++rule) {
      Ledger ledger(opened_, rule, nullptr);
      if (rules_[rule]->inherit) rules_[rule]->inherit(ledger);
    }
    for (const Debt& debt : opened_)
      add_debt(debts_, debt);
  }

  /// Any instruction may come next, so every debt is due but those that the jump itself opens.
  void end_part(Location location, const Instruction* jump) {
    if (is_reporting_)
      report_worst(location, "the next part", [&](const PathRule& rule, const Debt& debt) {
        return debt.source && debt.source != jump && !(rule.may_outlast_part && rule.may_outlast_part(debt));
      });
    debts_.clear();
  }

  void flow_to(BlockId block) {
    if (is_reporting_) return;
    BlockEntry& entry = entries_[block.index()];
    bool has_changed = !entry.is_reached;
    if (!entry.is_reached) entry.debts = debts_;
    for (const Debt& debt : debts_)
      has_changed |= add_debt(entry.debts, debt);
    entry.is_reached = true;
    if (has_changed && !std::exchange(entry.is_queued, true)) queue_.push(block.index());
  }

  /// One message for a place: an error if there is one, else a warning.
  template <typename IsDue>
  void report_worst(Location location, std::string_view second, IsDue is_due) {
    const Debt* worst = nullptr;
    for (const Debt& debt : debts_) {
      const PathRule& rule = *rules_[debt.rule];
      if (!is_due(rule, debt) || !findings_.is_new(rule, debt)) continue;
      if (!worst || findings_.is_error(rule, debt)) worst = &debt;
      if (findings_.is_error(rule, debt)) break;
    }
    if (worst) findings_.report(*rules_[worst->rule], *worst, location, second);
  }

  const Program& program_;
  Findings findings_;
  std::vector<const PathRule*> rules_;
  std::vector<BlockEntry> entries_;
  /// Earliest block first, so that a loop settles before the code after it is walked.
  std::priority_queue<uint32_t, std::vector<uint32_t>, std::greater<>> queue_;
  bool is_reporting_ = false;
  Debts debts_;
  Debts opened_;
};

}  // namespace

}  // namespace aco::verify

namespace aco {

void verify_waits(const Program& program, Author author, Diagnostics& diagnostics) {
  using namespace verify;
  PathChecker(program, {register_wait_rules(), memory_wait_rules()}, {program, "missing wait", author, diagnostics})
      .run();
}

void verify_hazards(const Program& program, Author author, Diagnostics& diagnostics) {
  using namespace verify;
  PathChecker(program, {gcn_hazard_rules(), gfx10_hazard_rules(), gfx11_hazard_rules()},
              {program, "hazard", author, diagnostics})
      .run();
}

}  // namespace aco
