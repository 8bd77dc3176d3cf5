// `lower_io` numbers a location by its rank in a list. The lists that are written here have no holes, so that the
// number depends on the location alone. A built-in value that a fragment shader can read becomes one of the last
// varyings.
#include "compiler/nir/abi/varyings.h"

#include <algorithm>

#include "compiler/nir/abi/io/io_builder.h"
#include "compiler/nir/abi/layout.h"

namespace aco::nir {
namespace {

constexpr unsigned first_attribute = 15;

struct BuiltIn {
  unsigned location;
  unsigned parameter;
  std::string_view name;
};

constexpr BuiltIn built_ins[] = {
    {varying::cull_distances, 25, "the cull distances"}, {varying::cull_distances + 1, 26, "the cull distances"},
    {varying::clip_distances, 27, "the clip distances"}, {varying::clip_distances + 1, 28, "the clip distances"},
    {varying::point_coord, 29, "the point coordinate"},  {varying::viewport, 30, "the viewport index"},
    {varying::primitive_id, 31, "the primitive's id"},
};

const BuiltIn* built_in_at(unsigned location) {
  const BuiltIn* row = std::ranges::find(built_ins, location, &BuiltIn::location);
  return row != std::end(built_ins) ? row : nullptr;
}

class VaryingPlacement {
public:
  explicit VaryingPlacement(Transform& transform)
      : transform_(transform),
        shader_(transform.shader),
        builder_(transform.program, transform.shader, transform.context),
        is_vertex_(shader_.stage == SoftwareStage::Vertex) {}

  void run() {
    for (const Instruction* instruction : shader_.body)
      if (is_varying(*instruction)) note(IoAccess(*instruction));
    if (!is_vertex_) check_sources_of_blending();
    if (is_vertex_ && shader_.number_field("export_primitive_id")) export_primitive_id();
    for (Instruction* instruction : shader_.body) {
      builder_.move_to_line(instruction->line);
      builder_.visit(*instruction);
      if (needs_widening(*instruction))
        widen(*instruction);
      else if (is_vertex_)
        lower_in_vertex(*instruction);
      else
        lower_in_fragment(*instruction);
    }
    builder_.commit();
    write_header();
  }

private:
  bool is_varying(const Instruction& instruction) const {
    if (!is_io_access(instruction)) return false;
    return is_vertex_ ? instruction.is(Op::store_output) : !is_output(instruction);
  }

  /// The second source of blending takes the place of the second target, and the hardware then has no others.
  void check_sources_of_blending() {
    const auto is_second_source = [](const Instruction* each) {
      return each->is(Op::store_output) && IoAccess(*each).semantics.dual_source;
    };
    if (std::ranges::none_of(shader_.body, is_second_source)) return;
    for (const Instruction* instruction : shader_.body) {
      if (!instruction->is(Op::store_output)) continue;
      const IoAccess store(*instruction);
      const unsigned last = store.first_location() - store.semantics.dual_source + store.extent - 1;
      if (last > fragment_result::color0)
        transform_.error(*instruction, "with two sources of blending, colours can only go to location 0, not {}",
                         last - fragment_result::color0);
    }
  }

  void note(const IoAccess& access) {
    if (access.semantics.location < varying::first_generic) return;
    taken_.add(access.first_location(), access.extent);
    end_ = std::max(end_, access.first_location() + access.extent);
    if (access.first_location() + access.extent > varying::first_generic + max_parameters)
      transform_.error(access.instruction, "a varying's location must be below {}", max_parameters);
  }

  void move_to_parameter(Instruction& instruction) {
    transform_.apply("lower-interface/built-in-varying", instruction);
    const IoAccess access(instruction);
    const BuiltIn& built_in = *built_in_at(access.semantics.location);
    IoSemantics semantics = access.semantics;
    semantics.location = (varying::first_generic + built_in.parameter) & 0xff;
    semantics.no_varying = 0;
    instruction.set(Index::io_semantics, semantics);

    const IoAccess moved(instruction);
    end_ = std::max(end_, moved.first_location() + moved.extent);
    if (taken_.count(moved.first_location(), moved.extent) != 0)
      builder_.error("location {} carries {}, so no other varying can have it",
                     moved.first_location() - varying::first_generic, built_in.name);
  }

  /// The chips without 16-bit arithmetic cannot interpolate halves either.
  bool needs_widening(const Instruction& instruction) const {
    if (!is_io_access(instruction) || transform_.target().has(Feature::Alu16Bit)) return false;
    const IoAccess access(instruction);
    const auto type = instruction.get<ScalarType>(instruction.has_result() ? Index::dest_type : Index::src_type);
    return is_output(instruction) == is_vertex_ && access.value.bits == 16 && type.base == BaseType::Float &&
           access.semantics.location >= varying::first_generic && !access.semantics.high_16_bits;
  }

  void widen(const Instruction& access) {
    transform_.apply("lower-interface/wide-varying", access);
    constexpr ScalarType wide_type{BaseType::Float, 32};
    Instruction& wide = shader_.copy(access).set(Index::base, 0);
    if (!access.has_result()) {
      wide.sources[0] = builder_.compute(Op::f2f32, {*access.sources[0]});
      builder_.append(wide).set(Index::src_type, wide_type);
      return;
    }
    builder_.append(wide).set(Index::dest_type, wide_type).bits = 32;
    builder_.replace(access, builder_.compute(Op::f2f16, {wide}));
  }

