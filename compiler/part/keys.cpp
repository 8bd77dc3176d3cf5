#include "compiler/part/keys.h"

#include <utility>

namespace aco::part {
namespace {

using Use = field::Registers::Use;

constexpr bool required = true;

constexpr std::string_view interpolations[] = {
    "persp_sample", "persp_center", "persp_centroid", "linear_sample", "linear_center", "linear_centroid", "flat"};
constexpr std::string_view forcings[] = {"none", "sample", "center"};
constexpr std::string_view export_formats[] = {"zero",    "32_r",    "32_gr",  "32_ar",  "fp16",
                                               "unorm16", "snorm16", "uint16", "sint16", "32_abgr"};
constexpr std::string_view colour_types[] = {"f32", "i32", "u32", "f16", "i16", "u16"};
constexpr std::string_view comparisons[] = {"never",   "less",      "equal",         "less_equal",
                                            "greater", "not_equal", "greater_equal", "always"};
constexpr std::string_view primitives[] = {"triangles", "quads", "isolines"};
constexpr std::string_view varyings[] = {"generic",  "position",   "point_size", "layer",
                                         "viewport", "distances0", "distances1"};

field::Flag flag(bool& value) { return {&value}; }

field::Number number(uint32_t& value, uint32_t min, uint32_t max, uint32_t multiple = 1) {
  return {&value, nullptr, min, max, multiple};
}

field::Number number(std::optional<uint32_t>& value, uint32_t min, uint32_t max, uint32_t multiple = 1) {
  return {nullptr, &value, min, max, multiple};
}

template <typename Enumeration>
field::Choice choice(Enumeration& value, std::span<const std::string_view> words) {
  static_assert(sizeof(Enumeration) == 1);
  return {reinterpret_cast<uint8_t*>(&value), words};
}

field::Registers sgprs(RegRange& range, uint8_t dwords = 1) { return {&range, false, dwords, dwords, Use::Input}; }
field::Registers vgprs(RegRange& range, uint8_t dwords = 1) { return {&range, true, dwords, dwords, Use::Input}; }
field::Registers vgprs_up_to(RegRange& range, uint8_t dwords) { return {&range, true, 1, dwords, Use::Input}; }
field::Registers results_up_to(RegRange& range, uint8_t dwords) { return {&range, true, 1, dwords, Use::Result}; }
field::Registers pointer(RegRange& range) { return {&range, false, 1, 2, Use::Address}; }
field::Registers descriptor(Descriptor& place) { return {&place.registers, false, 1, 4, Use::Address, &place.offset}; }

constexpr uint32_t last_attribute = 31;
constexpr uint32_t last_lds_byte = 65535;
constexpr uint32_t far_offset = 1 << 30;

Keys list_keys(Attribute& item) {
  return {
      {"attribute", results_up_to(item.to, 8), required}, {"format", field::Format{&item.format}, required},
      {"binding", number(item.binding, 0, 63)},           {"offset", number(item.offset, 0, far_offset)},
      {"divisor", number(item.divisor, 0, UINT32_MAX)},   {"alignment", number(item.alignment, 1, far_offset)},
  };
}

Keys list_keys(InterpolatedColour& item) {
  return {
      {"colour", results_up_to(item.to, 4), required},
      {"attribute", number(item.attribute, 0, last_attribute)},
      {"back", number(item.back, 0, last_attribute)},
      {"interpolation", choice(item.interpolation, interpolations)},
  };
}

Keys list_keys(ExportedColour& item) {
  return {
      {"colour", vgprs_up_to(item.from, 4), required}, {"target", number(item.target, 0, 7)},
      {"format", choice(item.format, export_formats)}, {"type", choice(item.type, colour_types)},
      {"bits", number(item.bits, 8, 16, 2)},           {"replace_nan", flag(item.replace_nan)},
  };
}

Keys list_keys(StreamoutBuffer& item) {
  return {
      {"buffer", number(item.number, 0, 3), required},
      {"stride", number(item.stride, 4, 2048, 4), required},
      {"position", sgprs(item.position), required},
  };
}

Keys list_keys(RingOutput& item) {
  return {
      {"output", choice(item.varying, varyings), required},
      {"channels", field::Channels{&item.channels}},
      {"stream", number(item.stream, 0, 3)},
      {"param", number(item.param, 0, last_attribute)},
      {"buffer", number(item.buffer, 0, 3)},
      {"offset", number(item.offset, 0, 2044, 4)},
  };
}

template <typename Entry>
field::Items items(std::vector<Entry>& list) {
  return {&list, list.size(), [](void* erased, size_t index) -> Item {
            std::vector<Entry>& entries = *static_cast<std::vector<Entry>*>(erased);
            Entry& entry = index < entries.size() ? entries[index] : entries.emplace_back();
            return {entry.line, list_keys(entry)};
          }};
}

Keys list_keys(VertexProlog& part) {
  return {
      {"keep", field::RegisterList{&part.handover.keep}}, {"next", pointer(part.handover.next)},
      {"vertex_buffers", pointer(part.vertex_buffers)},   {"base_vertex", sgprs(part.base_vertex)},
      {"start_instance", sgprs(part.start_instance)},     {"vertex_id", vgprs(part.vertex_id)},
      {"instance_id", vgprs(part.instance_id)},           {"merged_wave_info", sgprs(part.merged_wave_info)},
      {"hull_vgpr_bug", flag(part.hull_vgpr_bug)},        {"attribute", items(part.attributes)},
  };
}

Keys list_keys(PixelProlog& part) {
  return {
      {"keep", field::RegisterList{&part.handover.keep}},
      {"next", pointer(part.handover.next)},
      {"prim_mask", sgprs(part.prim_mask)},
      {interpolations[0], vgprs(part.barycentrics[0], 2)},
      {interpolations[1], vgprs(part.barycentrics[1], 2)},
      {interpolations[2], vgprs(part.barycentrics[2], 2)},
      {interpolations[3], vgprs(part.barycentrics[3], 2)},
      {interpolations[4], vgprs(part.barycentrics[4], 2)},
      {interpolations[5], vgprs(part.barycentrics[5], 2)},
      {"front_face", vgprs(part.front_face)},
      {"ancillary", vgprs(part.ancillary)},
      {"sample_coverage", vgprs(part.sample_coverage)},
      {"pixel_position", vgprs(part.pixel_position)},
      {"force_persp", choice(part.force_persp, forcings)},
      {"force_linear", choice(part.force_linear, forcings)},
      {"optimise_centroid", flag(part.optimise_centroid)},
      {"invocations_per_pixel", number(part.invocations_per_pixel, 1, 16)},
      {"stipple", descriptor(part.stipple)},
      {"colour", items(part.colours)},
  };
}

Keys list_keys(PixelEpilog& part) {
  return {
      {"depth", vgprs(part.depth)},
      {"stencil", vgprs(part.stencil)},
      {"sample_mask", vgprs(part.sample_mask)},
      {"clamp_colours", flag(part.clamp_colours)},
      {"alpha_to_one", flag(part.alpha_to_one)},
      {"alpha_to_coverage", flag(part.alpha_to_coverage)},
      {"alpha_test", choice(part.alpha_test, comparisons)},
      {"alpha_reference", sgprs(part.alpha_reference)},
      {"dual_source", flag(part.dual_source)},
      {"after_discards", flag(part.after_discards)},
      {"colour", items(part.colours)},
  };
}

Keys list_keys(TessControlEpilog& part) {
  return {
      {"primitive", choice(part.primitive, primitives)},
      {"rel_ids", vgprs(part.rel_ids), required},
      {"merged_wave_info", sgprs(part.merged_wave_info)},
      {"factor_ring", descriptor(part.factor_ring), required},
      {"factor_offset", sgprs(part.factor_offset), required},
      {"outer", vgprs_up_to(part.outer, 4)},
      {"inner", vgprs_up_to(part.inner, 2)},
      {"lds_outer", number(part.lds_outer, 0, last_lds_byte - 15, 4)},
      {"lds_inner", number(part.lds_inner, 0, last_lds_byte - 7, 4)},
      {"lds_stride", number(part.lds_stride, 4, last_lds_byte, 4)},
      {"offchip_ring", descriptor(part.offchip_ring)},
      {"offchip_offset", sgprs(part.offchip_offset)},
      {"offchip_outer", number(part.offchip_outer, 0, far_offset, 4)},
      {"offchip_inner", number(part.offchip_inner, 0, far_offset, 4)},
  };
}

Keys list_keys(RayTracingProlog& part) {
  return {
      {"binding_tables", pointer(part.binding_tables), required},
      {"launch_size_address", pointer(part.launch_size_address), required},
      {"workgroup_id", sgprs(part.workgroup_id, 3)},
      {"descriptors", sgprs(part.descriptors)},
      {"push_constants", sgprs(part.push_constants)},
      {"traversal", pointer(part.traversal)},
      {"stack_base", sgprs(part.stack_base)},
      {"scratch_ring", field::Registers{&part.scratch_ring, false, 2, 2, Use::Address}},
      {"scratch_offset", sgprs(part.scratch_offset)},
  };
}

Keys list_keys(GsCopyShader& part) {
  return {
      {"ring", descriptor(part.ring), required},
      {"vertices", number(part.vertices, 1, 1024), required},
      {"streamout_buffers", pointer(part.streamout_buffers)},
      {"streamout_config", sgprs(part.streamout_config)},
      {"streamout_index", sgprs(part.streamout_index)},
      {"buffer", items(part.buffers)},
      {"output", items(part.outputs)},
  };
}

Keys list_keys(TrapHandler& part) {
  return {
      {"sgprs", number(part.sgprs, 0, 106)},
      {"vgprs", number(part.vgprs, 1, 256)},
      {"second_level", flag(part.second_level)},
      {"resume", flag(part.resume)},
  };
}

template <size_t... Kinds>
Settings make_settings(size_t kind, std::index_sequence<Kinds...> /*kinds*/) {
  const Settings all[] = {Settings(std::in_place_index<Kinds>)...};
  return all[kind];
}

}  // namespace

static_assert(std::size(part_names) == std::variant_size_v<Settings>);

Settings default_settings(size_t kind) {
  return make_settings(kind, std::make_index_sequence<std::variant_size_v<Settings>>());
}

Keys keys_of(Description& description) {
  Keys keys = std::visit([](auto& part) { return list_keys(part); }, description.settings);
  keys.push_back({"address_high", number(description.address_high, 0, UINT32_MAX)});
  return keys;
}

}  // namespace aco::part
