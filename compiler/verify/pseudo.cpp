// The signatures of the pseudo-instructions, and the forms in which each may appear.

#include <algorithm>
#include <bit>

#include "compiler/verify/signature.h"

namespace aco::verify {
namespace {

using namespace expect;

Form last_form_of(Opcode opcode) {
  switch (opcode) {
  case Opcode::p_boolean_phi:
  case Opcode::p_demote_to_helper:
  case Opcode::p_discard_if:
  case Opcode::p_elect:
  case Opcode::p_is_helper: return Form::Selected;
  case Opcode::p_phi:
  case Opcode::p_linear_phi: return Form::Allocated;
  case Opcode::p_barrier:
  case Opcode::p_debug_info:
  case Opcode::p_end_with_regs:
  case Opcode::p_logical_start:
  case Opcode::p_logical_end:
  case Opcode::p_pops_gfx9_ordered_section_done:
  case Opcode::p_pops_gfx9_overlapped_wave_wait_done:
  case Opcode::p_startpgm:
  case Opcode::p_unit_test: return Form::Hardware;
  default: return Form::OutOfSsa;
  }
}

template <typename Value>
unsigned total_bytes(std::span<const Value> values) {
  unsigned total = 0;
  for (const Value& part : values)
    total += part.bytes();
  return total;
}

class PseudoShape {
public:
  PseudoShape(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter),
        instruction_(instruction),
        has_(reporter, instruction),
        mask_(sgpr.sized(reporter.program().lane_mask().dwords())) {}

  bool check_form() const {
    constexpr std::string_view endings[] = {"isel", "exec-mask", "register allocation", "ssa-elim", "lower-hw"};
    const Form last = last_form_of(instruction_.opcode());
    return reporter_.program().form <= last ||
           fail("{} cannot appear after {}", instruction_.name(), endings[static_cast<unsigned>(last)]);
  }

  bool check_signature() const {
    switch (instruction_.opcode()) {
    case Opcode::p_phi:
    case Opcode::p_linear_phi:
    case Opcode::p_boolean_phi: return check_phi();
    case Opcode::p_parallelcopy: return check_parallel_copy();
    case Opcode::p_create_vector: return has_.results({value}) && check_parts_fill_result() && check_no_lane_is_lost();
    case Opcode::p_split_vector: return check_split();
    case Opcode::p_extract_vector: return check_element();
    case Opcode::p_as_uniform: return has_.results({sgpr}) && has_.operands({defined.sized(result().dwords())});
    case Opcode::p_extract: return check_bit_field({defined, constant, constant, constant});
    case Opcode::p_insert: return check_bit_field({defined, constant, constant});
    case Opcode::p_start_linear_vgpr:
      return has_.results({linear_vgpr}) && (instruction_.operands().empty() || check_parts_fill_result());
    case Opcode::p_end_linear_vgpr: return has_.results({}) && has_.each_operand(linear_vgpr.or_else(Kind::Undefined));
    case Opcode::p_spill: return is({}, {linear_vgpr, constant, scalar}) && check_spill_lanes(operand(2).dwords());
    case Opcode::p_reload: return is({sgpr}, {linear_vgpr, constant}) && check_spill_lanes(result().dwords());
    case Opcode::p_reduce:
    case Opcode::p_inclusive_scan:
    case Opcode::p_exclusive_scan: return check_reduction();
    case Opcode::p_interp_gfx11: return check_interpolation();
    case Opcode::p_dual_src_export_gfx11:
      return has_.results({vgpr, vgpr, mask_, mask_, in(reg::vcc, mask_.dwords), scc}) && has_.operand_count(8, 8) &&
             has_.each_operand(vgpr.sized(1).or_else(Kind::Undefined));
    case Opcode::p_startpgm: return has_.operands({});
    case Opcode::p_jump_to_epilog:
      return has_.results({}) && has_.operand_count(1, has_.unlimited) && has_.operand(0, sgpr.sized(2));
    case Opcode::p_end_with_regs:
    case Opcode::p_return: return has_.results({});
    case Opcode::p_unit_test: return true;
    default: return check_fixed_signature();
    }
  }

private:
  template <typename... Args>
  bool fail(fmt::format_string<const Args&...> text, const Args&... args) const {
    return reporter_.fail<const Args&...>(instruction_, text, args...);
  }
  Operand operand(size_t index) const { return instruction_.operand(index); }
  Operand result(size_t index = 0) const { return Operand(instruction_.definition(index)); }
  bool is(std::initializer_list<Expected> results, std::initializer_list<Expected> operands) const {
    return has_.results(results) && has_.operands(operands);
  }
  bool has_registers() const { return reporter_.program().has_registers(); }
  /// A linear VGPR for the lowering to work in. Selection leaves it undefined, for a later pass to fill in.
  Expected workspace() const { return has_registers() ? linear_vgpr : linear_vgpr.or_else(Kind::Undefined); }

