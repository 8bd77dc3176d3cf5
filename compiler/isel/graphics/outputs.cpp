// Outputs that stay in registers: from a vertex shader to the tessellation control shader in the same lane, and from
// a pixel shader to its epilog.
#include <algorithm>

#include "compiler/isel/graphics/epilog_interface.h"
#include "compiler/isel/graphics/graphics.h"
#include "compiler/isel/graphics/operations.h"
#include "compiler/isel/memory/access.h"

namespace aco::isel {
namespace {

using nir::Index;

/// The locations of a fragment shader's results.
namespace result {
constexpr unsigned depth = 0;
constexpr unsigned stencil = 1;
constexpr unsigned only_color = 2;
constexpr unsigned sample_mask = 3;
constexpr unsigned color0 = 4;
}  // namespace result

/// The components that a load or store covers, counted in dwords from location 0.
struct Components {
  unsigned first;
  bool is_high_half;

  Output at(unsigned index) const {
    return {static_cast<uint8_t>((first + index) / 4), static_cast<uint8_t>((first + index) % 4), is_high_half, {}, {}};
  }
};

std::optional<Components> components_of(Selector& selector, const nir::Instruction& access,
                                        const nir::Instruction& value) {
  const std::optional<uint64_t> offset = nir::constant_of(access.sources.back());
  if (!offset) {
    selector.error(access, "'{}' needs a constant offset, as its value passes in registers", access.name());
    return std::nullopt;
  }
  const auto semantics = access.get<nir::IoSemantics>(Index::io_semantics);
  const uint64_t first = 4 * (semantics.location + semantics.dual_source + *offset) + access.get(Index::component);
  const uint64_t end = first + uint64_t{value.components} * divide_rounding_up(value.bits, 32);
  const bool is_pixel = selector.shader().stage == SoftwareStage::Fragment;
  const uint64_t locations = is_pixel ? result::color0 + EpilogInterface::max_colors : UINT8_MAX;
  if (value.bits < 16 || end > 4 * locations) return std::nullopt;
  return Components{static_cast<unsigned>(first), semantics.high_16_bits != 0};
}

Output* find_output(Selector& selector, const Output& place) {
  const auto found = std::ranges::find_if(selector.outputs(), [&](const Output& output) {
    return output.location == place.location && output.component == place.component &&
           output.is_high_half == place.is_high_half;
  });
  return found == selector.outputs().end() ? nullptr : &*found;
}

void set_output(Selector& selector, Output output, nir::ScalarType type, Operand value) {
  output.type = type;
  output.value = value;
  if (Output* earlier = find_output(selector, output))
    *earlier = output;
  else
    selector.outputs().push_back(output);
}

/// What no store has written is undefined.
Operand get_output(Selector& selector, const Output& place, unsigned bytes) {
  const Output* output = find_output(selector, place);
  const bool is_whole = output && output->type.bits >= 8 * bytes;
  return is_whole ? output->value : Operand::undefined(RegClass::vgpr_bytes(bytes));
}

Operand widened(Emitter& emitter, const Output& output) {
  if (output.type.bits == 32) return output.value;
  if (output.type.base == nir::BaseType::Float) return emitter.alu(Opcode::v_cvt_f32_f16, {output.value});
  return emitter.extract(output.value, 0, 16, output.type.base == nir::BaseType::Int);
}

/// None for a component that the interface has no room for.
PhysReg register_of(const Output& output, const EpilogInterface& interface) {
  if (output.is_high_half) return {};
  switch (output.location) {
  case result::depth: return output.component == 0 ? interface.depth() : PhysReg();
  case result::stencil: return output.component == 0 ? interface.stencil() : PhysReg();
  case result::sample_mask: return output.component == 0 ? interface.sample_mask() : PhysReg();
  case result::only_color: return interface.color(0, output.component);
  default: return interface.color(output.location - result::color0, output.component);
  }
}

}  // namespace

bool select_output_store(Selector& selector, const nir::Instruction& store) {
  const nir::Source data = store.sources[0];
  const std::optional<Components> components = components_of(selector, store, *data);
  if (!components) return false;
  if (!is_top_level(selector, store)) {
    selector.error(store, "'{}' must stand outside all ifs and loops, as its value passes in registers", store.name());
    return false;
  }
  const nir::ScalarType type{store.get<nir::ScalarType>(Index::src_type).base, std::min<uint8_t>(data->bits, 32)};
  for (unsigned i = 0; i < data->components; ++i) {
    if (!(store.get(Index::wrmask) >> i & 1)) continue;
    const Operand value = selector.get(data.component(i));
    if (data->bits == 64) {
      set_output(selector, components->at(2 * i), type, selector.low(value));
      set_output(selector, components->at(2 * i + 1), type, selector.high(value));
    } else {
      set_output(selector, components->at(i), type, value);
    }
  }
  return true;
}

/// Lowering leaves only the loads in which each invocation reads its own vertex.
bool select_output_load(Selector& selector, const nir::Instruction& load) {
  if (selector.shader().stage != SoftwareStage::TessControl || &selector.shader() == selector.module().shaders.data()) {
    selector.error(load, "'{}' reads registers only in a tessellation control shader that follows its vertex shader",
                   load.name());
    return false;
  }
  const std::optional<Components> components = components_of(selector, load, load);
  if (!components) return false;
  std::array<Operand, nir::max_components> values;
  for (unsigned i = 0; i < load.components; ++i) {
    values[i] = load.bits == 64 ? selector.concatenate({get_output(selector, components->at(2 * i), 4),
                                                        get_output(selector, components->at(2 * i + 1), 4)})
                                : get_output(selector, components->at(i), load.bits / 8);
  }
  selector.define_components(load, {values.data(), load.components});
  return true;
}

void finish_pixel_shader(Selector& selector) {
  const std::optional<unsigned> address = selector.module().find_argument(nir::Role::epilog_pc);
  if (!address && selector.outputs().empty()) return;
  const auto writes = [&](uint8_t location) { return find_output(selector, {location, 0, false, {}, {}}) != nullptr; };
  const EpilogInterface interface{writes(result::depth), writes(result::stencil), writes(result::sample_mask)};

  ArenaVector<Operand> operands(selector.scratch());
  if (address) operands.push_back(widen_pointer(selector, selector.arguments()[*address]));
  for (const Output& output : selector.outputs()) {
    const PhysReg reg = register_of(output, interface);
    const bool is_taken = std::ranges::count(operands, reg, &Operand::reg) != 0;
    if (reg && !is_taken && !output.value.is_undefined())
      operands.push_back(selector.fixed(widened(selector, output), reg));
  }
  // With no address to jump to, the epilog's code follows.
  selector.emit_list(address ? Opcode::p_jump_to_epilog : Opcode::p_end_with_regs, {}, operands);
}

}  // namespace aco::isel
