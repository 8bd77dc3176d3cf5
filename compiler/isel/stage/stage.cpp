// A program is one shader, two merged ones, or a ray-tracing shader and those that resume it. Each of the last has an
// entry of its own.
#include "compiler/isel/stage/stage.h"

#include <algorithm>

#include "compiler/isel/body.h"
#include "compiler/isel/stage/boundary.h"
#include "compiler/isel/subgroup/lanes.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco::isel {
namespace {

using nir::Op;
using nir::Role;

/// The shaders of a ray-tracing pipeline run in one wave, so the hungriest would set the occupancy of all.
constexpr uint16_t most_ray_tracing_vgprs = 128;

class StageSelection {
public:
  explicit StageSelection(Selector& selector)
      : selector_(selector), module_(selector.module()), info_(selector.program().info), target_(selector.target()) {}

  void run() {
    check_lds_size();
    if (module_.shaders.front().stage == SoftwareStage::RayTracing) return select_ray_tracing();
    check_float_modes();
    info_.is_later_part |= nir::is_second_half(module_, info_, target_);
    if (info_.hardware_stage == HardwareStage::Pixel) state_pixel_inputs(selector_);
    receive_arguments(selector_, module_.shaders.front());
    start_wave();
    if (nir::is_merged(info_.hardware_stage, target_))
      select_merged();
    else
      select(module_.shaders.front());
    end_program(selector_);
  }

private:
  void select(const nir::Shader& shader) {
    selector_.start_shader(shader);
    select_body(selector_);
  }

  void select_ray_tracing() {
    for (const nir::Shader& shader : module_.shaders) {
      if (&shader != module_.shaders.data())
        selector_.program().add_block().kind = {BlockKind::TopLevel, BlockKind::Resume};
      receive_arguments(selector_, shader);
      select(shader);
      end_program(selector_);
    }
    if (info_.max_vgprs == 0) info_.max_vgprs = most_ray_tracing_vgprs;
  }

  void check_lds_size() const {
    if (info_.lds_bytes <= target_.chip().max_lds) return;
    selector_.context().diagnostics.error({module_.shaders.front().line},
                                          "a workgroup needs {} bytes of LDS, but there are {}", info_.lds_bytes,
                                          target_.chip().max_lds);
  }

  /// NIR's float controls have three bits for each request, and two pairs of requests exclude each other.
  void check_float_modes() const {
    if (module_.shaders.size() < 2) return;
    constexpr uint64_t keep_denormals_or_round_to_even = 0b111 << 9 | 0b111 << 15;
    const uint64_t first = module_.shaders[0].number_field("float_controls_execution_mode");
    const uint64_t second = module_.shaders[1].number_field("float_controls_execution_mode");
    if (((first & second >> 3) | (second & first >> 3)) & keep_denormals_or_round_to_even)
      selector_.context().diagnostics.error({module_.shaders[1].line},
                                            "merged shaders share one float mode, but these ask for different ones");
  }

  void start_wave() {
    const SoftwareStage first = module_.shaders.front().stage;
    const bool makes_vertices = first == SoftwareStage::Vertex || first == SoftwareStage::TessEval;
    // The pixel shaders of a whole primitive wait for these waves. A prolog has raised the priority already.
    constexpr unsigned highest_priority = 3;
    if (makes_vertices && !info_.is_later_part) selector_.emit_immediate(Opcode::s_setprio, highest_priority);
    // On gfx10, all waves of a group must have started before one asks for export space. A geometry shader has a
    // barrier of its own before it asks.
    if (info_.hardware_stage == HardwareStage::NextGenGeometry && target_.level() == Level::Gfx10 && makes_vertices &&
        module_.shaders.size() == 1 && !nir::is_first_half(module_, info_, target_))
      selector_.emit(Opcode::s_barrier);
  }

  // ---- Merged stages ----

  /// Each of the two lowest bytes of merged_wave_info counts the lanes of one half.
  void enter_half(const nir::Shader& shader, unsigned half) {
    selector_.set_line(shader.line);
    const Operand counts = stage_argument(selector_, Role::merged_wave_info, shader, "a merged stage");
    selector_.begin_divergent_if(lowest_lanes(selector_, counts, 8 * half));
  }

  /// A wave without lanes in the second half ends instead, which counts as arriving.
  void await_first_half(Scope scope) {
    selector_.emit(Opcode::p_barrier)->barrier() = {{Storage::Shared, {Semantic::Acquire, Semantic::Release}, scope},
                                                    scope};
  }

  void select_merged() {
    const nir::Shader& last = module_.shaders.back();
    const bool has_second = last.stage == SoftwareStage::TessControl || last.stage == SoftwareStage::Geometry;
    // NGG's NIR picks its own lanes, since those that export are not those that the API's shader has.
    if (!has_second && !nir::is_first_half(module_, info_, target_)) return select(last);
    const nir::Shader* first = module_.shaders.size() == 2 || !has_second ? module_.shaders.data() : nullptr;
    const nir::OpSet last_ops(last);
    if (first && last.stage == SoftwareStage::TessControl && last_ops.has(Op::load_per_vertex_input))
      return select_in_same_lanes(*first, last, last_ops);

    if (first && !first->body.empty()) {
      enter_half(*first, 0);
      select(*first);
      selector_.end_if();
    }
    selector_.outputs().clear();
    if (!has_second) return selector_.start_shader(last);
    if (info_.hardware_stage == HardwareStage::NextGenGeometry) return select(last);
    enter_half(last, 1);
    if (passes_through_lds(first, last_ops)) await_first_half(Scope::Workgroup);
    select(last);
    selector_.end_if();
  }

  static bool passes_through_lds(const nir::Shader* first, const nir::OpSet& second_ops) {
    return second_ops.has_any({Op::load_shared, Op::load_shared2_amd}) &&
           (!first || nir::OpSet(*first).has_any({Op::store_shared, Op::store_shared2_amd}));
  }

  /// Where a patch has as many vertices before as after, each lane is the same vertex in both halves.
  void select_in_same_lanes(const nir::Shader& first, const nir::Shader& second, const nir::OpSet& second_ops) {
    enter_half(first, 0);
    select(first);
    const uint64_t patch_size = second.number_field("tcs_vertices_out");
    const bool are_patches_whole = patch_size != 0 && target_.wave_size() % patch_size == 0;
    if (passes_through_lds(&first, second_ops))
      await_first_half(are_patches_whole ? Scope::Subgroup : Scope::Workgroup);
    select(second);
    selector_.end_if();
  }

  Selector& selector_;
  const nir::Module& module_;
  ShaderInfo& info_;
  const Target& target_;
};

}  // namespace

void select_stage(Selector& selector) {
  if (nir::check_stages(selector.program(), selector.context().diagnostics)) StageSelection(selector).run();
}

}  // namespace aco::isel
