// The build generates `aco_version` and `aco_fingerprint`.
#include "compiler/isel/families.h"
#include "compiler/pipeline/statistics.h"
#include "include/aco/aco.h"

bool aco_supports_gpu(const char* gpu) { return aco::find_chip(gpu) != nullptr; }

bool aco_has_packed_math(const char* gpu, const char* operation) {
  const aco::Chip* chip = aco::find_chip(gpu);
  const std::optional<aco::nir::Op> op = aco::nir::find_op(operation);
  return chip && op && aco::isel::has_packed_form(*op, aco::Target(*chip, 64));
}

size_t aco_statistic_count() { return aco::statistics_columns().size(); }

const char* aco_statistic_name(size_t index) {
  return index < aco_statistic_count() ? aco::statistics_columns()[index].name : nullptr;
}

const char* aco_statistic_description(size_t index) {
  return index < aco_statistic_count() ? aco::statistics_columns()[index].description : nullptr;
}
