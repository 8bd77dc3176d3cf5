#include "driver/inspect/debug.h"

#include <algorithm>

#include "compiler/analysis/resources.h"
#include "compiler/support/plural.h"
#include "compiler/support/spelling.h"
#include "printer/cycles_printer.h"
#include "printer/liveness_printer.h"

namespace aco {
namespace {

struct OptionRow {
  std::string_view name;
  /// The passes that it turns off. Unused entries are empty.
  std::string_view disabled[3] = {};
};

/// In the order of `DebugOption`.
constexpr OptionRow option_rows[] = {
    {"validateir"},
    {"validatera"},
    {"novn", {"vn"}},
    {"noopt", {"opt", "opt-postra"}},
    {"nosched", {"sched", "sched-ilp", "vopd"}},
    {"nosched-ilp", {"sched-ilp"}},
    {"nosched-vopd", {"vopd"}},
    {"perfinfo"},
    {"liveinfo"},
    {"perfwarn"},
};

DebugOption option_of(const OptionRow& row) { return static_cast<DebugOption>(&row - option_rows); }

void warn_of_unknown(std::string_view name, Diagnostics& diagnostics) {
  NearestName nearest(name);
  for (const OptionRow& row : option_rows)
    nearest.consider(row.name);
  diagnostics.warning({}, "the unknown option '{}' in ACO_DEBUG is ignored{}", name, nearest.suggestion());
}

template <typename Visit>
void for_each_with(Opcode opcode, const Program& program, Visit visit) {
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      if (instruction->is(opcode)) visit(*instruction);
}

size_t count_copies(const Program& program) {
  size_t copies = 0;
  for_each_with(Opcode::p_parallelcopy, program, [&](const Instruction& copy) { copies += copy.operands().size(); });
  return copies;
}

void warn_of_spills(const Program& program, Diagnostics& diagnostics) {
  struct Spills {
    std::string_view what;
    unsigned dwords = 0;
    Location first;
  };
  Spills banks[] = {{"SGPRs to the lanes of VGPRs"}, {"VGPRs to scratch memory"}};
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      if (!instruction->is(Opcode::p_spill) && !is_spill_store(*instruction)) continue;
      Spills& spills = banks[is_spill_store(*instruction)];
      if (!spills.dwords) spills.first = instruction->location();
      spills.dwords += instruction->operands().back().dwords();
    }
  }
  for (const Spills& spills : banks)
    if (spills.dwords)
      diagnostics.warning(spills.first, "spills of {} start here: {} in all", spills.what, spills.dwords);
}

void warn_of_occupancy(const Program& program, Diagnostics& diagnostics) {
  const Resources used = resources_of(program);
  const unsigned waves = occupancy(program.target, used);
  const unsigned possible = occupancy(program.target, declared_resources(program.info));
  if (2 * waves <= possible)
    diagnostics.warning({}, "with {} and {}, only {} of {} waves fit a SIMD", counted(used.sgprs, "SGPR"),
                        counted(used.vgprs, "VGPR"), waves, possible);
}

}  // namespace

DebugOptions read_debug_options(std::string_view list, Diagnostics& diagnostics) {
  DebugOptions debug;
  while (!list.empty()) {
    const std::string_view name = list.substr(0, list.find_first_of(", "));
    list.remove_prefix(std::min(name.size() + 1, list.size()));
    if (const OptionRow* row = std::ranges::find(option_rows, name, &OptionRow::name); row != std::end(option_rows))
      debug.set(option_of(*row));
    else if (!name.empty())
      warn_of_unknown(name, diagnostics);
  }
  return debug;
}

void apply_debug_options(DebugOptions debug, Options& options) {
  options.verify_each |= debug.has(DebugOption::ValidateIr);
  PassList& disabled = options.passes.disabled;
  for (const OptionRow& row : option_rows) {
    for (const std::string_view name : row.disabled) {
      const Pass* pass = debug.has(option_of(row)) ? find_pass(name) : nullptr;
      if (pass && !std::ranges::count(disabled, pass)) disabled.push_back(pass);
    }
  }
}

void DebugObserver::before(const Pass& pass, const Program& program) {
  if (debug_.has(DebugOption::LiveInfo) && pass.name == "spill")
    print_with_liveness(text_ += "; *** Liveness before spill ***\n", program);
  if (debug_.has(DebugOption::PerfWarn) && pass.name == "ra") copies_before_allocation_ = count_copies(program);
}

void DebugObserver::after(const Pass& pass, Program& program, PassContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (diagnostics.has_errors()) return;
  if (debug_.has(DebugOption::ValidateRa) && program.form == Form::Allocated) {
    verify_program(program, context, Author::Other);
    if (diagnostics.has_errors()) diagnostics.note({}, "validatera found this after '{}'", pass.name);
  }
  if (debug_.has(DebugOption::PerfInfo) && pass.name == "emit")
    print_with_cycles(text_ += "; *** Estimated cycles ***\n", program);
  if (!debug_.has(DebugOption::PerfWarn)) return;

  if (pass.name == "isel" && program.info.scratch_bytes)
    diagnostics.warning({}, "each lane keeps {} bytes in scratch memory", program.info.scratch_bytes);
  if (pass.name == "spill") warn_of_spills(program, diagnostics);
  if (const size_t copies = pass.name == "ra" ? count_copies(program) : 0; copies > copies_before_allocation_)
    diagnostics.warning({}, "values that 'ra' moves to other registers: {}; --remarks=ra says why",
                        copies - copies_before_allocation_);
  if (pass.name == "emit") warn_of_occupancy(program, diagnostics);
}

}  // namespace aco
