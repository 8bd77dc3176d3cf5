// The graphics family: its dispatch, messages, and the ways in which a pixel ends early.
#include "compiler/isel/families.h"
#include "compiler/isel/graphics/operations.h"

namespace aco::isel {
namespace {

using nir::Op;

bool select_discard(Selector& selector, const nir::Instruction& discard, Opcode opcode) {
  const bool is_conditional = !discard.sources.empty();
  const Operand lanes = is_conditional ? selector.mask(discard.sources[0]) : selector.constant_mask(true);
  if (lanes.is_undefined() || lanes.is_constant(0)) return true;
  selector.emit(opcode, {}, {lanes});
  const bool spares_some = selector.is_in_divergent_flow() || (is_conditional && discard.sources[0]->is_divergent());
  selector.quads().have_gaps |= opcode == Opcode::p_discard_if && spares_some;
  return true;
}

bool select_helper_query(Selector& selector, const nir::Instruction& query) {
  selector.define_mask(query,
                       selector.emit(Opcode::p_is_helper, {selector.temp(selector.lane_mask())}, {selector.exec()}));
  return true;
}

bool select_message(Selector& selector, const nir::Instruction& message) {
  const uint32_t immediate = message.get(nir::Index::base);
  if (immediate > UINT16_MAX) return false;
  selector.emit_immediate(Opcode::s_sendmsg, immediate, {},
                          {selector.fixed(selector.get(message.sources[0]), reg::m0)});
  return true;
}

bool select_for_pixels(Selector& selector, const nir::Instruction& instruction) {
  // A ray-tracing shader ends an invocation as a fragment shader ends a pixel.
  const bool ends_ray = selector.shader().stage == SoftwareStage::RayTracing &&
                        (instruction.is(Op::terminate) || instruction.is(Op::terminate_if));
  if (selector.shader().stage != SoftwareStage::Fragment && !ends_ray) {
    selector.error(instruction, "only a fragment shader can select '{}'", instruction.name());
    return false;
  }
  switch (instruction.op) {
  case Op::export_dual_src_blend_amd: return select_dual_source_export(selector, instruction);
  case Op::demote:
  case Op::demote_if: return select_discard(selector, instruction, Opcode::p_demote_to_helper);
  case Op::terminate:
  case Op::terminate_if: return select_discard(selector, instruction, Opcode::p_discard_if);
  case Op::is_helper_invocation:
  case Op::load_helper_invocation: return select_helper_query(selector, instruction);
  case Op::begin_invocation_interlock: return begin_ordered_section(selector, instruction);
  case Op::end_invocation_interlock: return end_ordered_section(selector);
  case Op::load_input:
  case Op::load_per_primitive_input:
  case Op::load_input_vertex:
  case Op::load_interpolated_input: return select_pixel_input(selector, instruction);
  default: return false;
  }
}

}  // namespace

bool select_graphics(Selector& selector, const nir::Instruction& instruction) {
  switch (instruction.op) {
  case Op::ddx:
  case Op::ddx_fine:
  case Op::ddx_coarse:
  case Op::ddy:
  case Op::ddy_fine:
  case Op::ddy_coarse: return select_derivative(selector, instruction);
  case Op::strict_wqm_coord_amd: return select_quad_coordinates(selector, instruction);
  case Op::store_output: return select_output_store(selector, instruction);
  case Op::load_per_vertex_input: return select_output_load(selector, instruction);
  case Op::export_amd:
  case Op::export_row_amd: return select_export(selector, instruction);
  case Op::sendmsg_amd: return select_message(selector, instruction);
  default: return select_for_pixels(selector, instruction);
  }
}

}  // namespace aco::isel
