#include "compiler/pipeline/pass_table.h"

#include <algorithm>

#include "compiler/codec/emit.h"
#include "compiler/hw/clauses.h"
#include "compiler/hw/delay_alu.h"
#include "compiler/hw/hazards/nops.h"
#include "compiler/hw/layout/layout.h"
#include "compiler/hw/lower/lower.h"
#include "compiler/hw/merge_waits.h"
#include "compiler/hw/scalar_moves.h"
#include "compiler/hw/waitcnt/waitcnt.h"
#include "compiler/isel/select.h"
#include "compiler/nir/abi/lower_interface.h"
#include "compiler/nir/abi/lower_io.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/setup/divergence.h"
#include "compiler/nir/setup/lcssa.h"
#include "compiler/nir/setup/no_wrap.h"
#include "compiler/nir/setup/scalar_loads.h"
#include "compiler/nir/setup/scalar_phis.h"
#include "compiler/nir/setup/tidy_flow.h"
#include "compiler/opt/optimizer.h"
#include "compiler/opt/postra/postra.h"
#include "compiler/opt/value_numbering.h"
#include "compiler/ra/allocation.h"
#include "compiler/ra/spill/spilling.h"
#include "compiler/ra/ssa_elimination.h"
#include "compiler/sched/ilp.h"
#include "compiler/sched/scheduler.h"
#include "compiler/sched/vopd.h"
#include "compiler/support/spelling.h"
#include "compiler/wave/exec_mask.h"
#include "compiler/wave/lower_phis.h"
#include "compiler/wave/reduce_temp.h"

