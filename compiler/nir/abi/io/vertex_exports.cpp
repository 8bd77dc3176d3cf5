#include "compiler/nir/abi/io/vertex_exports.h"

#include <algorithm>
#include <bit>

namespace aco::nir {
namespace {

constexpr uint32_t one = std::bit_cast<uint32_t>(1.0F);
constexpr unsigned max_distances = 8;

/// Each vertex of a primitive has a bit for its edge flag above its number.
unsigned bits_per_corner(const Target& target) { return target.level() >= Level::Gfx12 ? 9 : 10; }

bool is_empty(const Channels& channels) { return std::ranges::count(channels, nullptr) == std::ssize(channels); }

class VertexExports {
public:
  VertexExports(IoBuilder& builder, HeldOutputs& outputs) : builder_(builder), outputs_(outputs) {}

  void run() {
    for (const unsigned location : {varying::edge_flag, varying::clip_vertex, varying::shading_rate})
      if (outputs_.written().has(location)) builder_.error("the output at location {} is not lowered", location);
    const Locations parameters = find_parameters();
    if (parameters.size() > max_parameters)
      return builder_.error("the shader has {} parameters, but the hardware takes {}", parameters.size(),
                            max_parameters);
    if (!builder_.target().has(Feature::AttributeRing)) {
      export_positions(must_release(parameters));
      return for_each_parameter(parameters, [&](unsigned slot, const Channels& channels) {
        builder_.export_channels(export_target::param0 + slot, channels);
      });
    }
    store_parameters(parameters);
    export_positions(must_release(parameters));
  }

private:
  Channels system_value(unsigned location) {
    return outputs_.is_system_value(location) ? outputs_.read(location) : Channels{};
  }

  /// Pixel shaders may start with the last position unless parameter exports hold them back.
  bool must_release(const Locations& parameters) const {
    const Target& target = builder_.target();
    if (target.has(Feature::AttributeRingBug) && parameters.size() != 0) return true;
    if (target.level() < Level::Gfx10 || (parameters.size() != 0 && !target.has(Feature::AttributeRing))) return false;
    return std::ranges::any_of(builder_.shader().body, [](const Instruction* instruction) {
      const bool is_access = instruction->family() == Family::Memory || instruction->family() == Family::Image;
      return is_access && instruction->has(Property::Acts);
    });
  }

  // ---- Positions ----

  Channels position() {
    Channels channels = system_value(varying::position);
    for (unsigned i = 0; i < channels.size(); ++i)
      if (!channels[i]) channels[i] = &builder_.constant(i == 3 ? one : 0);
    return channels;
  }

  Channels size_layer_and_viewport() {
    Instruction* layer = system_value(varying::layer)[0];
    Instruction* viewport = system_value(varying::viewport)[0];
    if (viewport && builder_.target().level() >= Level::Gfx9) {
      Instruction& shifted = builder_.compute(Op::ishl, {*std::exchange(viewport, nullptr), 16});
      layer = layer ? &builder_.compute(Op::ior, {*layer, shifted}) : &shifted;
    }
    return {system_value(varying::point_size)[0], nullptr, layer, viewport};
  }

  /// The cull distances follow the clip distances.
  Dwords distances() {
    const auto both_locations = [&](unsigned first) {
      Dwords dwords;
      std::ranges::copy(system_value(first + 1), std::ranges::copy(system_value(first), dwords.begin()).out);
      return dwords;
    };
    Dwords all = both_locations(varying::clip_distances);
    const Dwords cull = both_locations(varying::cull_distances);
    const unsigned written = outputs_.mask_of(varying::clip_distances) | outputs_.mask_of(varying::clip_distances + 1)
                                                                             << 4;
    const unsigned clip_count = header_number(builder_.shader(), "clip_distance_array_size", 0, max_distances,
                                              builder_.context().diagnostics, std::bit_width(written));
    for (unsigned i = 0; i < max_distances; ++i) {
      if (!cull[i]) continue;
      if (clip_count + i >= max_distances) {
        builder_.error("the shader has more than {} clip and cull distances", max_distances);
        break;
      }
      all[clip_count + i] = cull[i];
    }
    return all;
  }

