#include "emulator/compare.h"

#include <algorithm>

#include "emulator/seeded_inputs.h"

namespace aco::emulator {
namespace {

template <typename Predicate>
bool any_instruction(const Program& program, Predicate predicate) {
  return std::ranges::any_of(program.blocks, [&](const Block& block) {
    return std::ranges::any_of(block.instructions,
                               [&](const Instruction* instruction) { return predicate(*instruction); });
  });
}

bool has_barrier(const Program& program) {
  return any_instruction(program, [&](const Instruction& instruction) {
    if (program.form == Form::Hardware)
      return instruction.is(Opcode::s_barrier) || instruction.is(Opcode::s_barrier_wait);
    return instruction.is(Opcode::p_barrier) && instruction.barrier().exec_scope >= Scope::Workgroup;
  });
}

bool has_export(const Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return instruction.format() == Format::Export || instruction.is(Opcode::p_dual_src_export_gfx11);
  });
}

bool has_outputs(const Program& program) {
  return any_instruction(program, [&](const Instruction& instruction) {
    const bool writes = instruction.has(Trait::Store) || instruction.has(Trait::Atomic);
    if (instruction.format() == Format::Ds)
      return writes &&
             (instruction.memory().has(MemoryFlag::Gds) || program.info.hardware_stage == HardwareStage::Local);
    if (instruction.format() == Format::Export) return instruction.exported().enabled != 0;
    if (instruction.is(Opcode::p_unit_test)) return !instruction.operands().empty();
    const bool is_private = instruction.sync().storage.has_any({Storage::Scratch, Storage::VgprSpill}) ||
                            instruction.format() == Format::Scratch;
    return instruction.is_vmem() && !is_private && writes;
  });
}

/// No log gives the size of a graphics workgroup. Only machine code with a barrier shows that it exceeds one wave.
unsigned invocations_for(const Program& first, const Program& second) {
  if (const unsigned size = std::max(first.info.workgroup_size(), second.info.workgroup_size())) return size;
  const auto shows_waves = [](const Program& program) {
    return program.form == Form::Hardware && has_barrier(program);
  };
  const bool has_waves = has_barrier(first) && has_barrier(second) && (shows_waves(first) || shows_waves(second));
  return first.target.wave_size() * (has_waves ? 2 : 1);
}

/// Compilers may change the sign of a zero or of a NaN. An output's type is unknown, so this holds for any format.
bool differ_only_in_idle_signs(uint32_t a, uint32_t b) {
  const auto agree = [](uint32_t x, uint32_t y, uint32_t sign, uint32_t nan) {
    return x == y || ((x ^ y) == sign && ((x & ~sign) == 0 || (x & ~sign) == nan));
  };
  const auto halves_agree = [&](unsigned shift) {
    return agree(a >> shift & 0xffff, b >> shift & 0xffff, 0x8000, 0x7e00);
  };
  return agree(a, b, 0x80000000, 0x7fc00000) || agree(a, b, 0x80000000, 0x7ff80000) ||
         (halves_agree(0) && halves_agree(16));
}

/// What the first program does, as far as it loosens the comparison.
struct Habits {
  bool exports;
  bool computes_floats;
};

bool computes_floats(const Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    const auto is_real = [](Slot slot) { return is_float(slot.type); };
    return instruction.format() == Format::PseudoReduction ||
           std::ranges::any_of(instruction.info().definitions(), is_real);
  });
}

bool are_alike(const Output& first, const Output& second, OutputKind kind, Habits habits) {
  const uint32_t defined = first.written & ~first.value.undefined;
  const bool may_write_more = kind == OutputKind::Handover;
  if (defined & ~second.written || (second.written & ~first.written && !may_write_more)) return false;
  if (!habits.computes_floats) return ((first.value.bits ^ second.value.bits) & defined) == 0;
  return differ_only_in_idle_signs(first.value.bits & defined, second.value.bits & defined);
}

std::optional<Difference> first_difference(const Outputs& first, const Outputs& second, uint64_t seed, Habits habits) {
  std::optional<Difference> earliest;
  const auto order = [](const Difference& d) { return d.outputs[0] ? d.outputs[0]->sequence : d.outputs[1]->sequence; };
  const auto consider = [&](const Difference& difference) {
    if (!earliest || order(difference) < order(*earliest)) earliest = difference;
  };
  for (const auto& [key, output] : first.all()) {
    const auto* twin = second.all().find(key);
    // Machine code hands over no VGPR above those that it names, but an argument that it leaves alone is still there.
    const bool is_passed_on = second.hands_over_all_registers && output.value.origin == key.place + 1;
    const bool is_optional = !(output.written & ~output.value.undefined) ||
                             (key.kind == OutputKind::Handover && (first.hands_over_all_registers || is_passed_on));
    if (twin == second.all().end()) {
      if (!is_optional) consider({key, seed, {output, std::nullopt}});
    } else if (!are_alike(output, twin->second, key.kind, habits)) {
      consider({key, seed, {output, twin->second}});
    }
  }
  if (earliest) return earliest;
  // Lowering gives a pixel shader with no export the null export that the hardware asks for.
  const auto may_be_extra = [&](OutputKind kind) {
    return kind == OutputKind::Handover || (kind == OutputKind::Alive && !habits.exports);
  };
  for (const auto& [key, output] : second.all())
    if (!may_be_extra(key.kind) && !first.all().contains(key)) consider({key, seed, {std::nullopt, output}});
  return earliest;
}

