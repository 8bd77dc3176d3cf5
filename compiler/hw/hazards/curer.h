// Applies a family's rules along every path.
#pragma once

#include "compiler/analysis/path_walk.h"
#include "compiler/analysis/walk_remarks.h"
#include "compiler/hw/hazards/cure_writer.h"
#include "compiler/ir/messages.h"

namespace aco::hazards {

/// What a family's rules are made from.
struct Setting {
  const Target& target;
  const CodeMap& map;
  Arena& scratch;
  /// Other code ran before in the same wave.
  bool follows_part;
};

/// The visitor of a `PathWalk` whose state is a family's rules: the causes that are still open, with
///
///     Rules(const Setting&)
///     void check(instruction, Cure&)         what must come before the instruction
///     void check_exit(Cure&, unsigned given) what must come before unknown code, which is `given` wait states away
///     void execute(instruction)
///     void await(uint16_t depctr)            the effect of a wait that takes no instruction of its own
///     bool join(const Rules&)
///
/// Cures are executed like any other instruction, so a second run sees what the first saw, and adds nothing.
template <typename Rules>
class Curer {
public:
  Curer(Program& program, const CodeMap& map, const PassContext& context)
      : program_(program),
        map_(map),
        scratch_(context.scratch),
        rules_(setting(program.info.follows_part())),
        writer_(program, context.scratch),
        remarks_(program, context) {}

  Rules& state() { return rules_; }
  void apply() {
    writer_.apply();
    remarks_.deliver();
  }

  void enter(const Block& block) {
    if (block.id.index() != 0) rules_ = Rules(setting(block.is(BlockKind::Resume)));
  }
  void begin(const Block& block) {
    writer_.begin(block);
    remarks_.begin(block.id);
  }

  void visit(const Instruction& instruction, uint32_t position) {
    // The same call twice: in the first, the compiler knows that it is a VALU instruction.
    if (instruction.is_valu())
      step(instruction, position);
    else if (leaves_part(instruction) || instruction.is(Opcode::s_sendmsg)) [[unlikely]]
      visit_carefully(instruction, position);
    else if (!instruction.is_pseudo())
      step(instruction, position);
  }

  void end(const Block& block) {
    if (falls_out_of_part(program_, block)) protect_next_part(block);
  }

private:
  Setting setting(bool follows_part) const { return {program_.target, map_, scratch_, follows_part}; }

  void step(const Instruction& instruction, uint32_t position) {
    Cure cure;
    rules_.check(instruction, cure);
    if (cure.is_needed()) [[unlikely]]
      return visit_carefully(instruction, position);
    rules_.execute(instruction);
  }

  [[gnu::noinline]] void protect_next_part(const Block& block) {
    writer_.move_to(static_cast<uint32_t>(block.instructions.size()));
    for (bool is_open = true; is_open;) {
      Cure cure;
      rules_.check_exit(cure, 0);
      if (remarks_.are_wanted()) explain(cure, "the end");
      is_open = take_step(cure);
    }
  }

  [[gnu::noinline]] void visit_carefully(const Instruction& instruction, uint32_t position) {
    writer_.move_to(position);
    const Instruction& cured = protect(instruction);
    if (frees_vgprs(cured, program_.target)) writer_.put_nop_directly_before();
    execute(cured);
    if (cured.is(Opcode::s_swappc_b64)) rules_ = Rules(setting(true));
  }

  /// Cures until the instruction is safe, and returns it or its replacement.
  const Instruction& protect(const Instruction& original) {
    for (const Instruction* instruction = &original;;) {
      Cure cure;
      check(*instruction, cure);
      if (leaves_part(*instruction)) rules_.check_exit(cure, 1);
      if (remarks_.are_wanted()) explain(cure, instruction->name());
      if (const Instruction* waiting = writer_.wait_in_place(*instruction, cure))
        instruction = waiting;
      else if (!take_step(cure))
        return *instruction;
    }
  }

  [[gnu::cold]] void explain(const Cure& cure, std::string_view victim) {
    if (!cure.is_needed()) return;
    std::string step = fmt::format("{} wait state{}", cure.wait_states, cure.wait_states == 1 ? "" : "s");
    if (cure.depctr != depctr::no_wait) step = "a wait on a dependency counter";
    if (cure.filler != Filler::None) step = writer_.make_filler(cure).name();
    remarks_.add(writer_.line(), fmt::format("puts {} before {}: {}", step, victim,
                                             cure.reason ? cure.reason : "the next part knows of no open hazard"));
  }

  /// Fillers go first, since they are wait states and may end other hazards too.
  bool take_step(const Cure& cure) {
    if (cure.filler != Filler::None) {
      Instruction& filler = writer_.make_filler(cure);
      protect(filler);
      execute(writer_.insert(filler));
    } else if (cure.depctr != depctr::no_wait) {
      if (writer_.strengthen_depctr(cure.depctr))
        rules_.await(cure.depctr);
      else
        execute(writer_.insert(writer_.make(Opcode::s_waitcnt_depctr, cure.depctr)));
    } else if (cure.wait_states != 0) {
      Instruction& nop = writer_.make(Opcode::s_nop, cure.wait_states - 1);
      if (!writer_.lengthen_nop(cure.wait_states)) writer_.insert(nop);
      execute(nop);
    }
    return cure.is_needed();
  }

  // The slow path's copies, which leave the compiler free to inline the rules into the fast one.
  [[gnu::noinline]] void check(const Instruction& instruction, Cure& cure) const { rules_.check(instruction, cure); }
  [[gnu::noinline]] void execute(const Instruction& instruction) { rules_.execute(instruction); }

  Program& program_;
  const CodeMap& map_;
  Arena& scratch_;
  Rules rules_;
  CureWriter writer_;
  WalkRemarks remarks_;
};

template <typename Rules>
void cure_with(Program& program, const PassContext& context) {
  const CodeMap map(program, context.scratch);
  Curer<Rules> curer(program, map, context);
  PathWalk(program, map, context.scratch, curer).run();
  curer.apply();
}

}  // namespace aco::hazards
