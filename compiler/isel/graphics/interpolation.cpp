// Before gfx11, the instructions that interpolate read LDS themselves. From then on, a load spreads a channel's three
// parameters over the lanes of each quad. If some of those may be inactive, the parameters need a linear VGPR, and
// p_interp_gfx11 stands for the whole sequence.
#include "compiler/isel/graphics/interpolation.h"

#include <array>

#include "compiler/isel/graphics/operations.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Index;

constexpr unsigned attribute_count = 32;
constexpr Operand workspace = Operand::undefined(rc::lv1);

/// v_interp_mov_f32 numbers the parameters P10, P20, P0.
Operand parameter_of_vertex(unsigned vertex) { return Operand::constant((vertex + 2) % 3); }

}  // namespace

Operand Interpolator::read(Opcode opcode, RegClass result, Channel source, std::initializer_list<Operand> operands,
                           bool is_high) const {
  const Emitted emitted = emitter_.emit(opcode, {emitter_.temp(result)}, operands);
  AttributeFields& fields = emitted->attribute();
  fields.attribute = static_cast<uint8_t>(source.attribute);
  fields.channel = static_cast<uint8_t>(source.channel);
  fields.high = is_high;
  return emitted;
}

Operand Interpolator::at_vertex(Channel source, unsigned vertex) const {
  if (reads_lds_directly()) return read(v_interp_mov_f32, rc::v1, source, {parameter_of_vertex(vertex), m0_});
  const uint16_t broadcast = dpp::quad_perm(vertex, vertex, vertex, vertex);
  if (!quads_are_whole_) {
    return emitter_.emit(p_interp_gfx11, {emitter_.temp(rc::v1)},
                         {workspace, Operand::constant(source.attribute), Operand::constant(source.channel),
                          Operand::constant(broadcast), m0_});
  }
  const Operand parameters = read(lds_param_load, rc::v1, source, {m0_});
  const Emitted move = emitter_.emit(v_mov_b32, {emitter_.temp(rc::v1)}, {parameters});
  move->valu().set_dpp16(within_quad(broadcast, emitter_.target()));
  return move;
}

Operand Interpolator::interpolate_in_registers(Channel source, RegClass result, bool is_high, Operand i,
                                               Operand j) const {
  if (!quads_are_whole_) {
    return emitter_.emit(p_interp_gfx11, {emitter_.temp(result)},
                         {workspace, Operand::constant(source.attribute), Operand::constant(source.channel),
                          Operand::constant(is_high), i, j, m0_});
  }
  const bool is_half = result.bytes() == 2;
  const Operand parameters = read(lds_param_load, rc::v1, source, {m0_});
  const Emitted first = emitter_.emit(is_half ? v_interp_p10_f16_f32_inreg : v_interp_p10_f32_inreg,
                                      {emitter_.temp(rc::v1)}, {parameters, i, parameters});
  const Emitted second = emitter_.emit(is_half ? v_interp_p2_f16_f32_inreg : v_interp_p2_f32_inreg,
                                       {emitter_.temp(result)}, {parameters, j, first});
  first->valu().opsel = is_high ? 0b101 : 0;
  second->valu().opsel = is_high ? 0b001 : 0;
  return second;
}

Operand Interpolator::interpolate(Channel source, Operand i, Operand j) const {
  if (!reads_lds_directly()) return interpolate_in_registers(source, rc::v1, false, i, j);
  const Operand partial = read(v_interp_p1_f32, rc::v1, source, {i, m0_});
  return read(v_interp_p2_f32, rc::v1, source, {j, m0_, partial});
}

