// A pixel shader's results, which are exported or left for an epilog, and the numbers of its attributes.
#include <algorithm>

#include "compiler/nir/abi/io/held_outputs.h"
#include "compiler/nir/abi/io/stage_io.h"

namespace aco::nir {
namespace {

class PixelIo final : public StageIo {
public:
  explicit PixelIo(IoBuilder& builder) : builder_(builder), outputs_(builder) {}

  bool lower(Instruction& instruction) override {
    if (instruction.is(Op::store_output))
      is_dual_source_ |= instruction.get<IoSemantics>(Index::io_semantics).dual_source;
    return outputs_.lower(instruction);
  }

  void finish() override {
    if (builder_.module().find_argument(Role::epilog_pc))
      return outputs_.written().for_each([&](unsigned location) { outputs_.store_again(location); });
    export_depth();
    if (is_dual_source_ && builder_.target().has(Feature::DualSourceExportTargets)) return export_both_sources();
    for (unsigned color = 0; color < color_count; ++color)
      if (const Packed packed = pack(color); packed.enabled) send(export_target::mrt0 + color, packed);
    if (last_) last_->set(Index::flags, last_->get(Index::flags) | export_flag::done | export_flag::valid_mask);
  }

private:
  struct Packed {
    Channels channels = {};
    unsigned enabled = 0;
    unsigned flags = 0;
  };

  static Packed plain(const Channels& channels) {
    Packed packed{channels};
    for (unsigned i = 0; i < channels.size(); ++i)
      packed.enabled |= unsigned{channels[i] != nullptr} << i;
    return packed;
  }

  void send(unsigned target, const Packed& packed) {
    last_ = &builder_.export_channels(target, packed.channels, packed.flags).set(Index::wrmask, packed.enabled);
  }

  void export_depth() {
    Packed packed = plain({outputs_.read(fragment_result::depth)[0], outputs_.read(fragment_result::stencil)[0],
                           outputs_.read(fragment_result::sample_mask)[0], nullptr});
    if (packed.enabled == 0) return;
    packed.enabled |= builder_.target().has(Feature::DepthExportMaskBug);
    send(export_target::mrtz, packed);
  }

  /// Both sources of blending have the first target's.
  ColorFormat format_of(unsigned color) const {
    const Shader& shader = builder_.shader();
    if (shader.field("color_formats").empty()) return ColorFormat::ABGR32;
    const unsigned code = shader.number_field("color_formats") >> 4 * (is_dual_source_ ? 0 : color) & 0xf;
    if (code <= static_cast<unsigned>(ColorFormat::ABGR32)) return static_cast<ColorFormat>(code);
    builder_.error("'color_formats' has the unknown code {:#x}", code);
    return ColorFormat::None;
  }

  Packed pack(unsigned color) {
    if (!outputs_.written().has(fragment_result::color0 + color)) return {};
    const Channels all = outputs_.read(fragment_result::color0 + color);
    switch (format_of(color)) {
    case ColorFormat::None: return {};
    case ColorFormat::R32: return plain({all[0]});
    case ColorFormat::GR32: return plain({all[0], all[1]});
    case ColorFormat::AR32:
      return builder_.target().level() >= Level::Gfx10 ? plain({all[0], all[3]})
                                                       : plain({all[0], nullptr, nullptr, all[3]});
    case ColorFormat::Float16: return pack_halves(all, Op::pack_half_2x16_rtz_split);
    case ColorFormat::Unorm16: return pack_halves(all, Op::pack_unorm_2x16);
    case ColorFormat::Snorm16: return pack_halves(all, Op::pack_snorm_2x16);
    case ColorFormat::Uint16: return pack_halves(all, Op::pack_uint_2x16);
    case ColorFormat::Sint16: return pack_halves(all, Op::pack_sint_2x16);
    case ColorFormat::ABGR32: break;
    }
    return plain(all);
  }

  Packed pack_halves(const Channels& channels, Op op) {
    // Before gfx11, the export says that it is compressed, and has an enable bit for each half.
    const bool is_compressed = builder_.target().has(Feature::NullExportTarget);
    Packed packed{.flags = is_compressed ? export_flag::compressed : 0};
    for (size_t pair = 0; pair < 2; ++pair) {
      if (!channels[2 * pair] && !channels[2 * pair + 1]) continue;
      const Source both = builder_.gather(std::span(channels).subspan(2 * pair, 2));
      packed.channels[pair] = info_of(op).source_count == 2 ? &builder_.alu(op, {both.component(0), both.component(1)})
                                                            : &builder_.alu(op, {both});
      packed.enabled |= is_compressed ? 3U << 2 * pair : 1U << pair;
    }
    return packed;
  }