  bool check_fixed_signature() const {
    const Expected dword = vgpr.sized(1);
    switch (instruction_.opcode()) {
    case Opcode::p_cbranch:
    case Opcode::p_cbranch_z:
    case Opcode::p_cbranch_nz: return has_.results({}) && check_condition(true);
    case Opcode::p_exit_early_if_not: return has_.results({}) && check_condition(false);
    case Opcode::p_demote_to_helper:
    case Opcode::p_discard_if: return is({}, {mask_.or_else(Kind::Constant)});
    case Opcode::p_elect:
    case Opcode::p_is_helper: return is({mask_}, {in(reg::exec, mask_.dwords).optional()});
    case Opcode::p_bpermute_readlane: return is({dword, mask_, in(reg::vcc, mask_.dwords)}, {dword, dword});
    case Opcode::p_bpermute_shared_vgpr: return check_wave64() && is({dword, mask_, scc}, {dword, dword, mask_});
    case Opcode::p_bpermute_permlane:
      return check_wave64() && is({dword, mask_, scc}, {workspace(), dword, dword, mask_});
    case Opcode::p_constaddr:
    case Opcode::p_resume_shader_address: return is({sgpr.sized(2), scc}, {constant});
    case Opcode::p_init_scratch:
      return is({sgpr.sized(2), scc}, {scalar.sized(2).or_else(Kind::Undefined), scalar.sized(1)});
    case Opcode::p_pops_gfx9_add_exiting_wave_id: return is({sgpr.sized(1), scc}, {scalar.sized(1)});
    case Opcode::p_shader_cycles_hi_lo_hi: return is({sgpr.sized(1), sgpr.sized(1), sgpr.sized(1)}, {});
    case Opcode::p_debug_info: return is({}, {constant.optional()});
    default: return is({}, {});
    }
  }

  bool check_wave64() const { return reporter_.target().is_wave64() || fail("{} needs wave64", instruction_.name()); }

  // ---- Copies ----

  /// `source` can be copied to `destination`: an SGPR has no room for the lanes of a VGPR.
  bool check_banks(Operand destination, Operand source) const {
    return destination.is_vgpr() || !source.is_vgpr() ||
           reporter_.fail(instruction_, source, "{} cannot move the VGPR {} to the SGPR {}; use p_as_uniform",
                          instruction_.name(), reporter_.name(source), reporter_.name(destination));
  }

  bool check_copy(Operand destination, Operand source) const {
    if (source.bytes() != destination.bytes() && !source.is_undefined())
      return reporter_.fail(instruction_, source, "{} has {}, but is copied to {}, which has {}",
                            reporter_.name(source), counted(source.bytes(), "byte"), reporter_.name(destination),
                            destination.bytes());
    return check_banks(destination, source);
  }

  bool check_parallel_copy() const {
    const size_t count = instruction_.definitions().size();
    if (!has_.operand_count(count, count)) return false;
    for (size_t i = 0; i < count; ++i)
      if (!check_copy(result(i), operand(i))) return false;
    return true;
  }

  bool check_phi() const {
    const bool is_linear = instruction_.is(Opcode::p_linear_phi);
    const Expected logical = sgpr.or_else(Kind::Vgpr);
    const Expected linear = sgpr.or_else(Kind::LinearVgpr);
    if (!has_.results({instruction_.is(Opcode::p_boolean_phi) ? mask_ : is_linear ? linear : logical})) return false;
    if (is_linear && !has_.each_operand(linear.or_else(Kind::Constant).or_else(Kind::Undefined))) return false;
    return std::ranges::all_of(instruction_.operands(), [&](Operand source) {
      return is_narrowed(source) || is_made_uniform(source) || check_copy(result(), source);
    });
  }

  /// Mesa's selection leaves it to `lower-phis` to move a uniform phi's operand out of VGPRs.
  bool is_made_uniform(Operand source) const {
    return reporter_.program().form == Form::Selected && instruction_.is(Opcode::p_phi) && result().is_sgpr() &&
           source.is_temp() && source.is_vgpr() && source.dwords() == result().dwords();
  }

  /// SGPRs have no sub-dword classes, so selection gives a narrow phi the whole SGPRs that hold a uniform value.
  bool is_narrowed(Operand source) const {
    return reporter_.program().form == Form::Selected && source.is_temp() && source.is_sgpr() &&
           result().reg_class().is_subdword() && source.dwords() == result().dwords();
  }

  // ---- Vectors ----

  bool check_no_lane_is_lost() const {
    for (const Definition destination : instruction_.definitions())
      for (const Operand source : instruction_.operands())
        if (!check_banks(Operand(destination), source)) return false;
    return true;
  }

  bool check_total(std::string_view role, unsigned total, Operand whole) const {
    return total == whole.bytes() || fail("the {} of {} add up to {}, but {} has {}", role, instruction_.name(),
                                          counted(total, "byte"), reporter_.name(whole), whole.bytes());
  }

  bool check_parts_fill_result() const {
    return check_total("operands", total_bytes(instruction_.operands()), result());
  }

  bool check_split() const {
    return has_.operands({anything}) && check_total("results", total_bytes(instruction_.definitions()), operand(0)) &&
           check_no_lane_is_lost();
  }