Operand Interpolator::interpolate_half(Channel source, bool is_high, Operand i, Operand j) const {
  if (!reads_lds_directly()) return interpolate_in_registers(source, rc::v2b, is_high, i, j);
  // With half the banks, one instruction cannot fetch both P0 and P10.
  const Operand partial = emitter_.has(Feature::SixteenBankLds)
                              ? read(v_interp_p1lv_f16, rc::v1, source, {i, m0_, at_vertex(source)}, is_high)
                              : read(v_interp_p1ll_f16, rc::v1, source, {i, m0_}, is_high);
  const Opcode second = emitter_.has(v_interp_p2_f16) ? v_interp_p2_f16 : v_interp_p2_legacy_f16;
  return read(second, rc::v2b, source, {j, m0_, partial}, is_high);
}

namespace {

/// Its channels count on from one attribute into the next.
class PixelInput {
public:
  PixelInput(Selector& selector, const nir::Instruction& load, unsigned first_channel)
      : selector_(selector),
        load_(load),
        interpolator_(selector, selector.argument(nir::Role::prim_mask, load),
                      !selector.is_in_divergent_flow() && !selector.quads().have_gaps),
        first_channel_(first_channel),
        is_high_(load.get<nir::IoSemantics>(Index::io_semantics).high_16_bits) {}

  bool interpolate() const {
    if (load_.bits != 32 && (load_.bits != 16 || !selector_.has(Feature::Alu16Bit))) return false;
    const Operand i = selector_.vgprs(load_.sources[0].component(0));
    const Operand j = selector_.vgprs(load_.sources[0].component(1));
    return define_each([&](unsigned component) {
      return load_.bits == 32 ? interpolator_.interpolate(channel(component), i, j)
                              : interpolator_.interpolate_half(channel(component), is_high_, i, j);
    });
  }

  bool read_vertex(unsigned vertex) const {
    const auto dword = [&](unsigned index) { return interpolator_.at_vertex(channel(index), vertex); };
    return define_each([&](unsigned component) {
      if (load_.bits == 64) return selector_.concatenate({dword(2 * component), dword(2 * component + 1)});
      return load_.bits < 32 && is_high_ ? selector_.split(dword(component), 2)[1] : dword(component);
    });
  }

private:
  Interpolator::Channel channel(unsigned index) const {
    return {(first_channel_ + index) / 4, (first_channel_ + index) % 4};
  }

  template <typename Read>
  bool define_each(Read read) const {
    std::array<Operand, nir::max_components> components;
    const unsigned used = selector_.used_components(load_);
    for (unsigned i = 0; i < load_.components; ++i)
      components[i] = used >> i & 1 ? read(i) : Operand::undefined(RegClass::vgpr_bytes(load_.bits / 8));
    selector_.define_components(load_, {components.data(), load_.components});
    return true;
  }

  Selector& selector_;
  const nir::Instruction& load_;
  Interpolator interpolator_;
  unsigned first_channel_;
  bool is_high_;
};

}  // namespace

bool select_pixel_input(Selector& selector, const nir::Instruction& load) {
  if (load.bits == 1) return false;
  const std::optional<uint64_t> offset = nir::constant_of(load.sources.back());
  const std::optional<uint64_t> vertex = load.is(nir::Op::load_input_vertex) ? nir::constant_of(load.sources[0]) : 0;
  if (!offset || !vertex || *vertex > 2) {
    selector.error(load, "'{}' needs a constant {}", load.name(), offset ? "vertex from 0 to 2" : "offset");
    return false;
  }
  const uint64_t first_channel = 4 * (load.get(Index::base) + *offset) + load.get(Index::component);
  if (first_channel + uint64_t{load.components} * divide_rounding_up(load.bits, 32) > uint64_t{4} * attribute_count) {
    selector.error(load, "'{}' reads beyond the {} attributes that a pixel has", load.name(), attribute_count);
    return false;
  }
  const PixelInput input(selector, load, static_cast<unsigned>(first_channel));
  return load.is(nir::Op::load_interpolated_input) ? input.interpolate()
                                                   : input.read_vertex(static_cast<unsigned>(*vertex));
}

}  // namespace aco::isel