  /// Those that are empty are left out, and the others move down.
  void export_positions(bool releases) {
    const Dwords far = distances();
    std::array<Channels, 4> vectors = {position(), size_layer_and_viewport(), Channels{far[0], far[1], far[2], far[3]},
                                       Channels{far[4], far[5], far[6], far[7]}};
    const auto count = static_cast<unsigned>(std::ranges::remove_if(vectors, is_empty).begin() - vectors.begin());
    for (unsigned i = 0; i < count; ++i) {
      const bool is_last = i + 1 == count;
      if (is_last && releases) builder_.release_stores();
      builder_.export_channels(export_target::pos0 + i, vectors[i], is_last ? export_flag::done : 0);
    }
  }

  // ---- Parameters ----

  Locations find_parameters() const {
    Locations varyings;
    outputs_.written().for_each([&](unsigned location) {
      if (outputs_.is_varying(location) && outputs_.mask_of(location)) varyings.add(location);
    });
    Locations parameters =
        listed_locations(builder_.shader(), "outputs_written", varyings, builder_.context().diagnostics);
    if (varyings.has(varying::primitive_id)) parameters.add(varying::primitive_id);
    parameters.remove(varying::position);
    parameters.remove(varying::point_size);
    return parameters;
  }

  template <typename Send>
  void for_each_parameter(const Locations& parameters, Send send) {
    parameters.for_each([&](unsigned location) {
      if (outputs_.mask_of(location)) send(parameters.slot_of(location), outputs_.read(location));
    });
  }

  /// Whole slots are stored, so that the cache need not read what they replace.
  void store_parameters(const Locations& parameters) {
    if (parameters.size() == 0) return;
    constexpr unsigned offset_bits = 15;
    constexpr unsigned offset_unit = 512;
    Instruction& ring = builder_.with_stride(builder_.descriptor(Ring::Attributes), slot_bytes * parameters.size());
    const Term group =
        builder_.multiply(builder_.field(builder_.argument(Role::gs_attr_offset), 0, offset_bits), offset_unit);
    Instruction& vertex = builder_.system_value(Op::load_local_invocation_index);
    for_each_parameter(parameters, [&](unsigned slot, const Channels& channels) {
      builder_.store_buffer({ring, 0, group, vertex, slot_bytes * slot}, builder_.gather(channels), Mode::ShaderOut,
                            {Access::Coherent, Access::Swizzled});
    });
  }

  IoBuilder& builder_;
  HeldOutputs& outputs_;
};

}  // namespace

void export_vertices(IoBuilder& builder, HeldOutputs& outputs) { VertexExports(builder, outputs).run(); }

Instruction& group_vertex_count(IoBuilder& builder) { return builder.field(builder.argument(Role::gs_tg_info), 12, 9); }

Instruction& group_primitive_count(IoBuilder& builder) {
  return builder.field(builder.argument(Role::gs_tg_info), 22, 9);
}

void allocate_exports(IoBuilder& builder, Term vertices, Term primitives) {
  constexpr unsigned allocation_request = 9;
  builder.send_message(allocation_request, builder.add(builder.multiply(primitives, 1 << 12), vertices));
}

Instruction& pack_primitive(IoBuilder& builder, std::span<const Term> vertices) {
  Instruction* word = &builder.value(vertices[0]);
  for (unsigned corner = 1; corner < vertices.size(); ++corner) {
    Instruction& shifted = builder.compute(Op::ishl, {vertices[corner], corner * bits_per_corner(builder.target())});
    word = &builder.compute(Op::ior, {*word, shifted});
  }
  return *word;
}

void export_primitive(IoBuilder& builder, Term word) {
  builder.export_channels(export_target::primitive, {&builder.value(word)}, export_flag::done);
}

Instruction& input_vertex(IoBuilder& builder, unsigned corner) {
  if (builder.target().level() >= Level::Gfx12) {
    const unsigned bits = bits_per_corner(builder.target());
    return builder.field(builder.argument(corner < 3 ? Role::gs_vertex_offset0 : Role::gs_vertex_offset3),
                         corner % 3 * bits, bits - 1);
  }
  constexpr Role pairs[] = {Role::gs_vertex_offset0, Role::gs_vertex_offset2, Role::gs_vertex_offset4};
  return builder.compute(Op::extract_u16, {builder.argument(pairs[corner / 2]), corner % 2});
}

}  // namespace aco::nir
