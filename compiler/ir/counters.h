// Which counter an instruction raises, and what it waits for.
#pragma once

#include <optional>

#include "compiler/ir/wait_counts.h"

namespace aco {

/// The counter of a DS or VMEM instruction. A flat one raises `Counter::Lgkm` too.
inline Counter memory_counter(const Instruction& instruction, const Target& target) {
  if (instruction.format() == Format::Ds) return Counter::Lgkm;
  const bool writes_memory = instruction.has(Trait::Store) || instruction.has(Trait::Atomic);
  if (writes_memory && instruction.definitions().empty() && target.has(Feature::StoreCounter)) return Counter::Vs;
  if (!target.has(Feature::SplitCounters)) return Counter::Vm;
  if (instruction.has(Trait::Bvh)) return Counter::Bvh;
  return instruction.has(Trait::Sample) || instruction.is(Opcode::image_msaa_load) ? Counter::Sample : Counter::Vm;
}

/// What a wait instruction proves. Nothing for any other, nor for a wait that takes its count from an SGPR.
inline std::optional<WaitCounts> known_wait(const Instruction& instruction, Level level) {
  if (instruction.info().cost != CostClass::Wait || !WaitCounts::is_wait(instruction.opcode())) return std::nullopt;
  if (!instruction.operands().empty() && instruction.operand(0).reg() != reg::null) return std::nullopt;
  return WaitCounts::decode(instruction.opcode(), instruction.salu().immediate, level);
}

}  // namespace aco