  // ---- Vertices ----

  void export_primitive_id() {
    shader_.remove_field("export_primitive_id");
    move_to_parameter(
        builder_.emit(Op::store_output, {builder_.system_value(Op::load_primitive_id), builder_.constant(0)})
            .set(Index::wrmask, 1)
            .set(Index::range, 1)
            .set(Index::src_type, ScalarType{BaseType::Uint, 32})
            .set(Index::io_semantics, IoSemantics{.location = varying::primitive_id}));
  }

  void lower_in_vertex(Instruction& instruction) {
    builder_.append(instruction);
    auto semantics = instruction.get<IoSemantics>(Index::io_semantics);
    if (!instruction.is(Op::store_output) || semantics.location >= varying::first_generic) return;
    if (built_in_at(semantics.location) && !semantics.no_varying)
      move_to_parameter(builder_.append(shader_.copy(instruction)));
    semantics.no_varying = 1;
    instruction.set(Index::io_semantics, semantics);
  }

  // ---- Pixels ----

  void lower_in_fragment(Instruction& instruction) {
    const unsigned location = instruction.get<IoSemantics>(Index::io_semantics).location;
    if (instruction.is(Op::load_barycentric_at_sample)) return builder_.replace(instruction, at_sample(instruction));
    if (instruction.is(Op::load_primitive_id)) return builder_.replace(instruction, primitive_id());
    if (is_varying(instruction) && location == varying::layer)
      return builder_.replace(instruction, builder_.system_value(Op::load_layer_id));
    builder_.append(instruction);
    if (instruction.is(Op::store_output)) note_color(IoAccess(instruction));
    if (!is_varying(instruction)) return;
    instruction.set(Index::base, 0);
    if (built_in_at(location))
      move_to_parameter(instruction);
    else if (location < varying::first_generic)
      builder_.error("the ABI passes nothing to a fragment shader at location {}", location);
  }

  Instruction& primitive_id() {
    Instruction& load = builder_.emit(Op::load_input, {builder_.constant(0)}, 32, 1)
                            .set(Index::range, 1)
                            .set(Index::dest_type, ScalarType{BaseType::Uint, 32})
                            .set(Index::io_semantics, IoSemantics{.location = varying::primitive_id});
    move_to_parameter(load);
    return load;
  }

  Instruction& at_sample(const Instruction& load) {
    transform_.apply("lower-interface/at-sample", load);
    Instruction& table = builder_.alu(Op::pack_64_2x32, {builder_.argument(Role::ring_offsets)});
    Instruction& entry = builder_.value(builder_.multiply(builder_.compute(Op::iand, {load.sources[0], 15}), 8));
    Instruction& offset = builder_.emit(Op::load_global_amd, {table, entry}, 32, 2)
                              .set(Index::base, abi::sample_offsets)
                              .set(Index::access, AccessFlags{Access::ReadOnly, Access::Reorderable})
                              .set(Index::align_mul, 8);
    return builder_.emit(Op::load_barycentric_at_offset, {offset}, 32, 2)
        .set(Index::interp_mode, load.get(Index::interp_mode));
  }

  void note_color(const IoAccess& store) {
    const bool is_only_color = store.location == fragment_result::only_color;
    if (store.location < fragment_result::color0 && !is_only_color) return;
    const BaseType type = store.instruction.get<ScalarType>(Index::src_type).base;
    const ColorFormat format = type == BaseType::Float ? ColorFormat::Float16 : ColorFormat::ABGR32;
    const unsigned first = is_only_color ? 0 : store.first_location() - fragment_result::color0;
    for (unsigned color = first; color < std::min(first + store.extent, color_count); ++color)
      colors_[color] = std::max(colors_[color], format);
    // The second source of blending is exported in the first target's format.
    if (store.semantics.dual_source) colors_[0] = std::max(colors_[0], format);
  }

  // ---- The header ----

  void write_list(std::string_view key, unsigned first, unsigned end) {
    if (first < end)
      shader_.set_field(key, shader_.intern(fmt::format("{}-{}", first, end - 1)));
    else
      shader_.remove_field(key);
  }

  void write_header() {
    if (is_vertex_) {
      // What the source declares counts too, so that the size of a vertex does not depend on the optimiser.
      listed_locations(shader_, "outputs_written", {}, transform_.context.diagnostics).for_each([&](unsigned location) {
        end_ = std::max(end_, location + 1);
      });
      write_list("inputs_read", first_attribute, first_attribute + abi::max_vertex_attributes);
    }
    write_list(is_vertex_ ? "outputs_written" : "inputs_read", varying::first_generic, end_);

    uint32_t formats = 0;
    for (unsigned color = 0; color < color_count; ++color)
      formats |= static_cast<uint32_t>(colors_[color]) << 4 * color;
    if (formats != 0 && shader_.field("color_formats").empty())
      shader_.set_field("color_formats", shader_.intern(fmt::format("{:#x}", formats)));
  }

  Transform& transform_;
  Shader& shader_;
  IoBuilder builder_;
  const bool is_vertex_;
  /// The locations of the shader's own varyings.
  Locations taken_;
  /// The location after the last parameter.
  unsigned end_ = 0;
  std::array<ColorFormat, color_count> colors_ = {};
};

}  // namespace

void place_varyings(Transform& transform) {
  if (check_io_accesses(transform.shader, transform.context.diagnostics)) VaryingPlacement(transform).run();
}

}  // namespace aco::nir
