// Vertex and tessellation evaluation shaders. They differ in their inputs, and their outputs go where the next stage
// wants them: to LDS, to registers, to the ring of a geometry shader, or to the rasteriser.
#include <algorithm>

#include "compiler/nir/abi/io/patches.h"
#include "compiler/nir/abi/io/stage_io.h"
#include "compiler/nir/abi/io/vertex_exports.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco::nir {
namespace {

constexpr unsigned largest_ngg_group = 256;

class VertexIo final : public StageIo {
public:
  VertexIo(IoBuilder& builder, const VertexLink* link)
      : builder_(builder),
        shader_(builder.shader()),
        diagnostics_(builder.context().diagnostics),
        ops_(shader_),
        outputs_(builder),
        is_evaluation_(shader_.stage == SoftwareStage::TessEval),
        is_last_(!link && is_exporting(builder.hardware_stage()) &&
                 !is_first_half(builder.module(), builder.program().info, builder.target())),
        is_ngg_(is_last_ && builder.hardware_stage() == HardwareStage::NextGenGeometry) {
    if (link)
      link_ = *link;
    else if (!is_last_)
      link_.in_memory = listed_locations(shader_, "outputs_written", outputs_.written(), diagnostics_);
    if (is_evaluation_ && ops_.has_any({Op::load_input, Op::load_per_vertex_input}))
      patch_ = off_chip_layout(shader_, diagnostics_);
    if (!is_evaluation_) {
      attributes_ =
          listed_locations(shader_, "inputs_read", locations_accessed(shader_, {Op::load_input}), diagnostics_);
      per_instance_ = listed_locations(shader_, "instance_rate_inputs", {}, diagnostics_);
    }
    const bool exports_id = is_last_ && shader_.number_field("export_primitive_id");
    if (is_ngg_) start_ngg(!is_evaluation_ && (exports_id || ops_.has(Op::load_primitive_id)));
    if (exports_id) outputs_.set(varying::primitive_id, primitive_id());
  }

  bool lower(Instruction& instruction) override {
    if (instruction.is(Op::load_primitive_id) && id_from_lds_) {
      builder_.replace(instruction, *id_from_lds_);
    } else if (instruction.is(Op::load_input) || (is_evaluation_ && instruction.is(Op::load_per_vertex_input))) {
      const IoAccess load(instruction);
      builder_.replace(instruction, is_evaluation_ ? load_from_patch(load) : load_attribute(load));
    } else {
      return outputs_.lower(instruction);
    }
    return true;
  }

  void finish() override {
    if (is_last_)
      export_vertices(builder_, outputs_);
    else if (builder_.hardware_stage() == HardwareStage::Export)
      store_to_ring();
    else
      store_to_lds();
    leave_in_registers();
    if (is_ngg_) builder_.end_if();
  }

private:
  // ---- Inputs ----

  Instruction& load_from_patch(const IoAccess& load) {
    check_linked(builder_, load, patch_.locations_for(load), load.vertex ? "inputs_read" : "patch_inputs_read");
    BufferPlace place = off_chip_place(builder_, patch_, load);
    Dwords dwords = {};
    for (unsigned first = 0; first < load.dwords; first += 4, place.base += slot_bytes) {
      Instruction& run =
          builder_.load_buffer(place, std::min(load.dwords - first, 4U), Mode::ShaderIn, Access::Coherent);
      for (unsigned i = 0; i < run.components; ++i)
        dwords[first + i] = &builder_.component(run, i);
    }
    return builder_.put_together(load, dwords);
  }

  /// The attribute's descriptor converts its format.
  Instruction& fetch(unsigned location, unsigned channels) {
    const bool is_per_instance = per_instance_.has(location);
    Instruction& index =
        builder_.compute(Op::iadd, {vertex_argument(builder_, is_per_instance ? Role::instance_id : Role::vertex_id),
                                    builder_.argument(is_per_instance ? Role::start_instance : Role::base_vertex)});
    constexpr unsigned descriptor_bytes = 16;
    Instruction& offset = builder_.constant(uint64_t{descriptor_bytes} * attributes_.slot_of(location));
    Instruction& descriptor = builder_.emit(Op::load_smem_amd, {builder_.argument(Role::vertex_buffers), offset}, 32, 4)
                                  .set(Index::align_mul, descriptor_bytes);
    return builder_.load_buffer({descriptor, 0, 0, index}, channels, Mode::ShaderIn,
                                {Access::UsesFormat, Access::Reorderable});
  }

