// The messages for a program that cannot be made to fit.
#pragma once

#include <string_view>

#include "compiler/analysis/liveness.h"
#include "compiler/analysis/register_budget.h"

namespace aco::spill {

/// The instruction that needs the most registers of one bank.
struct Bottleneck {
  std::string_view name;
  Location location;
  int32_t registers = 0;
  bool is_preferred = false;
};

struct Bottlenecks {
  Bottleneck sgprs;
  Bottleneck vgprs;

  RegisterDemand demand() const { return {sgprs.registers, vgprs.registers}; }
};

/// `early_vgprs` linear VGPRs must lie above the arguments.
Bottlenecks find_bottlenecks(const Program& program, const Liveness& liveness, int32_t early_vgprs);

/// Reports an error and returns false if a workgroup cannot be resident, however few registers it takes.
bool check_workgroup(const Program& program, const RegisterBudget& budget, Diagnostics& diagnostics);

/// Reports the bottlenecks that exceed `limit`, and the limits that the program does fit in.
void refuse(const Program& program, const Bottlenecks& bottlenecks, RegisterDemand limit, RegisterDemand least,
            Diagnostics& diagnostics);

}  // namespace aco::spill