Comparison cannot_tell(std::string reason, unsigned program = 0, const Instruction* where = nullptr) {
  return {.verdict = Verdict::CannotTell,
          .reason = std::move(reason),
          .program = program,
          .line = where ? where->line() : 0};
}

Comparison explain_failure(const Run& run, unsigned program) {
  if (run.ending == Ending::Unsupported)
    return cannot_tell(fmt::format("the emulator lacks {}", run.last->name()), program, run.last);
  return cannot_tell(fmt::format("the program did not end within {} steps", run.steps - 1), program, run.last);
}

class Comparer {
public:
  Comparer(const Program& first, const Program& second, const CompareOptions& options)
      : first_(first),
        second_(second),
        options_(options),
        invocations_(invocations_for(first, second)),
        needs_outputs_(has_outputs(first)) {}

  /// Seeds on which the first program shows nothing are replaced by further ones. A long program gets fewer.
  Comparison compare() {
    constexpr uint64_t max_seeds_per_wanted = 8;
    constexpr uint64_t max_budgets = 8;
    std::optional<Comparison> doubt;
    bool has_agreed = false;
    for (uint64_t tried = 0; tried < options_.seeds * max_seeds_per_wanted; ++tried) {
      if (has_agreed ? tried >= options_.seeds || steps_ / options_.seeds > options_.step_budget / 8
                     : steps_ / max_budgets > options_.step_budget)
        break;
      Comparison outcome = compare_on(options_.first_seed + tried);
      if (outcome.verdict == Verdict::Different || is_final_) return outcome;
      has_agreed |= outcome.verdict == Verdict::Same;
      if (outcome.verdict == Verdict::CannotTell && (!doubt || !doubt->line)) doubt = std::move(outcome);
    }
    return has_agreed || !doubt ? Comparison{Verdict::Same} : *doubt;
  }

private:
  uint64_t budget_for(uint64_t seed) const {
    constexpr uint64_t slack = 1000;
    return SeededInputs::is_wild(seed) ? std::min(options_.step_budget, 2 * longest_run_ + slack)
                                       : options_.step_budget;
  }

  Comparison compare_on(uint64_t seed) {
    constexpr unsigned max_lessons = 3;
    for (unsigned lesson = 0;; ++lesson) {
      SeededInputs inputs(first_, shapes_, seed, invocations_);
      const Run run = run_program(first_, inputs, {.step_budget = budget_for(seed)});
      steps_ += run.steps;
      if (inputs.has_learnt() && lesson < max_lessons && run.ending != Ending::Unsupported) continue;
      is_final_ = run.ending == Ending::Unsupported;
      if (run.ending != Ending::Finished) return explain_failure(run, 0);
      longest_run_ = std::max(longest_run_, run.steps);
      inputs.stop_learning();
      return compare_with(run, inputs, seed);
    }
  }

  Comparison compare_with(const Run& expected, Inputs& inputs, uint64_t seed) {
    // Lowering makes code longer, but never by this much.
    constexpr uint64_t growth = 16;
    const Run actual =
        run_program(second_, inputs, {.step_budget = std::max(options_.step_budget, growth * expected.steps)});
    const Instruction* undefined_choice = expected.first_undefined_choice;
    if (actual.ending != Ending::Finished) {
      is_final_ = actual.ending == Ending::Unsupported || !undefined_choice;
      return explain_failure(actual, 1);
    }
    std::optional<Difference> difference =
        first_difference(expected.outputs, actual.outputs, seed, {has_export(first_), computes_floats(first_)});
    if (!difference)
      return needs_outputs_ && expected.outputs.all().empty() ? cannot_tell("no run reached an output")
                                                              : Comparison{Verdict::Same};
    if (undefined_choice)
      return cannot_tell("the outputs differ, but an undefined value decides what happens here", 0, undefined_choice);
    if (difference->key.kind == OutputKind::Handover && expected.outputs.hands_over_all_registers) {
      is_final_ = true;
      return cannot_tell(
          fmt::format("{} differs, but machine code does not say whether it is read", difference->key.describe()));
    }
    return {.verdict = Verdict::Different, .difference = difference};
  }

  const Program& first_;
  const Program& second_;
  const CompareOptions& options_;
  unsigned invocations_;
  bool needs_outputs_;
  Shapes shapes_;
  /// Of the first program, on all seeds so far.
  uint64_t steps_ = 0;
  uint64_t longest_run_ = 0;
  /// The last doubt holds whatever other seeds show.
  bool is_final_ = false;
};

}  // namespace

Comparison compare_programs(const Program& first, const Program& second, const CompareOptions& options) {
  return Comparer(first, second, options).compare();
}

}  // namespace aco::emulator
