// Exports a pixel shader's results in the formats of the attachments. In the order of OpenGL's pipeline, colours are
// clamped, alpha goes to coverage, becomes one and is tested. `lower-hw` marks the last export, or adds a null one.
#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {
namespace {

using enum Opcode;
using part::ColourType;
using part::Comparison;
using part::ExportedColour;
using part::ExportFormat;

using Channels = ExportChannels;
constexpr size_t alpha = 3;

/// The opposite of each `Comparison` between the first and the last, with alpha on the left. A NaN passes only "not
/// equal".
constexpr Opcode failing_tests[] = {v_cmp_nlt_f32, v_cmp_neq_f32, v_cmp_nle_f32,
                                    v_cmp_ngt_f32, v_cmp_eq_f32,  v_cmp_nge_f32};

constexpr bool is_narrow(ColourType type) { return type >= ColourType::F16; }
constexpr bool is_packed(ExportFormat format) { return format >= ExportFormat::Fp16 && format <= ExportFormat::Sint16; }

class PixelEpilogBuilder : public PartBuilder {
public:
  PixelEpilogBuilder(Program& program, const part::Description& whole, const part::PixelEpilog& part,
                     PassContext& context)
      : PartBuilder(program, whole, context), part_(part) {}

  void run() {
    if (part_.alpha_test != Comparison::Always) test_alpha();
    ArenaVector<Channels> colours(scratch());
    for (const ExportedColour& colour : part_.colours) {
      set_line(colour.line);
      colours.push_back(format_colour(colour));
    }
    work_on("depth");
    export_depth();
    if (part_.dual_source && target().has(Feature::DualSourceExportTargets)) {
      work_on("dual_source");
      emit_dual_source_export(*this, present_channels(colours[0]), colours[0], colours[1]);
      has_exported_ = true;
    } else {
      for (size_t i = 0; i < colours.size(); ++i) {
        set_line(part_.colours[i].line);
        if (part_.colours[i].format == ExportFormat::Zero) continue;
        export_pixel(export_target::mrt0 + part_.colours[i].target, colours[i], is_packed(part_.colours[i].format));
      }
    }
    // Only an export tells the hardware which pixels are gone.
    if (part_.after_discards && !has_exported_)
      export_channels(has(Feature::NullExportTarget) ? export_target::null : export_target::mrt0, no_channels());
    finish();
  }

private:
  // ---- Colours ----

  /// With 32 bits, and clamped. A channel that has no register is 0, or 1 for alpha.
  Operand read_channel(const ExportedColour& colour, unsigned channel) {
    if (channel >= colour.from.dwords()) return channel == alpha ? one(colour) : Operand::constant(0);
    Operand value = input(colour.from, channel);
    if (colour.type == ColourType::F16) value = alu(v_cvt_f32_f16, {value});
    if (!is_float(colour.type))
      return is_narrow(colour.type) ? extract(value, 0, 16, colour.type == ColourType::I16) : value;
    if (colour.replace_nan) value = choose(alu(v_cmp_eq_f32, {value, value}), value, Operand::constant(0));
    return part_.clamp_colours ? alu(v_med3_f32, {0, float_constant(1), value}) : value;
  }

  static Operand one(const ExportedColour& colour) {
    return is_float(colour.type) ? float_constant(1) : Operand::constant(1);
  }

  Operand final_channel(const ExportedColour& colour, unsigned channel) {
    const bool is_one = channel == alpha && part_.alpha_to_one && is_float(colour.type);
    return is_one ? one(colour) : read_channel(colour, channel);
  }

  /// The instructions that pack integers saturate to 16 bits, and the hardware only drops the upper ones.
  Operand clamp_integer(const ExportedColour& colour, unsigned channel, Operand value) {
    if (colour.bits == 16) return value;
    const unsigned bits = colour.bits == 10 && channel == alpha ? 2 : colour.bits;
    if (colour.format == ExportFormat::Uint16) return alu(v_min_u32, {static_cast<uint32_t>(low_bits(bits)), value});
    const int limit = 1 << (bits - 1);
    return alu(v_max_i32, {-limit, alu(v_min_i32, {limit - 1, value})});
  }

