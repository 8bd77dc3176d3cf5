// The rules for the description of a shader part: each value suits its key, and the keys suit each other and the chip.
#include "compiler/verify/part.h"

#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/nir/formats.h"
#include "compiler/part/keys.h"

namespace aco {
namespace {

using namespace part;

constexpr bool is_given(RegRange range) { return range.bytes != 0; }

class PartVerifier {
public:
  PartVerifier(const Program& program, const Description& description, Diagnostics& diagnostics)
      : target_(program.target), info_(program.info), description_(description), diagnostics_(diagnostics) {}

  void run() {
    const unsigned earlier_errors = diagnostics_.error_count();
    for_each_key(description_, [&](const Key& key, uint32_t line) {
      line_ = line;
      std::visit([&](const auto& field) { check_value(key, field); }, key.field);
    });
    if (diagnostics_.error_count() == earlier_errors)
      std::visit([&](const auto& settings) { check(settings); }, description_.settings);
  }

private:
  template <typename... Args>
  void fail(std::string_view anchor, fmt::format_string<Args...> text, const Args&... args) {
    diagnostics_.error({line_}, text, args...).at(std::string(anchor));
  }

  // ---- Each key by itself ----

  void report_missing(const Key& key) { fail("", "'{}' is missing", key.name); }

  static void check_value(const Key& /*key*/, field::Flag /*flag*/) {}
  static void check_value(const Key& /*key*/, field::Items /*items*/) {}

  void check_value(const Key& key, field::Number number) {
    const std::optional<uint32_t> value = number.get();
    if (value && (*value < number.min || *value > number.max))
      fail(key.name, "'{}' must be {}from {} to {}", key.name, key.is_required && value == 0 ? "given, and be " : "",
           number.min, number.max);
    else if (value && *value % number.multiple)
      fail(key.name, "'{}' must be a multiple of {}", key.name, number.multiple);
  }

  void check_value(const Key& key, field::Choice choice) {
    if (*choice.value >= choice.words.size()) fail(key.name, "'{}' has no choice {}", key.name, *choice.value);
  }

  void check_value(const Key& key, field::Channels channels) {
    if (*channels.mask == 0 || *channels.mask > 0xf) fail(key.name, "'{}' must be some of xyzw", key.name);
  }

  void check_value(const Key& key, field::Format format) {
    if (*format.row == 0 || *format.row >= nir::formats().size()) return report_missing(key);
    const nir::Format& row = nir::formats()[*format.row];
    if (row.kind == nir::NumericKind::Srgb) fail(row.name, "{} is no format for a vertex attribute", row.name);
  }

  bool check_exists(RegRange range) {
    const unsigned end = range.first.number() + range.dwords();
    const unsigned limit = range.first.is_vgpr() ? PhysReg::first_vgpr : target_.chip().addressable_sgprs;
    const bool is_whole = range.first.byte() == 0 && range.bytes % 4 == 0;
    if (is_whole && range.first.index() < PhysReg::count && end <= limit) return true;
    fail(spell(range), "a part takes whole registers, up to s[{}] and v[255], but not {}",
         target_.chip().addressable_sgprs - 1, spell(range));
    return false;
  }

  void check_value(const Key& /*key*/, field::RegisterList list) {
    for (const RegRange range : *list.ranges)
      check_exists(range);
  }

  static std::string describe(field::Registers registers) {
    if (registers.offset) return "a descriptor in 4 SGPRs, or a pointer in 1 or 2";
    const std::string_view bank = registers.is_vgpr ? "VGPR" : "SGPR";
    if (registers.min_dwords != registers.max_dwords)
      return fmt::format("{} to {} {}s", registers.min_dwords, registers.max_dwords, bank);
    return fmt::format("{} {}{}", registers.max_dwords, bank, registers.max_dwords > 1 ? "s" : "");
  }

