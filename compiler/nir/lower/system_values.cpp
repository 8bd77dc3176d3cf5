// nir-lower-system-values: computes the system values that need no argument of their own, and those that the
// workgroup's size decides. It comes early so that the optimiser sees the arithmetic; `nir-lower-interface` reads the
// others.
//
// It also notes in the header what the optimiser must not change by dropping an access: that the shader runs for each
// sample, and which outputs a vertex has.
#include <algorithm>

#include "compiler/nir/abi/io/slots.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

class SystemValueExpansion {
public:
  explicit SystemValueExpansion(Transform& transform)
      : transform_(transform),
        shader_(transform.shader),
        info_(transform.program.info),
        rewriter_(transform.shader),
        is_read_where_flat_(transform.scratch(), shader_.id_count()) {}

  void run() {
    const bool has_workgroup = shader_.stage == SoftwareStage::Compute && info_.workgroup_size() != 0;
    if (has_workgroup) find_flat_reads();
    for (Instruction* instruction : shader_.body) {
      rewriter_.visit(*instruction);
      Instruction* value = has_workgroup                              ? of_workgroup(*instruction)
                           : shader_.stage == SoftwareStage::Fragment ? of_pixel(*instruction)
                                                                      : nullptr;
      if (instruction->is(Op::load_subgroup_size) &&
          transform_.may_apply("lower-system-values/subgroup-size", *instruction))
        value = &rewriter_.constant(transform_.target().wave_size());
      if (value)
        rewriter_.replace(*instruction, *value);
      else
        rewriter_.append(*instruction);
    }
    rewriter_.commit();
    if (shader_.stage == SoftwareStage::Vertex && shader_.is_portable()) list_outputs();
  }

private:
  // ---- Workgroups ----

  bool is_flat(unsigned axis) const { return info_.workgroup[axis] == 1; }

  void find_flat_reads() {
    for (const Instruction* reader : shader_.body) {
      for (size_t i = 0; i < reader->sources.size(); ++i) {
        const Source source = reader->sources[i];
        for (unsigned j = 0; source->is(Op::load_local_invocation_id) && j < reader->components_read(i); ++j)
          is_read_where_flat_[source->id] |= is_flat(source.swizzle[j]);
      }
    }
  }

  Instruction& load_triple(Op op) { return rewriter_.emit(op, {}, 32, 3); }

  Instruction& local_id() {
    const Source loaded = load_triple(Op::load_local_invocation_id);
    std::array<Source, 3> ids;
    for (unsigned axis = 0; axis < ids.size(); ++axis)
      ids[axis] = is_flat(axis) ? rewriter_.constant(0) : loaded.component(axis);
    return rewriter_.vector(ids);
  }

  Instruction& global_id() {
    const Source group = load_triple(Op::load_workgroup_id);
    const Source local = load_triple(Op::load_local_invocation_id);
    std::array<Source, 3> ids;
    for (unsigned axis = 0; axis < ids.size(); ++axis) {
      ids[axis] = group.component(axis);
      if (is_flat(axis)) continue;
      Instruction& first = rewriter_.compute(Op::imul, {ids[axis], info_.workgroup[axis]});
      ids[axis] = rewriter_.compute(Op::iadd, {first, local.component(axis)});
    }
    return rewriter_.vector(ids);
  }

  Instruction* of_workgroup(const Instruction& load) {
    const unsigned waves = divide_rounding_up(info_.workgroup_size(), transform_.target().wave_size());
    switch (load.op) {
    case Op::load_global_invocation_id:
      return transform_.may_apply("lower-system-values/global-id", load) ? &global_id() : nullptr;
    case Op::load_local_invocation_id:
      if (!is_read_where_flat_[load.id] || !transform_.may_apply("lower-system-values/flat-local-id", load)) break;
      return &local_id();
    case Op::load_local_invocation_index:
      if (!is_flat(1) || !is_flat(2) || !transform_.may_apply("lower-system-values/row-index", load)) break;
      return is_flat(0) ? &rewriter_.constant(0) : &rewriter_.component(load_triple(Op::load_local_invocation_id), 0);
    case Op::load_num_subgroups:
      return transform_.may_apply("lower-system-values/subgroup-count", load) ? &rewriter_.constant(waves) : nullptr;
    case Op::load_subgroup_id:
      if (waves != 1 || !transform_.may_apply("lower-system-values/only-subgroup", load)) break;
      return &rewriter_.constant(0);
    default: break;
    }
    return nullptr;
  }

  // ---- Pixels ----

  Instruction* of_pixel(const Instruction& load) {
    if (load.is(Op::load_sample_pos) || load.is(Op::load_sample_id) || load.is(Op::load_barycentric_sample))
      shader_.set_field("uses_sample_shading", "true");
    if (load.is(Op::load_sample_pos)) {
      transform_.apply("lower-system-values/sample-position", load);
      return &rewriter_.alu(Op::ffract, {rewriter_.emit(Op::load_frag_coord, {}, 32, 4)}, 2);
    }
    if (!load.is(Op::load_point_coord)) return nullptr;
    transform_.apply("lower-system-values/point-coordinate", load);
    Instruction& centre =
        rewriter_.emit(Op::load_barycentric_pixel, {}, 32, 2).set(Index::interp_mode, Interpolation::Smooth);
    return &rewriter_.emit(Op::load_interpolated_input, {centre, rewriter_.constant(0)}, 32, 2)
                .set(Index::dest_type, ScalarType{BaseType::Float, 32})
                .set(Index::io_semantics, IoSemantics{.location = varying::point_coord});
  }

  // ---- Vertices ----

  void list_outputs() {
    if (!shader_.field("outputs_written").empty() || !check_io_accesses(shader_, transform_.context.diagnostics))
      return;
    std::vector<unsigned> locations;
    locations_accessed(shader_, {Op::store_output}).for_each([&](unsigned location) {
      if (location < varying::first_patch) locations.push_back(location);
    });
    std::string list;
    for (const unsigned location : locations)
      list += fmt::format("{}{}", list.empty() ? "" : ",", location);
    if (!list.empty()) shader_.set_field("outputs_written", shader_.intern(list));
  }

  Transform& transform_;
  Shader& shader_;
  const ShaderInfo& info_;
  Rewriter rewriter_;
  /// For a load of the local id: something reads an axis along which the workgroup has one invocation.
  IdTable<ValueId, bool> is_read_where_flat_;
};

}  // namespace

void lower_system_values(Transform& transform) { SystemValueExpansion(transform).run(); }

}  // namespace aco::nir
