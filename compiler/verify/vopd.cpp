// The rules for pairing two instructions in one VOPD instruction.

#include <algorithm>
#include <array>

#include "compiler/codec/size.h"
#include "compiler/ir/constraints.h"
#include "compiler/verify/layers.h"

namespace aco::verify {
namespace {

/// The first half has a narrower opcode field than the second.
constexpr unsigned x_opcode_count = 16;

struct Half {
  Opcode opcode;
  Definition result;
  std::span<const Operand> operands;

  /// What each of the three read ports fetches. fmamk's second operand is its addend, which uses the third.
  Operand port(size_t index) const {
    if (opcode == Opcode::v_dual_fmamk_f32 && index > 0) index = 3 - index;
    return index < operands.size() ? operands[index] : Operand();
  }
};

class PairRules {
public:
  PairRules(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter),
        instruction_(instruction),
        x_{instruction.opcode(), instruction.definition(0),
           instruction.operands().first(vopd_x_operand_count(instruction))},
        y_{instruction.valu().opcode_y, instruction.definition(1), instruction.operands().subspan(x_.operands.size())} {
  }

  bool check() const {
    const ValuFields& valu = instruction_.valu();
    if (reporter_.target().is_wave64()) return reporter_.fail(instruction_, "{} needs wave32", instruction_.name());
    if (valu.neg || valu.abs || valu.opsel || valu.opsel_hi || valu.clamp || valu.force_vop3 ||
        valu.omod != OutputModifier::None || valu.variant != Variant::Plain)
      return reporter_.fail(instruction_, "VOPD takes no modifiers");
    if (instruction_.info().numbers[static_cast<unsigned>(reporter_.target().level())] >= x_opcode_count)
      return reporter_.fail(instruction_, "{} can only be the second half of a pair", instruction_.name());
    return check_half(x_) && check_half(y_) && check_banks() && check_order();
  }

private:
  bool check_half(const Half& half) const {
    if (half.operands.size() > 1 && !half.operands[1].is_vgpr())
      return reporter_.fail(instruction_, half.operands[1], "the second operand of {} must be a VGPR, not {}",
                            name_of(half.opcode), reporter_.name(half.operands[1]));
    if (half.opcode == Opcode::v_dual_cndmask_b32) {
      const Operand mask = half.operands[2];
      if (mask.is_constant() || (mask.has_reg() && mask.reg() != reg::vcc))
        return reporter_.fail(instruction_, mask, "the mask of v_dual_cndmask_b32 must be in vcc_lo, not {}",
                              reporter_.name(mask));
    }
    if (constant_bus_reads(half.opcode, half.operands) > 1) {
      constexpr const char* text = "each half of a pair can read one SGPR or literal, but {} reads two";
      // LLVM limits only the pair's total.
      if (constant_bus_reads(instruction_.opcode(), instruction_.operands()) > 2)
        return reporter_.fail(instruction_, half.operands[0], text, name_of(half.opcode));
      if (!reporter_.fail_if_ours(instruction_, half.operands[0], text, name_of(half.opcode))) return false;
    }
    const auto is_whole = [&](Operand value) {
      return !value.has_reg() || value.reg().byte() == 0 ||
             reporter_.fail(instruction_, value, "VOPD cannot reach {}", spell(value.range()));
    };
    return std::ranges::all_of(half.operands, is_whole) && is_whole(Operand(half.result));
  }

  bool check_banks() const {
    if (!check_apart(Operand(x_.result), Operand(y_.result), 2, "results")) return false;
    // gfx12 reads a register that both halves want only once, and a second move through the third port.
    const bool shares_reads = reporter_.target().level() >= Level::Gfx12;
    if (shares_reads && x_.opcode == Opcode::v_dual_mov_b32 && y_.opcode == Opcode::v_dual_mov_b32) return true;
    constexpr std::array<std::string_view, 3> roles = {"first sources", "second sources", "third sources"};
    for (size_t port = 0; port < roles.size(); ++port) {
      if (shares_reads && x_.port(port).reg() == y_.port(port).reg()) continue;
      if (!check_apart(x_.port(port), y_.port(port), port == 2 ? 2 : 4, roles[port])) return false;
    }
    return true;
  }

  bool check_apart(Operand first, Operand second, unsigned banks, std::string_view role) const {
    const auto is_placed = [](Operand value) { return value.is_vgpr() && value.has_reg(); };
    if (!is_placed(first) || !is_placed(second) || first.reg().number() % banks != second.reg().number() % banks)
      return true;
    return reporter_.fail(instruction_, second, "the {} of a pair must differ modulo {}, but are {} and {}", role,
                          banks, spell(first.range()), spell(second.range()));
  }

  /// LLVM does not keep this rule.
  bool check_order() const {
    if (reporter_.target().level() < Level::Gfx12 || !x_.result.has_reg()) return true;
    for (const Operand operand : y_.operands)
      if (operand.has_reg() && operand.range().overlaps(x_.result.range()))
        return reporter_.fail_if_ours(instruction_, operand,
                                      "on {}, the first half may not write {}, which the second reads", reporter_.gpu(),
                                      spell(operand.range()));
    return true;
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  Half x_;
  Half y_;
};

}  // namespace

bool check_dual_issue(Reporter& reporter, const Instruction& instruction) {
  return PairRules(reporter, instruction).check();
}

}  // namespace aco::verify