  void check_value(const Key& key, field::Registers registers) {
    const RegRange range = *registers.range;
    if (!is_given(range) && key.is_required) report_missing(key);
    if (!is_given(range) || !check_exists(range)) return;
    const unsigned dwords = range.dwords();
    const bool is_address = registers.use == field::Registers::Use::Address;
    if (range.first.is_vgpr() != registers.is_vgpr || dwords < registers.min_dwords || dwords > registers.max_dwords ||
        (is_address && dwords == 3))
      return fail(spell(range), "'{}' takes {}, not {}", key.name, describe(registers), spell(range));
    if (is_address && range.first.number() % dwords)
      return fail(spell(range), "{} is misaligned: {} SGPRs must start at a multiple of {}", spell(range), dwords,
                  dwords);
    if (registers.offset && *registers.offset && (dwords == 4 || *registers.offset % 4))
      return fail("+", "an offset must follow a pointer, and be a multiple of 4");
    if (registers.use == field::Registers::Use::Result) claim(range);
  }

  void claim(RegRange result) {
    if (results_.intersects(result)) fail(spell(result), "{} overlaps another result", spell(result));
    results_.add(result);
  }

  // ---- Keys together ----

  /// Makes `key` the subject of what is reported next.
  void look_at(std::string_view key) { look_at(key, description_.line_of(key)); }
  void look_at(std::string_view key, uint32_t line) {
    subject_ = key;
    line_ = line;
  }

  void need(bool is_present, std::string_view what) {
    if (!is_present) fail(subject_, "'{}' needs {}", subject_, what);
  }
  void need(RegRange range, std::string_view key) { need(is_given(range), fmt::format("'{}'", key)); }

  void look_at_part() { look_at(part_names[description_.settings.index()], description_.line); }

  void need_stage(bool suits, std::string_view stage) {
    look_at_part();
    need(suits, fmt::format("the hardware's {} stage", stage));
  }

  /// The hardware does not set exec for a merged stage.
  void need_lane_counts(RegRange merged_wave_info) {
    const HardwareStage stage = info_.hardware_stage;
    const bool is_merged = stage == HardwareStage::NextGenGeometry ||
                           (target_.has(Feature::MergedStages) &&
                            (stage == HardwareStage::Hull || stage == HardwareStage::LegacyGeometry));
    look_at_part();
    need(!is_merged || is_given(merged_wave_info), "'merged_wave_info' in a merged or NGG stage");
  }

  void check(const VertexProlog& part) {
    need_stage(info_.hardware_stage != HardwareStage::Pixel && info_.hardware_stage != HardwareStage::Compute,
               "vertex, local, hull, export or geometry");
    need_lane_counts(part.merged_wave_info);
    if (part.hull_vgpr_bug) {
      look_at("hull_vgpr_bug");
      need(part.merged_wave_info, "merged_wave_info");
      const auto can_shift = [](RegRange id) { return !is_given(id) || id.first.number() >= 2; };
      need(can_shift(part.vertex_id) && can_shift(part.instance_id), "the ids to follow the hull shader's two VGPRs");
    }
    for (const Attribute& attribute : part.attributes) {
      look_at("attribute", attribute.line);
      need(part.vertex_buffers, "vertex_buffers");
      if (!attribute.divisor) need(part.vertex_id, "vertex_id");
      if (attribute.divisor > 0U) need(part.instance_id, "instance_id");
      need(attribute.to.dwords() <= 4 || nir::formats()[attribute.format].bits[0] == 64,
           "a 64-bit format for more than 4 VGPRs");
    }
  }

  /// Returns which barycentrics there are for colours, by `Interpolation`.
  std::array<bool, 3> check_barycentrics(const PixelProlog& part, std::string_view family, size_t first,
                                         Forcing forcing) {
    const RegRange* modes = part.barycentrics + first;
    const bool is_forced = forcing != Forcing::None;
    if (is_forced) {
      look_at(first == 0 ? "force_persp" : "force_linear");
      const bool is_sample = forcing == Forcing::Sample;
      need(modes[is_sample ? 0 : 1], fmt::format("{}_{}", family, is_sample ? "sample" : "center"));
    } else if (part.optimise_centroid && is_given(modes[2])) {
      look_at("optimise_centroid");
      need(modes[1], fmt::format("{}_center", family));
      need(part.prim_mask, "prim_mask");
    }
    for (size_t mode = 0; mode < 3; ++mode) {
      const bool is_source = mode == (forcing == Forcing::Sample ? 0 : 1);
      if (is_given(modes[mode]) && (is_forced ? !is_source : mode == 2 && part.optimise_centroid)) claim(modes[mode]);
    }
    return {is_forced || is_given(modes[0]), is_forced || is_given(modes[1]), is_forced || is_given(modes[2])};
  }