  bool check_element() const {
    if (!is({value}, {anything, constant})) return false;
    const unsigned count = operand(0).bytes() / result().bytes();
    if (operand(1).bits() >= count)
      return fail("index {} is out of range: {} has {} of {}", operand(1).bits(), reporter_.name(operand(0)),
                  counted(count, "element"), counted(result().bytes(), "byte"));
    return check_no_lane_is_lost();
  }

  /// The operands are a source, an index, a width in bits and, for p_extract, whether to sign-extend.
  bool check_bit_field(std::initializer_list<Expected> operands) const {
    if (!has_.result_count(1, 2) || !has_.operands(operands)) return false;
    if (!(result().is_sgpr() ? has_.results({sgpr.sized(1), scc}) : has_.results({vgpr.sized(1), scc.optional()})))
      return false;
    if (!has_.operand(0, defined.sized(1)) || !check_banks(result(), operand(0))) return false;
    const unsigned bits = operand(2).bits();
    if (bits != 8 && bits != 16) return fail("{} moves 8 or 16 bits, not {}", instruction_.name(), bits);
    const Operand container = instruction_.is(Opcode::p_extract) ? operand(0) : result();
    if (const unsigned count = 8 * container.bytes() / bits; operand(1).bits() >= count)
      return fail("index {} is out of range: {} has {} of {} bits", operand(1).bits(), reporter_.name(container),
                  counted(count, "field"), bits);
    return operands.size() < 4 || check_at_most(3, 1);
  }

  bool check_spill_lanes(unsigned dwords) const {
    const uint64_t first = operand(1).bits();
    const unsigned lanes = reporter_.target().wave_size() * operand(0).dwords();
    return first + dwords <= lanes || fail("{} needs lane {}, but {} has only {} lanes", instruction_.name(),
                                           first + dwords - 1, reporter_.name(operand(0)), lanes);
  }

  // ---- Across lanes ----

  /// The results are the value, a place to save exec, perhaps a scalar temporary, scc, and perhaps vcc.
  bool check_reduction() const {
    const ReductionFields fields = instruction_.reduction();
    const unsigned wave_size = reporter_.target().wave_size();
    if (!std::has_single_bit(fields.cluster_size) || fields.cluster_size > wave_size)
      return fail("cluster_size must be a power of two up to {}, not {}", wave_size, fields.cluster_size);
    const bool is_scan = !instruction_.is(Opcode::p_reduce);

    const unsigned dwords = divide_rounding_up(fields.bits, 32);
    if (!has_.operands({vgpr.sized(dwords), workspace().sized(dwords), linear_vgpr.or_else(Kind::Undefined)}))
      return false;
    const bool is_uniform = !is_scan && fields.cluster_size == wave_size;
    if (!has_.result_count(3, 5) || !has_.result(0, (is_uniform ? value : vgpr).sized(dwords)) ||
        !has_.result(1, mask_))
      return false;

    const size_t count = instruction_.definitions().size();
    const size_t flag = result(2).reg() == reg::scc || count == 3 ? 2 : 3;
    return has_.result(2, sgpr) && has_.result(flag, scc) && has_.result_count(flag + 1, flag + 2) &&
           (count == flag + 1 || has_.result(flag + 1, in(reg::vcc, mask_.dwords)));
  }

  /// After a workspace, the attribute and its channel come either a DPP control, or the half and two coordinates.
  bool check_interpolation() const {
    const Expected dword = vgpr.sized(1);
    const bool is_flat = instruction_.operands().size() <= 5;
    if (!(is_flat ? is({dword}, {workspace(), constant, constant, constant, m0})
                  : is({dword}, {workspace(), constant, constant, constant, dword, dword, m0})))
      return false;
    return check_at_most(1, 63) && check_at_most(2, 3) && check_at_most(3, is_flat ? dpp::quad_perm(3, 3, 3, 3) : 1);
  }

  bool check_at_most(size_t index, uint32_t highest) const {
    return operand(index).bits() <= highest || fail("operand {} of {} must be at most {}, not {}", index + 1,
                                                    instruction_.name(), highest, operand(index).bits());
  }

  // ---- Control flow ----

  /// Machine branches can test only scc, vcc and exec.
  bool check_condition(bool is_branch) const {
    if (!has_.operands({sgpr})) return false;
    const Operand condition = operand(0);
    if (condition.reg() == reg::scc) return true;
    const bool is_testable = condition.reg() == reg::exec || (is_branch && condition.reg() == reg::vcc);
    if (has_registers() && condition.has_reg() && !is_testable)
      return reporter_.fail(instruction_, condition, "the condition of {} must be in {}, not {}", instruction_.name(),
                            is_branch ? "scc, vcc or exec" : "scc or exec", spell(condition.range()));
    return has_.operand(0, mask_);
  }

  Reporter& reporter_;
  const Instruction& instruction_;
  SignatureChecker has_;
  Expected mask_;
};

}  // namespace

bool check_pseudo_shape(Reporter& reporter, const Instruction& instruction) {
  const PseudoShape shape(reporter, instruction);
  return shape.check_form() && shape.check_signature();
}

}  // namespace aco::verify