  /// Whether 16-bit values go out as they are.
  bool passes_halves(const ExportedColour& colour) const {
    if (colour.from.dwords() < 4) return false;
    if (colour.type == ColourType::F16)
      return colour.format == ExportFormat::Fp16 && !colour.replace_nan && !part_.clamp_colours && !part_.alpha_to_one;
    return colour.bits == 16 && ((colour.type == ColourType::U16 && colour.format == ExportFormat::Uint16) ||
                                 (colour.type == ColourType::I16 && colour.format == ExportFormat::Sint16));
  }

  Operand pack_pair(const ExportedColour& colour, unsigned first) {
    if (passes_halves(colour))
      return join(std::array{input(colour.from, first), input(colour.from, first + 1)}, 2, true);
    Operand low = final_channel(colour, first);
    Operand high = final_channel(colour, first + 1);
    if (is_integer(colour.format)) {
      low = clamp_integer(colour, first, low);
      high = clamp_integer(colour, first + 1, high);
    }
    const Opcode opcodes[] = {has(v_cvt_pkrtz_f16_f32) ? v_cvt_pkrtz_f16_f32 : v_cvt_pkrtz_f16_f32_e64,
                              v_cvt_pknorm_u16_f32, v_cvt_pknorm_i16_f32, v_cvt_pk_u16_u32, v_cvt_pk_i16_i32};
    return alu(opcodes[static_cast<size_t>(colour.format) - static_cast<size_t>(ExportFormat::Fp16)], {low, high});
  }

  Channels format_colour(const ExportedColour& colour) {
    Channels channels = no_channels();
    if (colour.format == ExportFormat::Zero) return channels;
    if (is_packed(colour.format)) {
      channels[0] = pack_pair(colour, 0);
      channels[1] = pack_pair(colour, 2);
      return channels;
    }
    const unsigned count = colour.format == ExportFormat::Abgr32 ? 4 : colour.format == ExportFormat::Gr32 ? 2 : 1;
    for (unsigned channel = 0; channel < count; ++channel)
      channels[channel] = final_channel(colour, channel);
    // From gfx10 on, the two channels are neighbours.
    if (colour.format == ExportFormat::Ar32)
      channels[target().level() >= Level::Gfx10 ? 1 : alpha] = final_channel(colour, alpha);
    return channels;
  }

  void test_alpha() {
    work_on("alpha_test");
    Operand fails = constant_mask(true);
    if (part_.alpha_test != Comparison::Never)
      fails = alu(failing_tests[static_cast<size_t>(part_.alpha_test) - 1],
                  {final_channel(part_.colours.front(), alpha), input(part_.alpha_reference)});
    emit(p_discard_if, {}, {fails});
  }

  // ---- Exports ----

  void export_pixel(unsigned export_target, const Channels& channels, bool has_halves) {
    has_exported_ = true;
    export_channels(export_target, channels, has_halves);
  }

  void export_depth() {
    const auto read = [&](RegRange range) { return is_given(range) ? input(range) : Operand::undefined(rc::v1); };
    Channels channels = {read(part_.depth), read(part_.stencil), read(part_.sample_mask), Operand::undefined(rc::v1)};
    if (part_.alpha_to_coverage) channels[alpha] = read_channel(part_.colours.front(), alpha);
    if (!present_channels(channels)) return;
    // With no float among them, they have 16 bits each, in the places of green and blue.
    const bool has_halves = channels[0].is_undefined() && channels[alpha].is_undefined();
    if (has_halves) {
      const Operand stencil = is_given(part_.stencil) ? alu(v_lshlrev_b32, {16, channels[1]}) : channels[1];
      channels = {stencil, channels[2], channels[0], channels[0]};
    }
    if (has(Feature::DepthExportMaskBug) && channels[0].is_undefined()) channels[0] = Operand::constant(0);
    export_pixel(export_target::mrtz, channels, has_halves);
  }

  const part::PixelEpilog& part_;
  bool has_exported_ = false;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::PixelEpilog& part, PassContext& context) {
  program.info.is_later_part = true;
  PixelEpilogBuilder(program, whole, part, context).run();
}

}  // namespace aco::isel