  void check(const PixelProlog& part) {
    need_stage(info_.hardware_stage == HardwareStage::Pixel, "pixel");
    const std::array<bool, 3> has_mode[] = {check_barycentrics(part, "persp", 0, part.force_persp),
                                            check_barycentrics(part, "linear", 3, part.force_linear)};
    look_at("stipple");
    if (is_given(part.stipple.registers)) need(part.pixel_position, "pixel_position");
    if (part.invocations_per_pixel > 1) {
      look_at("invocations_per_pixel");
      need(std::has_single_bit(part.invocations_per_pixel), "a power of two");
      need(part.ancillary, "ancillary");
      need(part.sample_coverage, "sample_coverage");
      if (is_given(part.sample_coverage)) claim(part.sample_coverage);
    }
    for (const InterpolatedColour& colour : part.colours) {
      look_at("colour", colour.line);
      need(part.prim_mask, "prim_mask");
      if (colour.back) need(part.front_face, "front_face");
      const auto mode = static_cast<size_t>(colour.interpolation);
      need(colour.interpolation == Interpolation::Flat || has_mode[mode / 3][mode % 3],
           "the key that its interpolation names");
    }
  }

  void check_colour(const ExportedColour& colour, unsigned& targets) {
    look_at("colour", colour.line);
    need(!(targets >> colour.target & 1), "a target of its own");
    targets |= 1U << colour.target;
    const bool converts_floats = colour.format >= ExportFormat::Fp16 && colour.format <= ExportFormat::Snorm16;
    if (converts_floats) need(is_float(colour.type), "the type f32 or f16 for this format");
    if (is_integer(colour.format)) need(!is_float(colour.type), "an integer type for this format");
    look_at("replace_nan", colour.line);
    need(!colour.replace_nan || is_float(colour.type), "the type f32 or f16");
    if (colour.bits == 16) return;
    look_at("bits", colour.line);
    need(colour.bits <= 10 && is_integer(colour.format), "to be 8 or 10, with the format uint16 or sint16");
  }

  void check(const PixelEpilog& part) {
    need_stage(info_.hardware_stage == HardwareStage::Pixel, "pixel");
    const std::vector<ExportedColour>& colours = part.colours;
    unsigned targets = 0;
    for (const ExportedColour& colour : colours)
      check_colour(colour, targets);
    const bool has_alpha = !colours.empty() && is_float(colours.front().type);
    look_at("alpha_to_coverage");
    need(!part.alpha_to_coverage || has_alpha, "a first colour of floats");
    if (part.alpha_test != Comparison::Always && part.alpha_test != Comparison::Never) {
      look_at("alpha_test");
      need(has_alpha, "a first colour of floats");
      need(part.alpha_reference, "alpha_reference");
    }
    look_at("dual_source");
    need(!part.dual_source || (colours.size() == 2 && colours[0].target == 0 && colours[1].target == 1 &&
                               colours[0].format == colours[1].format && colours[0].format != ExportFormat::Zero),
         "two colours, for targets 0 and 1, with one format other than zero");
  }

  void check_factors(std::string_view key, unsigned count, RegRange registers, bool is_in_lds) {
    look_at("primitive");
    if (count) need(is_given(registers) != is_in_lds, fmt::format("either '{0}' or 'lds_{0}'", key));
    look_at(key);
    need(!is_given(registers) || registers.dwords() >= count, fmt::format("{} VGPRs for this primitive", count));
  }

