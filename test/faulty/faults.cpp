#include "test/faulty/faults.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "compiler/ir/opcode_set.h"
#include "compiler/nir/module.h"

namespace aco {
namespace {

using enum Opcode;

template <typename Visit>
void for_each_instruction(Program& program, Visit visit) {
  for (Block& block : program.blocks)
    for (Instruction* instruction : block.instructions)
      visit(*instruction);
}

/// Takes a subtraction in NIR for one more operation that commutes.
void commute_nir(Program& program, PassContext& context) {
  for (const nir::Shader& shader : nir::shaders_of(program)) {
    for (const nir::Instruction* instruction : shader.body) {
      const bool commutes = instruction->has(nir::Property::Commutes) || instruction->is(nir::Op::isub);
      if (commutes && context.allow_rewrite("swap-sources", instruction->location()))
        std::swap(instruction->sources[0], instruction->sources[1]);
    }
  }
}

/// Takes every literal for one that fits 16 bits.
void shorten_literals(Program& program, PassContext& context) {
  for_each_instruction(program, [&](Instruction& instruction) {
    if (!instruction.is_valu() && !instruction.is(p_parallelcopy)) return;
    for (Operand& operand : instruction.operands()) {
      if (operand.is_literal() && operand.bytes() == 4 && operand.bits() > UINT16_MAX &&
          context.allow_rewrite("shorten", instruction.location()))
        operand = Operand::constant(operand.bits() & UINT16_MAX);
    }
  });
}

bool has_two_plain_vgprs(const Instruction& instruction) {
  if (!instruction.is_valu() || instruction.operands().size() < 2) return false;
  const ValuFields& fields = instruction.valu();
  return fields.variant == Variant::Plain && !fields.neg && !fields.abs && !fields.opsel &&
         instruction.operand(0).is_vgpr() && instruction.operand(1).is_vgpr() &&
         instruction.operand(0).temp() != instruction.operand(1).temp();
}

/// Makes up to two harmless rewrites of each VALU instruction, and also commutes the last subtraction.
void commute(Program& program, PassContext& context) {
  constexpr OpcodeSet commutative = {v_add_f32, v_mul_f32, v_add_u32, v_and_b32, v_or_b32, v_xor_b32, v_mul_lo_u32};
  constexpr OpcodeSet subtractions = {v_sub_f32, v_sub_u32, v_sub_co_u32};
  const Instruction* mistaken = nullptr;
  for_each_instruction(program, [&](const Instruction& instruction) {
    if (subtractions.contains(instruction.opcode()) && has_two_plain_vgprs(instruction)) mistaken = &instruction;
  });
  for_each_instruction(program, [&](Instruction& instruction) {
    if (!instruction.is_valu() || instruction.definitions().empty()) return;
    if (!instruction.definition().has(DefinitionFlag::NoCse) && context.allow_rewrite("pin", instruction.location()))
      instruction.definition().set(DefinitionFlag::NoCse);
    if ((commutative.contains(instruction.opcode()) || &instruction == mistaken) && has_two_plain_vgprs(instruction) &&
        context.allow_rewrite("swap-operands", instruction.location()))
      std::swap(instruction.operand(0), instruction.operand(1));
  });
}

/// Forwards copies of scalars also to the instructions that take only VGPRs.
void forward_copies(Program& program, PassContext& context) {
  std::vector<Operand> sources(program.temp_count());
  for_each_instruction(program, [&](Instruction& instruction) {
    if (instruction.is(p_parallelcopy) && instruction.definition().is_temp() && !instruction.operand(0).is_vgpr())
      sources[instruction.definition().temp().index()] = instruction.operand(0);
    if (!instruction.is_memory()) return;
    for (Operand& operand : instruction.operands()) {
      if (operand.is_temp() && operand.is_vgpr() && !sources[operand.temp().index()].is_undefined() &&
          context.allow_rewrite("forward", instruction.location()))
        operand = sources[operand.temp().index()];
    }
  });
}

/// Moves a load above the instruction before it, and looks only at its first operand for a dependence.
void hoist_loads(Program& program, PassContext& context) {
  for (Block& block : program.blocks) {
    for (size_t i = 1; i < block.instructions.size(); ++i) {
      const Instruction& load = *block.instructions[i];
      const Instruction& above = *block.instructions[i - 1];
      if (load.is_vmem() && !load.definitions().empty() && above.is_valu() && !above.definitions().empty() &&
          above.definition().temp() != load.operand(0).temp() && context.allow_rewrite("move-up", load.location()))
        std::swap(block.instructions[i - 1], block.instructions[i]);
    }
  }
}

/// Forgets the complement where lanes are taken out of exec, as for an `else`.
void simplify_masks(Program& program, PassContext& context) {
  for_each_instruction(program, [&](Instruction& instruction) {
    if ((instruction.is(s_andn2_b32) || instruction.is(s_andn2_b64)) && instruction.writes_exec() &&
        context.allow_rewrite("and", instruction.location()))
      instruction.set_opcode(instruction.is(s_andn2_b32) ? s_and_b32 : s_and_b64);
  });
}

/// Dies as if it had followed the null pointer to the definition of a constant.
void inspect_selections(Program& program, PassContext& context) {
  for_each_instruction(program, [&](const Instruction& instruction) {
    if (instruction.is(v_cndmask_b32) && instruction.operand(0).is_constant() &&
        context.allow_rewrite("select", instruction.location()))
      std::raise(SIGSEGV);
  });
}

/// Puts a product in the register of its operand, whether or not that is still needed.
void reuse_registers(Program& program, PassContext& context) {
  std::vector<PhysReg> moved(program.temp_count());
  for_each_instruction(program, [&](Instruction& instruction) {
    if (instruction.is(v_mul_f32) && instruction.operand(1).is_vgpr() && instruction.definition().is_temp() &&
        instruction.operand(1).reg() != instruction.definition().reg() &&
        context.allow_rewrite("in-place", instruction.location())) {
      instruction.definition().set_reg(instruction.operand(1).reg());
      moved[instruction.definition().temp().index()] = instruction.operand(1).reg();
    }
  });
  for_each_instruction(program, [&](Instruction& instruction) {
    for (Operand& operand : instruction.operands())
      if (operand.is_temp() && moved[operand.temp().index()]) operand.set_reg(moved[operand.temp().index()]);
  });
}

bool is_constant(Operand operand) { return operand.is_constant(); }

/// Ends as a failed assertion does, in any build, on a vector with a constant in it.
void check_vectors(Program& program, PassContext& /*context*/) {
  for_each_instruction(program, [](const Instruction& instruction) {
    if (instruction.is(p_create_vector) && std::ranges::any_of(instruction.operands(), is_constant)) std::abort();
  });
}

/// Takes a move between VGPRs for one that does nothing.
void drop_moves(Program& program, PassContext& context) {
  for (Block& block : program.blocks) {
    erase_if(block.instructions, [&](const Instruction* instruction) {
      return instruction->is(v_mov_b32) && instruction->operand(0).is_vgpr() &&
             context.allow_rewrite("same-register", instruction->location());
    });
  }
}

/// Takes a wait before a VALU instruction for one that the hardware makes itself.
void drop_waits(Program& program, PassContext& context) {
  constexpr OpcodeSet waits = {s_waitcnt, s_wait_loadcnt, s_wait_kmcnt, s_wait_dscnt};
  for (Block& block : program.blocks) {
    InstructionList& list = block.instructions;
    for (size_t i = 0; i + 1 < list.size(); ++i) {
      if (waits.contains(list[i]->opcode()) && list[i + 1]->is_valu() &&
          context.allow_rewrite("needless-wait", list[i]->location()))
        list[i] = nullptr;
    }
    erase(list, nullptr);
  }
}

}  // namespace

std::vector<Pass> faulty_passes() {
  return {
      make_added_pass("commute-nir", commute_nir, *find_pass(Point::before_isel().last_pass()), "Commute subtractions"),
      make_added_pass("short-literal", shorten_literals, *find_pass("isel"), "Cut literals to 16 bits"),
      make_added_pass("commute", commute, *find_pass("isel"), "Make many good rewrites and one bad one"),
      make_added_pass("forward-copy", forward_copies, *find_pass("lower-phis"), "Give scalars to vector operands"),
      make_added_pass("hoist-load", hoist_loads, *find_pass("reduce-temp"), "Move loads above their addresses"),
      make_added_pass("else-mask", simplify_masks, *find_pass("exec-mask"), "Run the wrong lanes"),
      make_added_pass("crash", inspect_selections, *find_pass("spill"), "Die of a bad pointer"),
      make_added_pass("reuse-register", reuse_registers, *find_pass("ra"), "Overwrite live values"),
      make_added_pass("assertion", check_vectors, *find_pass("ssa-elim"), "Fail an assertion"),
      make_added_pass("drop-move", drop_moves, *find_pass("lower-hw"), "Remove moves that are needed"),
      make_added_pass("drop-wait", drop_waits, *find_pass("waitcnt"), "Remove waits that are needed"),
  };
}

}  // namespace aco
