#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "compiler/analysis/demand.h"
#include "compiler/pipeline/runner.h"

namespace aco {

/// RADV's figures for one shader.
struct Statistics {
  uint64_t wave_size = 0;
  uint64_t sgprs = 0;
  uint64_t vgprs = 0;
  uint64_t spilled_sgprs = 0;
  uint64_t spilled_vgprs = 0;
  uint64_t code_size = 0;
  uint64_t lds_size = 0;
  uint64_t scratch_size = 0;
  uint64_t subgroups_per_simd = 0;
  uint64_t hash = 0;
  uint64_t instructions = 0;
  uint64_t copies = 0;
  uint64_t branches = 0;
  uint64_t latency = 0;
  uint64_t inverse_throughput = 0;
  uint64_t vmem_clauses = 0;
  uint64_t smem_clauses = 0;
  uint64_t sgprs_before_scheduling = 0;
  uint64_t vgprs_before_scheduling = 0;
  uint64_t valu = 0;
  uint64_t salu = 0;
  uint64_t vmem = 0;
  uint64_t smem = 0;
  uint64_t vopd = 0;
};

/// The columns of `--emit=stats` that hold numbers, under RADV's names.
struct StatisticsColumn {
  const char* name;
  uint64_t Statistics::* value;
  const char* description;
};
/// The library's users know a statistic by its position, so a new one goes at the end.
std::span<const StatisticsColumn> statistics_columns();

/// Finds the highest register demand of the first program that it sees between spilling and register allocation.
class DemandObserver final : public PassObserver {
public:
  void before(const Pass& pass, const Program& program) override;

  /// Zero if it has seen none.
  RegisterDemand demand() const { return demand_.value_or(RegisterDemand()); }

private:
  std::optional<RegisterDemand> demand_;
};

/// `emit` must have run.
Statistics measure(const Program& program, RegisterDemand before_scheduling, Arena& scratch);

}  // namespace aco