  void check(const TessControlEpilog& part) {
    need_stage(info_.hardware_stage == HardwareStage::Hull, "hull");
    need_lane_counts(part.merged_wave_info);
    check_factors("outer", outer_factor_count(part.primitive), part.outer, part.lds_outer.has_value());
    check_factors("inner", inner_factor_count(part.primitive), part.inner, part.lds_inner.has_value());
    look_at(part.offchip_outer ? "offchip_outer" : part.offchip_inner ? "offchip_inner" : "offchip_ring");
    if (part.offchip_outer || part.offchip_inner) need(part.offchip_ring.registers, "offchip_ring");
    if (is_given(part.offchip_ring.registers)) need(part.offchip_offset, "offchip_offset");
  }

  void check(const RayTracingProlog& part) {
    need_stage(info_.hardware_stage == HardwareStage::Compute, "compute");
    if (!target_.has(Feature::WorkgroupIdsInTtmp)) need(part.workgroup_id, "workgroup_id");
    if (!is_given(part.scratch_ring) || target_.has(Feature::PresetFlatScratch)) return;
    look_at("scratch_ring");
    need(part.scratch_offset, "scratch_offset");
    need(is_available(Opcode::scratch_load_dword, target_.chip()), "gfx9 or later");
  }

  void check_output(const GsCopyShader& part, const RingOutput& output) {
    look_at("output", output.line);
    need(output.stream == 0 || (output.varying == Varying::Generic && !output.param), "stream 0 to be exported");
    const auto is_same_varying = [&](const RingOutput& other) { return other.varying == output.varying; };
    const auto is_same_param = [&](const RingOutput& other) { return other.param == output.param; };
    const std::span earlier(part.outputs.data(), &output);
    need(output.varying == Varying::Generic || std::ranges::none_of(earlier, is_same_varying), "a varying of its own");
    need(!output.param || std::ranges::none_of(earlier, is_same_param), "a parameter of its own");
    need(output.offset == 0 || output.buffer, "a buffer for its offset");
    if (!output.buffer) return;
    const auto is_other_stream = [&](const RingOutput& other) {
      return other.buffer == output.buffer && other.stream != output.stream;
    };
    need(std::ranges::none_of(earlier, is_other_stream), "a buffer that no other stream writes");
    const auto buffer = std::ranges::find(part.buffers, *output.buffer, &StreamoutBuffer::number);
    need(buffer != part.buffers.end(), fmt::format("a line for buffer {}", *output.buffer));
    need(buffer == part.buffers.end() || output.offset + 4 * std::popcount(output.stored_channels()) <= buffer->stride,
         "to fit the stride of its buffer");
  }

  void check(const GsCopyShader& part) {
    constexpr size_t max_outputs = 256;
    need_stage(info_.hardware_stage == HardwareStage::Vertex, "vertex");
    need(target_.has(Feature::LegacyGeometry), "a chip before gfx11");
    need(part.outputs.size() <= max_outputs, fmt::format("at most {} outputs", max_outputs));
    if (part.outputs.size() > max_outputs) return;
    unsigned numbers = 0;
    for (const StreamoutBuffer& buffer : part.buffers) {
      look_at("buffer", buffer.line);
      need(!(numbers >> buffer.number & 1), "a number of its own");
      numbers |= 1U << buffer.number;
      need(part.streamout_buffers, "streamout_buffers");
      need(part.streamout_config, "streamout_config");
      need(part.streamout_index, "streamout_index");
    }
    for (const RingOutput& output : part.outputs)
      check_output(part, output);
  }

  void check(const TrapHandler& part) {
    look_at("second_level");
    need(!part.second_level || target_.level() >= Level::Gfx9, "gfx9 or later");
  }

  const Target& target_;
  const ShaderInfo& info_;
  const Description& description_;
  Diagnostics& diagnostics_;
  std::string_view subject_;
  uint32_t line_ = 0;
  RegSet results_;
};

}  // namespace

void verify_part(const Program& program, const Description& description, Diagnostics& diagnostics) {
  PartVerifier(program, description, diagnostics).run();
}

}  // namespace aco