  Instruction& load_attribute(const IoAccess& load) {
    check_linked(builder_, load, attributes_, "inputs_read");
    return choose_by_offset(builder_, load, [&](unsigned offset) -> Instruction& {
      Dwords dwords = {};
      Instruction* channels = nullptr;
      const unsigned end = load.first_dword + load.dwords;
      for (unsigned position = load.first_dword; position < end; ++position) {
        if (!channels || position % 4 == 0)
          channels = &fetch(load.first_location() + offset + position / 4, std::min(end - position / 4 * 4, 4U));
        dwords[position - load.first_dword] = &builder_.component(*channels, position % 4);
      }
      if (load.value.bits != 16) return builder_.put_together(load, dwords);
      const BaseType type = load.instruction.get<ScalarType>(Index::dest_type).base;
      return builder_.alu(type == BaseType::Int || type == BaseType::Uint ? Op::u2u16 : Op::f2f16,
                          {builder_.gather(std::span(dwords).first(load.dwords))}, load.dwords);
    });
  }

  Instruction& primitive_id() {
    return id_from_lds_ ? *id_from_lds_ : builder_.argument(is_evaluation_ ? Role::tes_patch_id : Role::vs_prim_id);
  }

  // ---- NGG ----

  /// Usually the hardware is in passthrough mode: it hands each lane its primitive as it wants it back, and from gfx11
  /// on it makes room for the exports by itself. That mode has no LDS, through which a primitive's id reaches a vertex.
  void start_ngg(bool passes_primitive_id) {
    if (passes_primitive_id || builder_.target().level() < Level::Gfx11) {
      builder_.begin_if(builder_.compute(Op::ieq, {builder_.system_value(Op::load_subgroup_id), 0}));
      allocate_exports(builder_, group_vertex_count(builder_), group_primitive_count(builder_));
      builder_.end_if();
    }
    builder_.begin_lanes(1);
    if (passes_primitive_id)
      export_primitive_and_pass_id();
    else
      export_primitive(builder_, builder_.argument(Role::gs_vertex_offset0));
    builder_.end_if();
    if (passes_primitive_id) builder_.await_lds();
    builder_.begin_lanes(0);
    if (passes_primitive_id)
      id_from_lds_ =
          &builder_.load_lds(builder_.multiply(builder_.system_value(Op::load_local_invocation_index), 4), 0);
  }

  /// The first vertex provokes, and the driver keeps primitives from sharing it.
  void export_primitive_and_pass_id() {
    std::array<Term, 3> corners = {0, 0, 0};
    const unsigned count = vertices_of_primitive(shader_, "input_primitive", diagnostics_);
    for (unsigned corner = 0; corner < count; ++corner)
      corners[corner] = input_vertex(builder_, corner);
    export_primitive(builder_, pack_primitive(builder_, std::span(corners).first(count)));
    builder_.store_lds(builder_.multiply(corners[0], 4), 0, builder_.argument(Role::gs_prim_id));
    uint32_t& lds_bytes = builder_.program().info.lds_bytes;
    lds_bytes = std::max(lds_bytes, 4 * largest_ngg_group);
  }

  // ---- Outputs for another shader ----

  void store_to_ring() {
    link_.in_memory.for_each([&](unsigned location) {
      const Channels channels = outputs_.read(location);
      for (unsigned i = 0; i < channels.size(); ++i) {
        if (!channels[i]) continue;
        builder_.store_buffer({builder_.descriptor(Ring::EsOutputs), 0, builder_.argument(Role::es2gs_offset), 0,
                               slot_bytes * link_.in_memory.slot_of(location) + 4 * i},
                              *channels[i], Mode::ShaderOut, {Access::Coherent, Access::NonTemporal, Access::Swizzled});
      }
    });
  }

  void store_to_lds() {
    if (link_.in_memory.size() == 0) return;
    Instruction& vertex = builder_.module().find_argument(Role::vs_rel_patch_id)
                              ? vertex_argument(builder_, Role::vs_rel_patch_id)
                              : builder_.system_value(Op::load_local_invocation_index);
    Instruction& address = builder_.value(builder_.multiply(vertex, link_.lds_vertex_stride()));
    link_.in_memory.for_each([&](unsigned location) {
      builder_.store_lds(address, slot_bytes * link_.in_memory.slot_of(location), outputs_.read(location));
    });
  }

  void leave_in_registers() {
    link_.in_registers.for_each([&](unsigned location) { outputs_.store_again(location); });
  }

  IoBuilder& builder_;
  const Shader& shader_;
  Diagnostics& diagnostics_;
  const OpSet ops_;
  HeldOutputs outputs_;
  const bool is_evaluation_;
  /// The rasteriser comes next.
  const bool is_last_;
  const bool is_ngg_;
  VertexLink link_;
  PatchLayout patch_;
  Locations attributes_;
  Locations per_instance_;
  Instruction* id_from_lds_ = nullptr;
};

}  // namespace

std::unique_ptr<StageIo> make_vertex_io(IoBuilder& builder, const VertexLink* link) {
  return std::make_unique<VertexIo>(builder, link);
}

}  // namespace aco::nir
