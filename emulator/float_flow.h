// Finds the outputs of a run that hold floats. Registers have no types, so it follows the results of float operations
// through moves, operations on bits, and memory. Where it cannot keep values apart, it takes them for floats.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "emulator/run.h"

namespace aco::emulator {

struct FloatKinds {
  bool has_halves = false;
  /// An f32, or part of an f64.
  bool has_wide = false;

  void operator|=(FloatKinds other) {
    has_halves |= other.has_halves;
    has_wide |= other.has_wide;
  }
};

class FloatFlow : public Tracer {
public:
  /// What was found of outputs stays.
  void start_run();
  void before(const Instruction& instruction, const Wave& wave) override;
  void after(const Instruction& instruction, const Wave& wave, LaneMask exec) override;

  FloatKinds kinds_of(const OutputKey& key, const Output& output) const;

private:
  /// The lanes in which a register holds each kind.
  struct Register {
    LaneMask halves = 0;
    LaneMask wide = 0;
  };

  template <typename Value>
  Register& register_of(Value value, unsigned dword, const Wave& wave);
  FloatKinds read(Operand operand, const Wave& wave, LaneMask lanes);
  void write(Definition result, const Wave& wave, LaneMask lanes, FloatKinds kinds);

  /// For each wave, its scalar and then its vector registers.
  std::vector<std::vector<Register>> registers_;
  /// Of the current instruction.
  std::vector<FloatKinds> sources_;
  FloatKinds in_memory_;
  FloatKinds anywhere_;
  /// By line and operand.
  std::map<std::pair<uint32_t, size_t>, FloatKinds> shown_;
};

}  // namespace aco::emulator