  void export_both_sources() {
    const Packed first = pack(0);
    const Packed second = pack(1);
    builder_.emit(Op::export_dual_src_blend_amd, {builder_.gather(first.channels), builder_.gather(second.channels)})
        .set(Index::wrmask, first.enabled | second.enabled);
  }

  IoBuilder& builder_;
  HeldOutputs outputs_;
  bool is_dual_source_ = false;
  Instruction* last_ = nullptr;
};

bool is_pixel_input(const Instruction* instruction) {
  return instruction->family() == Family::Graphics && is_io_access(*instruction) && !is_output(*instruction) &&
         !instruction->is(Op::load_per_vertex_input);
}

/// The number after the highest attribute that a load may read, going by `base`.
uint64_t attributes_reached(const Shader& shader) {
  uint64_t count = 0;
  for (const Instruction* instruction : shader.body) {
    if (!is_pixel_input(instruction)) continue;
    const IoAccess load(*instruction);
    count = std::max(count, instruction->get(Index::base) + load.location - load.semantics.location + load.extent);
  }
  return count;
}

/// Sets each load's `base` to its location's slot, and returns the number of slots.
unsigned number_attributes(Shader& shader, Diagnostics& diagnostics) {
  // An array keeps all its slots, since selection adds the offset to `base`.
  Locations read;
  for (const Instruction* instruction : shader.body) {
    if (!is_pixel_input(instruction)) continue;
    const IoAccess load(*instruction);
    read.add(load.semantics.location, load.first_location() - load.semantics.location + load.extent);
  }
  Locations attributes = listed_locations(shader, "inputs_read", read, diagnostics);
  for (const unsigned location : {varying::position, varying::point_size, varying::face})
    attributes.remove(location);
  attributes.add(read);
  for (Instruction* instruction : shader.body)
    if (is_pixel_input(instruction))
      instruction->set(Index::base, attributes.slot_of(instruction->get<IoSemantics>(Index::io_semantics).location));
  return attributes.size();
}

/// Makes it a flat input like any other.
void read_primitive_id(IoBuilder& builder, const Instruction& load, uint32_t attribute) {
  builder.replace(load, builder.emit(Op::load_input, {builder.constant(0)}, 32, 1)
                            .set(Index::base, attribute)
                            .set(Index::dest_type, ScalarType{BaseType::Uint, 32})
                            .set(Index::io_semantics, IoSemantics{.location = varying::primitive_id}));
}

void make_offsets_constant(Program& program, Shader& shader, PassContext& context) {
  const auto free_attribute = static_cast<uint32_t>(attributes_reached(shader));
  IoBuilder builder(program, shader, context);
  for (Instruction* instruction : shader.body) {
    builder.visit(*instruction);
    if (instruction->is(Op::load_primitive_id)) {
      read_primitive_id(builder, *instruction, free_attribute);
    } else if (is_pixel_input(instruction) && IoAccess(*instruction).offset) {
      builder.replace(*instruction,
                      choose_by_offset(builder, IoAccess(*instruction), [&](unsigned offset) -> Instruction& {
                        Instruction& load = shader.copy(*instruction);
                        load.sources.back() = builder.constant(offset);
                        return builder.append(load);
                      }));
    } else {
      builder.append(*instruction);
    }
  }
  builder.finish();
}

}  // namespace

std::unique_ptr<StageIo> make_pixel_io(IoBuilder& builder) { return std::make_unique<PixelIo>(builder); }

void lower_pixel_inputs(Program& program, Shader& shader, PassContext& context) {
  const bool is_numbered = std::ranges::any_of(shader.body, [](const Instruction* instruction) {
    return is_pixel_input(instruction) && instruction->get(Index::base) != 0;
  });
  make_offsets_constant(program, shader, context);
  const uint64_t count = is_numbered ? attributes_reached(shader) : number_attributes(shader, context.diagnostics);
  // Selection reports a load beyond the last.
  const auto possible = static_cast<uint8_t>(std::min<uint64_t>(count, max_parameters));
  program.info.pixel_inputs = std::max(program.info.pixel_inputs, possible);
}

}  // namespace aco::nir
