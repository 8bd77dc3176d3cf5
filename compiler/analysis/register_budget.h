#pragma once

#include "compiler/analysis/demand.h"
#include "compiler/ir/program.h"
#include "compiler/target/occupancy.h"

namespace aco {

/// How many registers a program that has none yet may use, and what they cost in waves.
class RegisterBudget {
public:
  explicit RegisterBudget(const Program& program);

  /// The most that it may use: what a wave can name, what lets a workgroup be resident, and what the user allows.
  RegisterDemand limit() const { return limit_; }
  /// Waves per SIMD with so many registers. 0 if not even one workgroup fits.
  unsigned waves_for(RegisterDemand demand) const;
  /// The most registers, within the limit, that leave room for `waves`.
  RegisterDemand allowance(unsigned waves) const;

private:
  unsigned clamped(unsigned waves) const { return std::clamp<unsigned>(waves, 1, target_.chip().waves_per_simd); }

  Target target_;
  Resources resources_;
  RegisterDemand limit_;
};

}  // namespace aco
