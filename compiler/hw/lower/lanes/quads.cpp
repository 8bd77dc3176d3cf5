#include "compiler/hw/lower/lanes/quads.h"

#include <bit>

namespace aco {
namespace {

constexpr unsigned channel_count = 4;
constexpr uint64_t even_lanes = 0x5555555555555555;

Dpp16Fields from_any_lane(uint16_t control) {
  Dpp16Fields fields = make_dpp(control);
  fields.bound_ctrl = true;
  fields.fetch_inactive = true;
  return fields;
}

/// P0 + i * P10 + j * P20, whose three parameters lie in the first three lanes of each quad.
void interpolate(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction, PhysReg parameters) {
  const Definition result(instruction.definition().reg(), instruction.definition().reg_class());
  const bool is_f16 = result.bytes() == 2;
  const bool high = instruction.operand(3).bits() != 0;
  provisions.require(is_f16 || (result.bytes() == 4 && !high), "a 16-bit result, or a 32-bit one and 0 as operand 4");
  const Operand i = operand_at(provisions.vgpr_operand(4, 4, "the first coordinate"));
  const Operand j = operand_at(provisions.vgpr_operand(5, 4, "the second coordinate"));
  provisions.require_apart(0, 5);

  const Operand source = operand_at(parameters);
  const PhysReg partial = result.reg();
  Instruction& first = lanes.emit(is_f16 ? Opcode::v_interp_p10_f16_f32_inreg : Opcode::v_interp_p10_f32_inreg,
                                  {result_at(partial)}, {source, i, source});
  Instruction& second = lanes.emit(is_f16 ? Opcode::v_interp_p2_f16_f32_inreg : Opcode::v_interp_p2_f32_inreg, {result},
                                   {source, j, operand_at(partial)});
  first.valu().opsel = high ? 0b101 : 0;
  second.valu().opsel = high ? 0b001 : 0;
}

/// Of each pair of lanes, the first export carries both colours of the even one, and the second those of the odd one.
/// A lane carries its neighbour's colour even if it has no pixel, so the exchange runs in whole quads.
void gather_pixels(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction, unsigned channels,
                   PhysReg even_pixel, PhysReg odd_pixel) {
  const PhysReg odd_lanes = instruction.definition(3).reg();
  // Where one colour is undefined, the other serves for both.
  const auto source = [&](size_t index) {
    if (instruction.operand(index).is_undefined()) index ^= channel_count;
    return operand_at(provisions.vgpr_operand(index, 4, "a channel"));
  };

  lanes.save_exec(instruction.definition(2).reg());
  lanes.emit(for_lane_mask(lanes.target(), Opcode::s_wqm_b64, Opcode::s_wqm_b32),
             {lanes.mask_result(reg::exec), result_at(reg::scc)}, {lanes.mask_operand(reg::exec)});
  lanes.set_mask(reg::vcc, even_lanes);
  lanes.emit(for_lane_mask(lanes.target(), Opcode::s_not_b64, Opcode::s_not_b32),
             {lanes.mask_result(odd_lanes), result_at(reg::scc)}, {lanes.mask_operand(reg::vcc)});
  const Dpp16Fields neighbour = from_any_lane(dpp::row_xmask(1));
  for (unsigned channel = 0; channel < channel_count; ++channel) {
    if (!(channels >> channel & 1)) continue;
    const Operand first = source(channel);
    const Operand second = source(channel_count + channel);
    lanes.select(even_pixel, second, first, lanes.mask_operand(reg::vcc)).valu().set_dpp16(neighbour);
    lanes.select(odd_pixel, first, second, lanes.mask_operand(odd_lanes)).valu().set_dpp16(neighbour);
    even_pixel = even_pixel.plus_dwords(1);
    odd_pixel = odd_pixel.plus_dwords(1);
  }
  lanes.restore_exec();
}

/// The channels lie in consecutive registers. Where there are none, the export enables all, with undefined values.
void export_channels(LaneBuilder& lanes, unsigned target, unsigned channels, PhysReg next) {
  const Operand undefined = Operand::undefined(rc::v1);
  Instruction& instruction = lanes.emit(Opcode::exp, {}, {undefined, undefined, undefined, undefined});
  instruction.exported().target = static_cast<uint8_t>(target);
  if (channels != 0) instruction.exported().enabled = static_cast<uint8_t>(channels);
  for (unsigned channel = 0; channel < channel_count; ++channel) {
    if (!(channels >> channel & 1)) continue;
    instruction.operand(channel) = operand_at(next);
    next = next.plus_dwords(1);
  }
}

}  // namespace

/// lds_param_load writes every lane of a quad that has an active one, so in divergent code it needs a linear VGPR.
void lower_interpolation(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction) {
  const bool reads_vertex = instruction.operands().size() == 5;
  const PhysReg result = provisions.vgpr_result(0, 1, "its value");
  const PhysReg parameters = provisions.linear_vgprs(0, 1, "the parameters");
  provisions.require(!reads_vertex || instruction.definition().bytes() == 4, "a 32-bit result to read a vertex");

  AttributeFields& fields =
      lanes.emit(Opcode::lds_param_load, {result_at(parameters)}, {operand_at(reg::m0)}).attribute();
  fields.attribute = static_cast<uint8_t>(instruction.operand(1).bits());
  fields.channel = static_cast<uint8_t>(instruction.operand(2).bits());
  if (reads_vertex)
    lanes.move(result, parameters, from_any_lane(instruction.operand(3).bits()));
  else
    interpolate(lanes, provisions, instruction, parameters);
}

void lower_dual_source_export(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction) {
  unsigned channels = 0;
  for (size_t i = 0; i < instruction.operands().size(); ++i) {
    if (!instruction.operand(i).is_undefined()) channels |= 1U << i % channel_count;
    provisions.require_apart(0, i);
    provisions.require_apart(1, i);
  }
  PhysReg pixels[2];
  if (channels != 0) {
    pixels[0] = provisions.vgpr_result(0, std::popcount(channels), "the first export");
    pixels[1] = provisions.vgpr_result(1, std::popcount(channels), "the second export");
    gather_pixels(lanes, provisions, instruction, channels, pixels[0], pixels[1]);
  }
  for (unsigned i = 0; i < 2; ++i)
    export_channels(lanes, export_target::dual_source0 + i, channels, pixels[i]);
}

}  // namespace aco
