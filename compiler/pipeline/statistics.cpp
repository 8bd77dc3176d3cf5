#include "compiler/pipeline/statistics.h"

namespace aco {

std::span<const StatisticsColumn> statistics_columns() { return {}; }

Statistics measure(const Program& /*program*/, Arena& /*scratch*/) { return {}; }

}  // namespace aco