namespace aco {
namespace {

using enum Form;
using enum Feature;

constexpr std::nullopt_t any_chip = std::nullopt;
constexpr bool required = false;
constexpr bool optional = true;

constexpr Pass nir_pass(std::string_view name, void (*run)(Program&, PassContext&), bool is_optional,
                        std::string_view summary) {
  return {name, run, Form::Input, Form::Input, any_chip, is_optional, {}, summary};
}

// clang-format off
constexpr Pass passes[] = {
    nir_pass("nir-inline", nir::on_shaders<nir::inline_functions>, required,
     "Replace each call with the body of its function"),
    nir_pass("nir-vars-to-ssa", nir::on_shaders<nir::promote_variables>, required,
     "Turn variables whose offsets are all constant into values"),
    nir_pass("nir-lower-system-values", nir::on_shaders<nir::lower_system_values>, required,
     "Compute system values from those that the hardware has"),
    nir_pass("nir-scalarize", nir::on_shaders<nir::scalarize>, required,
     "Split ALU operations, constants and phis into their components"),
    nir_pass("nir-copy-prop", nir::on_shaders<nir::propagate_copies>, optional,
     "Read values where they are computed, not from moves and vectors"),
    nir_pass("nir-trivial-phis", nir::on_shaders<nir::remove_trivial_phis>, optional,
     "Remove phis that have only one value"),
    nir_pass("nir-dce", nir::on_shaders<nir::remove_dead_code>, optional,
     "Remove what nothing needs"),
    nir_pass("nir-dead-flow", nir::on_shaders<nir::remove_dead_flow>, optional,
     "Remove ifs and loops that decide nothing, and code that nothing reaches"),
    nir_pass("nir-cse", nir::on_shaders<nir::merge_equal_values>, optional,
     "Remove what is computed twice"),
    nir_pass("nir-if-to-select", nir::on_shaders<nir::flatten_ifs>, optional,
     "Replace small ifs with selects"),
    nir_pass("nir-algebraic", nir::on_shaders<nir::apply_algebra>, optional,
     "Apply the algebraic rules"),
    nir_pass("nir-fold-constants", nir::on_shaders<nir::fold_constants>, optional,
     "Compute operations on constants"),
    nir_pass("nir-undef", nir::on_shaders<nir::simplify_undefined>, optional,
     "Make use of undefined values"),
    nir_pass("nir-unroll", nir::on_shaders<nir::unroll_loops>, optional,
     "Unroll short loops with a known count"),
    nir_pass("nir-optimize", nir::on_shaders<nir::optimize>, optional,
     "Repeat those optimisations until nothing changes"),
    nir_pass("nir-read-only", nir::on_shaders<nir::mark_read_only_loads>, optional,
     "Mark the loads of memory that the shader cannot write"),
    nir_pass("nir-dead-stores", nir::on_shaders<nir::remove_dead_stores>, optional,
     "Remove stores that are overwritten before anything reads them"),
    nir_pass("nir-lower-arrays", nir::on_shaders<nir::lower_arrays>, required,
     "Put the remaining variables in registers, constant data or scratch"),
    nir_pass("nir-narrow-textures", nir::on_shaders<nir::narrow_textures>, optional,
     "Fold conversions from and to 16 bits into textures and images"),
    nir_pass("nir-lower-textures", nir::on_shaders<nir::lower_textures>, required,
     "Give textures and images the coordinates that the hardware takes"),
    nir_pass("nir-lower-subgroups", nir::on_shaders<nir::lower_subgroups>, required,
     "Express subgroup operations with those that selection has"),
    nir_pass("nir-lower-int64", nir::on_shaders<nir::lower_int64>, optional,
     "Compute with 32 bits where a 64-bit operation needs no more"),
    nir_pass("nir-div-by-const", nir::on_shaders<nir::divide_by_constants>, optional,
     "Divide by constants with products and shifts"),
    nir_pass("nir-lower-division", nir::on_shaders<nir::lower_division>, required,
     "Compute integer quotients and remainders"),
    nir_pass("nir-lower-flrp", nir::on_shaders<nir::lower_flrp>, required,
     "Express linear interpolation with sums and products"),
    nir_pass("nir-lower-alu", nir::on_shaders<nir::lower_alu>, required,
     "Replace the other ALU operations that the hardware lacks"),
    nir_pass("nir-optimize-lowered", nir::on_shaders<nir::optimize>, optional,
     "Optimise again"),
    nir_pass("nir-shrink-loads", nir::on_shaders<nir::shrink_loads>, optional,
     "Load only the components that are read"),
    nir_pass("nir-hoist", nir::on_shaders<nir::hoist_loads>, optional,
     "Load uniforms before their loop"),
    nir_pass("nir-vectorize", nir::on_shaders<nir::vectorize_accesses>, optional,
     "Join loads and stores of neighbouring memory"),
    nir_pass("nir-lower-interface", nir::lower_interface, required,
     "Lower descriptors, addresses, inputs and outputs by the ABI"),
    nir_pass("nir-optimize-interface", nir::on_shaders<nir::optimize>, optional,
     "Optimise again"),
    nir_pass("nir-hoist-descriptors", nir::on_shaders<nir::hoist_descriptors>, optional,
     "Load descriptors before their loop"),
    nir_pass("nir-uniform-atomics", nir::on_shaders<nir::merge_uniform_atomics>, optional,
     "Let one lane do an atomic that is the same in all"),
    nir_pass("nir-late-algebraic", nir::on_shaders<nir::apply_late_algebra>, optional,
     "Apply the rules that suit selection but hide others"),
    nir_pass("nir-pair-halves", nir::on_shaders<nir::pair_halves>, optional,
     "Join operations on 16 bits for packed math"),
    nir_pass("nir-sink", nir::on_shaders<nir::sink_values>, optional,
     "Move cheap values into the blocks that read them"),
    nir_pass("nir-move", nir::on_shaders<nir::move_values>, optional,
     "Move cheap values down to their first reader"),
    nir_pass("nir-quad-coordinates", nir::on_shaders<nir::keep_quad_coordinates>, optional,
     "Compute coordinates before divergent control flow, for whole quads"),

    nir_pass("nir-lower-io", nir::lower_io, required,
     "Turn inputs, outputs and system values into what the hardware's stage has"),
    nir_pass("nir-tidy-flow", nir::tidy_flow, optional,
     "Straighten the code around jumps; give every loop an exit"),
    nir_pass("nir-scalar-phis", nir::split_phis, optional,
     "Split vector phis into one for each component"),
    nir_pass("nir-lcssa", nir::close_loops, required,
     "Make values leave loops through phis"),
    nir_pass("nir-divergence", nir::mark_divergence, required,
     "Mark the values, blocks and loops in which lanes may differ"),
    nir_pass("nir-no-wrap", nir::mark_no_wrap, optional,
     "Mark the additions in offsets that cannot wrap"),
    nir_pass("nir-scalar-loads", nir::choose_scalar_loads, optional,
     "Mark the uniform loads that may be scalar"),

//   name         function           needs      leaves     only with
    {"isel",      select_instructions, Form::Input, Selected,  any_chip,    required,
     {"instruction_selection", "select_program"}, "Select instructions for NIR"},
    {"lower-phis", lower_phis,       Selected,  Selected,  any_chip,    required,
     {"lower_phis"}, "Move phis of lane masks and other SGPRs to the linear CFG"},
    {"vn",        number_values,     Selected,  Selected,  any_chip,    optional,
     {"value_numbering"}, "Remove instructions that repeat an earlier one"},
    {"opt",       optimize,          Selected,  Selected,  any_chip,    optional,
     {"optimize"}, "Propagate, fold and fuse instructions; remove dead code"},
    {"reduce-temp", provide_workspaces, Selected, Selected, any_chip,   required,
     {"setup_reduce_temp"}, "Give reductions and their kin linear VGPRs to work in"},
    {"exec-mask", insert_exec_masks, Selected,  Masked,    any_chip,    required,
     {"insert_exec_mask"}, "Make control flow, discards and whole-quad mode explicit in exec"},
    {"spill",     spill_registers,   Masked,    Masked,    any_chip,    required,
     {}, "Lower the register demand to the limits"},
    {"sched",     schedule_for_latency, Masked, Masked,    any_chip,    optional,
     {"schedule_program"}, "Reorder instructions to hide latency, within a budget of registers"},
    {"ra",        allocate_registers, Masked,   Allocated, any_chip,    required,
     {"register_allocation"}, "Give every value a register"},
    {"opt-postra", optimize_allocated, Allocated, Allocated, any_chip,  optional,
     {"optimize_postRA"}, "Reuse conditions in scc and vcc; compute masks straight into exec"},
    {"ssa-elim",  eliminate_ssa,     Allocated, OutOfSsa,  any_chip,    required,
     {"ssa_elimination"}, "Turn phis into copies; remove empty blocks and needless exec writes"},
    {"lower-hw",  lower_to_hardware, OutOfSsa,  Hardware,  any_chip,    required,
     {"lower_to_hw_instr"}, "Replace pseudo-instructions with machine instructions"},
    {"scalar-moves", remove_scalar_moves, Hardware, Hardware, any_chip, optional,
     {}, "Remove moves between scalar registers that the code can do without"},
    {"vopd",      pair_instructions, Hardware,  Hardware,  Vopd,        optional,
     {"schedule_vopd"}, "Pair VALU instructions for dual issue in wave32"},
    {"sched-ilp", schedule_for_ilp,  Hardware,  Hardware,  any_chip,    optional,
     {"schedule_ilp"}, "Reorder machine instructions so that fewer of them wait"},
    {"waitcnt",   insert_waits,      Hardware,  Hardware,  any_chip,    required,
     {"insert_waitcnt", "insert_wait_states"}, "Wait for pending results and for the memory model"},
    {"merge-waits", merge_waits,     Hardware,  Hardware,  any_chip,    optional,
     {}, "Join waits that only a little arithmetic keeps apart"},
    {"nops",      cure_hazards,      Hardware,  Hardware,  any_chip,    required,
     {"insert_NOPs"}, "Cure hardware hazards"},
    {"clauses",   form_clauses,      Hardware,  Hardware,  HardClauses, optional,
     {"form_hard_clauses"}, "Group memory instructions with s_clause"},
    {"delay-alu", insert_alu_delays, Hardware,  Hardware,  DelayAlu,    optional,
     {"insert_delay_alu"}, "Announce ALU dependences with s_delay_alu"},
    {"layout",    lay_out,           Hardware,  Hardware,  any_chip,    required,
     {}, "Set prefetch modes; turn far branches into long jumps"},
    {"emit",      emit_binary,       Hardware,  Hardware,  any_chip,    required,
     {"emit_program"}, "Pad, encode and fill in addresses"},
};
// clang-format on

consteval const Pass& pass_named(std::string_view name) { return *std::ranges::find(passes, name, &Pass::name); }

consteval Pass for_mali(Pass pass) {
  pass.pipeline = Pipeline::Mali;
  return pass;
}

consteval Pass shared(std::string_view name) { return for_mali(pass_named(name)); }

template <nir::ShaderPass Run>
consteval Pass mali_pass(std::string_view name, std::string_view summary, bool changes_vertices = false) {
  Pass pass = for_mali(nir_pass(name, nir::on_shaders<Run>, required, summary));
  pass.changes_vertices = changes_vertices;
  return pass;
}

// clang-format off
constexpr Pass mali_passes[] = {
    shared("nir-inline"),
    mali_pass<nir::mali::transform_viewport>("mali-viewport", "Take a vertex's position to the screen", true),
    mali_pass<nir::mali::clamp_point_size>("mali-point-size", "Keep a point's size at 1 or above", true),
    shared("nir-vars-to-ssa"),
    mali_pass<nir::mali::lower_io>("mali-io", "Number the inputs and outputs; store each output once"),
    mali_pass<nir::mali::lower_buffers>("mali-buffers", "Reach storage buffers by their addresses"),
    shared("nir-scalarize"),
    shared("nir-copy-prop"),
    shared("nir-trivial-phis"),
    shared("nir-dce"),
    shared("nir-dead-flow"),
    shared("nir-cse"),
    shared("nir-if-to-select"),
    shared("nir-algebraic"),
    shared("nir-fold-constants"),
    shared("nir-undef"),
    shared("nir-unroll"),
    shared("nir-optimize"),
    shared("nir-lower-arrays"),
    shared("nir-div-by-const"),
    shared("nir-lower-division"),
    mali_pass<nir::mali::lower_textures>("mali-textures", "Remove projectors, a cube's derivatives and sizes of levels"),
    shared("nir-lower-flrp"),
    shared("nir-optimize-lowered"),
    shared("nir-shrink-loads"),
    shared("nir-late-algebraic"),
    shared("nir-sink"),
    shared("nir-move"),
    mali_pass<nir::mali::leave_ssa>("mali-out-of-ssa", "Replace phis with registers"),
};
// clang-format on

consteval bool runs_before(std::string_view earlier, std::string_view later) {
  return &pass_named(earlier) < &pass_named(later);
}

consteval bool forms_connect() {
  const auto differ = [](const Pass& pass, const Pass& next) { return next.needs != pass.leaves; };
  return std::ranges::adjacent_find(passes, differ) == std::end(passes);
}

static_assert(forms_connect(), "each pass needs the form that the one before it leaves");
static_assert(runs_before("sched-ilp", "waitcnt"), "waits and cures hold for one order of the instructions");
static_assert(runs_before("merge-waits", "nops"), "a wait may be the wait state that cures a hazard");
static_assert(runs_before("waitcnt", "nops"), "waits cure some hazards");
static_assert(runs_before("nops", "clauses"), "nothing may be inserted into a clause");
static_assert(runs_before("clauses", "delay-alu"), "a delay counts the instructions up to the one that it is for");
static_assert(runs_before("delay-alu", "layout"), "the reach of a branch depends on the final size of the code");

}  // namespace

std::span<const Pass> all_passes(Pipeline pipeline) {
  if (pipeline == Pipeline::Mali) return mali_passes;
  return passes;
}

const Pass* find_pass(std::string_view name, Pipeline pipeline) {
  const auto is_wanted = [&](std::string_view known) { return !known.empty() && equal_ignoring_case(known, name); };
  for (const Pass& pass : all_passes(pipeline))
    if (is_wanted(pass.name) || std::ranges::any_of(pass.aliases, is_wanted)) return &pass;
  return nullptr;
}

Pass make_added_pass(std::string_view name, void (*run)(Program&, PassContext&), const Pass& follows,
                     std::string_view summary) {
  return {name, run, follows.leaves, follows.leaves, any_chip, required, {}, summary, &follows};
}

std::string suggest_pass(std::string_view misspelt, Pipeline pipeline) {
  if (find_pass(misspelt, pipeline == Pipeline::Mali ? Pipeline::Amd : Pipeline::Mali))
    return pipeline == Pipeline::Mali ? "; the Mali pipeline lacks it" : "; only the Mali pipeline has it";
  NearestName nearest(misspelt);
  for (const Pass& pass : all_passes(pipeline)) {
    nearest.consider(pass.name);
    for (std::string_view alias : pass.aliases)
      if (!alias.empty()) nearest.consider(alias);
  }
  return nearest.suggestion();
}

std::string_view describe(Form form) {
  switch (form) {
  case Form::Input: return "NIR";
  case Selected: return "IR without exec masks";
  case Masked: return "IR with exec masks and no registers";
  case Allocated: return "SSA with registers";
  case OutOfSsa: return "IR without phis";
  case Hardware: break;
  }
  return "machine instructions";
}

std::optional<std::string> why_cannot_run(const Pass& pass, Form form) {
  if (pass.needs == form) return std::nullopt;
  if (pass.needs == Form::Input) return fmt::format("'{}' needs NIR, but would get {}", pass.name, describe(form));
  const Pass* maker = std::ranges::find_if(passes, [&](const Pass& other) { return other.leaves == pass.needs; });
  return fmt::format("'{}' needs {}, which '{}' makes, but would get {}", pass.name, describe(maker->leaves),
                     maker->name, describe(form));
}

Point Point::before_set_up() { return before(pass_named("nir-lower-io")); }
Point Point::before_isel() { return before(pass_named("isel")); }
Point Point::after_isel() { return after(pass_named("isel")); }
Point Point::after_ra() { return after(pass_named("ra")); }
Point Point::before_emit() { return before(pass_named("emit")); }
Point Point::after_spill() { return after(pass_named("spill")); }

std::string_view Point::last_pass() const { return next_ == all_passes(pipeline_).data() ? "" : (next_ - 1)->name; }

Form Point::form() const { return next_ == all_passes(pipeline_).data() ? next_->needs : (next_ - 1)->leaves; }

std::string Point::describe() const {
  if (*this == first(pipeline_) || *this == before_set_up() || *this == before_isel())
    return fmt::format("before '{}'", next_->name);
  return fmt::format("after '{}'", last_pass());
}

}  // namespace aco
