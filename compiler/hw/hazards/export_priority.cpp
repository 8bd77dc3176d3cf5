// gfx11.5 can hang unless a wave that exports runs at priority 2 or more, and steps down after each run of exports
// until they have left.
#include "compiler/hw/hazards/families.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/counters.h"

namespace aco::hazards {
namespace {

using enum Opcode;
using Instructions = std::span<Instruction* const>;

constexpr uint16_t working_priority = 2;

// The steps that follow a run of exports. A wave that is about to end need not wait, nor step up again.
constexpr Opcode full_pause[] = {s_setprio, s_waitcnt_expcnt, s_nop, s_nop, s_setprio};
constexpr Opcode last_pause[] = {s_setprio, s_nop, s_nop};

class PrioritySetter {
public:
  PrioritySetter(Program& program, Arena& scratch) : program_(program), rewriter_(program, scratch) {}

  void run() {
    for (Block& block : program_.blocks) {
      const bool starts_wave = block.id.index() == 0 && !program_.info.follows_part();
      const auto is_concerned = [](const Instruction* at) { return at->is(exp) || at->is(s_setprio); };
      if (starts_wave) raise_at_start(block);
      if (!starts_wave && std::ranges::none_of(block.instructions, is_concerned)) continue;
      rewrite(block);
      rewriter_.commit(block);
    }
  }

private:
  void raise_at_start(const Block& block) {
    const auto first = std::ranges::find_if_not(block.instructions, &Instruction::is_pseudo);
    if (first != block.instructions.end() && (*first)->is(s_setprio)) return;
    rewriter_.set_line(block.instructions.empty() ? block.line : block.instructions.front()->line());
    rewriter_.emit_immediate(s_setprio, working_priority);
  }

  void rewrite(const Block& block) {
    for (Instructions rest = block.instructions; !rest.empty();) {
      Instruction& instruction = rewriter_.append(*rest.front());
      rest = rest.subspan(1);
      if (instruction.is(s_setprio))
        instruction.salu().immediate = std::max(instruction.salu().immediate, working_priority);
      if (!instruction.is(exp) || (!rest.empty() && rest.front()->is(exp))) continue;

      rewriter_.set_origin(instruction);
      const size_t present = length_of_pause(block, rest);
      if (present == 0) emit_pause(ends_wave(block, rest) ? std::span<const Opcode>(last_pause) : full_pause);
      for (Instruction* step : rest.first(present))
        rewriter_.append(*step);
      rest = rest.subspan(present);
    }
  }

  /// Whether `s_endpgm` is next, here or in a block that execution falls into.
  bool ends_wave(const Block& block, Instructions rest) const {
    for (size_t next = block.id.index() + 1; rest.empty() && next < program_.blocks.size(); ++next)
      rest = program_.blocks[BlockId(next)].instructions;
    return !rest.empty() && rest.front()->is(s_endpgm);
  }

  /// How many instructions at the start of `rest` form a complete pause.
  size_t length_of_pause(const Block& block, Instructions rest) const {
    if (starts_with(rest, full_pause)) return std::size(full_pause);
    const bool is_last = starts_with(rest, last_pause) && ends_wave(block, rest.subspan(std::size(last_pause)));
    return is_last ? std::size(last_pause) : 0;
  }

  bool starts_with(Instructions rest, std::span<const Opcode> pause) const {
    if (rest.size() < pause.size()) return false;
    for (size_t i = 0; i < pause.size(); ++i) {
      const Instruction& step = *rest[i];
      if (pause[i] == s_waitcnt_expcnt) {
        const std::optional<WaitCounts> counts = known_wait(step, program_.target.level());
        if (!counts || (*counts)[Counter::Exp] != 0) return false;
      } else if (!step.is(pause[i])) {
        return false;
      } else if (step.is(s_setprio) &&
                 (i == 0 ? step.salu().immediate != 0 : step.salu().immediate < working_priority)) {
        return false;
      }
    }
    return true;
  }

  void emit_pause(std::span<const Opcode> pause) {
    for (size_t i = 0; i < pause.size(); ++i) {
      if (pause[i] == s_waitcnt_expcnt)
        rewriter_.emit_immediate(pause[i], 0, {}, {Operand(reg::null, rc::s1)});
      else
        rewriter_.emit_immediate(pause[i], pause[i] == s_setprio && i != 0 ? working_priority : 0);
    }
  }

  Program& program_;
  BlockRewriter rewriter_;
};

}  // namespace

void set_export_priorities(Program& program, Arena& scratch) { PrioritySetter(program, scratch).run(); }

}  // namespace aco::hazards
