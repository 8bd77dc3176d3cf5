// Runs a program of any form, lane by lane.
#pragma once

#include <cstdint>

#include "emulator/memory.h"
#include "emulator/outputs.h"

namespace aco::emulator {

class Tracer {
public:
  Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  virtual ~Tracer() = default;

  virtual void before(const Instruction& /*instruction*/, const Wave& /*wave*/) {}
  /// May change the results, before `after` sees them.
  virtual void amend(const Instruction& /*instruction*/, Wave& /*wave*/) {}
  /// `exec` is the mask under which the instruction ran.
  virtual void after(const Instruction& instruction, const Wave& wave, LaneMask exec) = 0;
};

struct RunOptions {
  /// Compute as the hardware does: fused operations round once, and descriptors bound their buffers. Otherwise, forms
  /// that a compiler may turn into each other give the same result.
  bool is_exact = false;
  /// How many instructions all waves together may execute.
  uint64_t step_budget = 200'000;
  /// How many dwords they may show, counted for each lane. One wide store costs as much as a hundred other steps.
  uint64_t output_budget = UINT64_MAX;
  Tracer* tracer = nullptr;
};

enum class Ending : uint8_t { Finished, OutOfSteps, Unsupported };

struct Run {
  Memory memory;
  Outputs outputs;
  Ending ending = Ending::Finished;
  /// Where it ended, unless it finished.
  const Instruction* last = nullptr;
  /// The first instruction that branched on an undefined value, or used one as the address or the mask of a side
  /// effect. Another run of the same program may then rightly differ anywhere.
  const Instruction* first_undefined_choice = nullptr;
  uint64_t steps = 0;
};

/// The program must have a sound structure: the shapes of its instructions and its CFG are verified.
Run run_program(const Program& program, Inputs& inputs, const RunOptions& options);

}  // namespace aco::emulator
