// What reads across a quad: derivatives, and the coordinates from which a sampler takes its own.
#include <array>

#include "compiler/isel/graphics/graphics.h"
#include "compiler/isel/graphics/operations.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Op;

/// For each lane, the two lanes whose difference it gets. Lanes 0 and 1 are a quad's upper row.
struct Difference {
  uint16_t to;
  uint16_t from;
};

Difference difference_of(Op op) {
  switch (op) {
  case Op::ddx_fine: return {dpp::quad_perm(1, 1, 3, 3), dpp::quad_perm(0, 0, 2, 2)};
  case Op::ddy_fine: return {dpp::quad_perm(2, 3, 2, 3), dpp::quad_perm(0, 1, 0, 1)};
  case Op::ddx:
  case Op::ddx_coarse: return {dpp::quad_perm(1, 1, 1, 1), dpp::quad_perm(0, 0, 0, 0)};
  default: return {dpp::quad_perm(2, 2, 2, 2), dpp::quad_perm(0, 0, 0, 0)};
  }
}

Operand permute(Emitter& emitter, Operand value, uint16_t permutation, RegClass result = rc::v1) {
  constexpr unsigned swizzle_within_quads = 0x8000;
  const bool has_dpp = emitter.has(Feature::Dpp16);
  const Emitted move = emitter.emit(has_dpp ? v_mov_b32 : ds_swizzle_b32, {emitter.temp(result)}, {value});
  if (has_dpp)
    move->valu().set_dpp16(within_quad(permutation, emitter.target()));
  else
    move->memory().offset = static_cast<int32_t>(swizzle_within_quads | permutation);
  return move;
}

Operand differentiate(Emitter& emitter, Operand value, Difference lanes) {
  if (!emitter.has(Feature::Dpp16)) {
    const Operand from = permute(emitter, value, lanes.from);
    return emitter.alu(v_sub_f32, {permute(emitter, value, lanes.to), from});
  }
  // The permutation comes last, where `opt` can fold it into a reader.
  const Emitted difference = emitter.alu(rc::v1, value.bytes() == 2 ? v_subrev_f16 : v_subrev_f32, {value, value});
  difference->valu().set_dpp16(within_quad(lanes.from, emitter.target()));
  return permute(emitter, difference, lanes.to, value.reg_class());
}

Operand differentiate_pair(Emitter& emitter, Operand pair, Difference lanes) {
  const Operand from = permute(emitter, pair, lanes.from);
  const Emitted difference = emitter.alu(v_pk_add_f16, {permute(emitter, pair, lanes.to), from});
  difference->valu().neg = difference->valu().abs = 0b10;
  return difference;
}

/// It is zero unless the value is infinite or no number.
Operand differentiate_uniform(Emitter& emitter, Operand value, bool is_half) {
  const bool is_scalar = !value.is_vgpr() && emitter.has(Feature::SaluFloat);
  return emitter.alu(is_half ? (is_scalar ? s_sub_f16 : v_sub_f16) : (is_scalar ? s_sub_f32 : v_sub_f32),
                     {value, value});
}

BlockId last_reader_of(Selector& selector, const nir::Instruction& value) {
  std::span<BlockId>& last_readers = selector.quads().last_readers;
  if (last_readers.empty()) {
    last_readers = selector.scratch().make_array<BlockId>(selector.shader().id_count());
    for (const nir::Instruction* reader : selector.shader().body)
      if (const nir::Source* source =
              reader->family() == nir::Family::Texture ? reader->source_for(nir::TextureRole::Backend1) : nullptr)
        last_readers[(*source)->id.index()] = selector.structure().block_of(*reader);
  }
  return last_readers[value.id.index()];
}

}  // namespace

bool select_derivative(Selector& selector, const nir::Instruction& derivative) {
  const bool is_half = derivative.bits == 16;
  if (is_half ? !selector.has(Feature::Alu16Bit) : derivative.bits != 32) return false;
  const nir::Source source = derivative.sources[0];
  const Difference lanes = difference_of(derivative.op);
  if (source->is_divergent() && selector.shader().stage == SoftwareStage::Fragment)
    selector.program().info.needs_wqm = true;
  if (source->is_divergent() && is_half && derivative.components == 2 && selector.has(Feature::PackedMath)) {
    selector.define(derivative, differentiate_pair(selector, selector.vgprs(source, 2), lanes));
    return true;
  }

  std::array<Operand, nir::max_components> components;
  for (unsigned i = 0; i < derivative.components; ++i) {
    components[i] = source->is_divergent()
                        ? differentiate(selector, selector.vgprs(source.component(i)), lanes)
                        : differentiate_uniform(selector, selector.get(source.component(i)), is_half);
  }
  selector.define_components(derivative, {components.data(), derivative.components});
  return true;
}

/// `base` is the room, in bytes, for the addresses that a sample puts before its coordinates.
bool select_quad_coordinates(Selector& selector, const nir::Instruction& coordinates) {
  constexpr unsigned max_coordinates = 4;
  constexpr unsigned max_room = 12;
  const unsigned room = coordinates.get(nir::Index::base);
  if (coordinates.bits != 32 || coordinates.components > max_coordinates || room > max_room || room % 4 != 0)
    return false;
  if (!is_top_level(selector, coordinates)) {
    selector.error(coordinates, "'{}' must stand outside all ifs and loops", coordinates.name());
    return false;
  }

  std::array<Operand, 1 + max_coordinates> parts{Operand::undefined(RegClass::vgpr_bytes(room))};
  for (unsigned i = 0; i < coordinates.components; ++i) {
    const Operand value = selector.get(coordinates.sources[0].component(i));
    parts[1 + i] = value.is_undefined() ? Operand::undefined(rc::v1) : value;
  }
  const std::span<const Operand> all(parts.data(), 1 + coordinates.components);
  selector.define_components(coordinates, all.subspan(1));
  if (const BlockId last_reader = last_reader_of(selector, coordinates)) {
    const Definition result = selector.temp(RegClass::linear_vgpr(room / 4 + coordinates.components));
    const Operand linear = selector.emit_list(p_start_linear_vgpr, {&result, 1}, all.subspan(room == 0));
    selector.quads().coordinates.push_back({&coordinates, linear, last_reader});
  }
  return true;
}

void end_quad_coordinates(Selector& selector, BlockId block) {
  erase_if(selector.quads().coordinates, [&](const Quads::Coordinates& coordinates) {
    if (coordinates.last_reader >= block) return false;
    selector.emit(p_end_linear_vgpr, {}, {coordinates.linear_vgprs});
    return true;
  });
}

}  // namespace aco::isel
