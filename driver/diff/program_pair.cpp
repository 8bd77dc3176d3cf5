#include "driver/diff/program_pair.h"

#include "compiler/verify/verify.h"
#include "driver/entry.h"
#include "driver/execute/executable.h"

namespace aco {
namespace {

/// One dump, and how to read it.
struct Reading {
  Reading(Side side, const Chip* chip) {
    // A disassembly takes its stage and wave size from the dumps before it, and NIR its arguments from those after it.
    const bool is_nir = side.dump->kind == DumpKind::Nir;
    const bool needs_earlier = side.dump->kind == DumpKind::Disassembly;
    for (const Dump& dump : side.shader->text.dumps)
      if (is_nir || dump.kind == DumpKind::Nir || &dump == side.dump || (needs_earlier && &dump < side.dump))
        text.dumps.push_back(dump);
    std::optional<Point> start;
    if (side.dump->kind != DumpKind::Bare && side.dump->kind != DumpKind::Spirv)
      start = is_nir ? Point::before_isel() : Point::before_emit();
    Diagnostics left_to_compile;
    const std::optional<Entry> entry = find_entry(text, start, chip, left_to_compile);
    if (entry) header = entry->header;
    point = entry ? entry->point : start;
  }

  ShaderText text;
  Header header;
  std::optional<Point> point;
};

Result load(Compiler& compiler, const Reading& reading, const Options& target) {
  Options options = target;
  options.passes.start = reading.point;
  options.passes.stop = reading.point.value_or(Point::last());
  const bool needs_selection = options.passes.stop.form() == Form::Input;
  options.tolerates_invalid_input = !needs_selection;
  Result result = compiler.compile(reading.text, options);
  if (result.program && !make_executable(*result.program, result.diagnostics)) result.program.reset();
  if (!result.program || result.diagnostics.messages().empty()) return result;

  Diagnostics faults;
  PassContext context{faults, compiler.scratch()};
  verify_structure(*result.program, context);
  context.scratch.reset();
  return faults.has_errors() ? Result{.diagnostics = std::move(faults)} : std::move(result);
}

/// Fills in what neither the dump nor a NIR header has said.
void complete_info(ShaderInfo& info, const Reading& reading, const ShaderInfo& other, bool other_has_stage) {
  // The stage of machine code is a guess, which is better than the default.
  if (!reading.header.has_stage && (other_has_stage || info.hardware_stage == HardwareStage::Compute)) {
    info.software_stages = other.software_stages;
    info.hardware_stage = other.hardware_stage;
  }
  if (reading.text.find(DumpKind::Nir)) return;
  if (!reading.header.has_float_mode) info.float_mode = other.float_mode;
  if (!info.workgroup_size()) std::ranges::copy(other.workgroup, info.workgroup);
  if (!info.lds_bytes) info.lds_bytes = other.lds_bytes;
  if (!info.scratch_bytes) info.scratch_bytes = other.scratch_bytes;
  if (!info.pixel_inputs) info.pixel_inputs = other.pixel_inputs;
  info.needs_wqm |= other.needs_wqm;
  info.is_later_part |= other.is_later_part;
}

/// Only one workgroup size can run, and no run shows how much LDS was set aside.
void warn_of_other_sizes(const ShaderInfo& first, const ShaderInfo& second, Diagnostics& diagnostics) {
  const auto spell_size = [](const ShaderInfo& info) {
    return fmt::format("{}, {}, {}", info.workgroup[0], info.workgroup[1], info.workgroup[2]);
  };
  if (first.workgroup_size() && second.workgroup_size() && !std::ranges::equal(first.workgroup, second.workgroup))
    diagnostics.warning({}, "'.workgroup {}' differs from the first program's {}, which the verdict ignores",
                        spell_size(second), spell_size(first));
  if (first.lds_bytes && second.lds_bytes && first.lds_bytes != second.lds_bytes)
    diagnostics.warning({}, "'.lds {}' differs from the first program's {}, which the verdict ignores",
                        second.lds_bytes, first.lds_bytes);
}

}  // namespace

std::array<Result, 2> load_pair(Compiler& compiler, const Pairing& pairing, const Options& options) {
  const Reading readings[] = {Reading(pairing.sides[0], options.chip), Reading(pairing.sides[1], options.chip)};
  std::array<Result, 2> results;
  for (unsigned side = 0; side < 2; ++side) {
    Options target = options;
    for (const Header& header : {readings[side].header, readings[1 - side].header}) {
      if (!target.chip) target.chip = header.chip;
      if (!target.wave_size) target.wave_size = header.wave_size;
    }
    results[side] = load(compiler, readings[side], target);
  }

  std::optional<Program>& first = results[0].program;
  std::optional<Program>& second = results[1].program;
  if (!first || !second) return results;
  if (first->target.wave_size() != second->target.wave_size()) {
    results[1].diagnostics.error({}, "a wave{} program cannot be compared with a wave{} one",
                                 second->target.wave_size(), first->target.wave_size());
    second.reset();
    return results;
  }
  warn_of_other_sizes(first->info, second->info, results[1].diagnostics);
  const ShaderInfo first_info = first->info;
  complete_info(first->info, readings[0], second->info, readings[1].header.has_stage);
  complete_info(second->info, readings[1], first_info, readings[0].header.has_stage);
  return results;
}

}  // namespace aco
