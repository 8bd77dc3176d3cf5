// How the targets of exports are called, in the text and in messages.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "compiler/ir/names.h"

namespace aco {

struct ExportFamily {
  std::string_view name;
  uint8_t first;
  uint8_t count;  ///< 0 for a lone target, which has no number.
};

inline constexpr ExportFamily export_families[] = {
    {"mrtz", export_target::mrtz, 0},      {"mrt", export_target::mrt0, 8},
    {"null", export_target::null, 0},      {"pos", export_target::pos0, 5},
    {"prim", export_target::primitive, 0}, {"dual_src_blend", export_target::dual_source0, 2},
    {"param", export_target::param0, 32},
};

/// "mrt0", "prim"; empty for a number that is no target.
inline std::string export_target_name(unsigned target) {
  std::string name;
  for (const ExportFamily& family : export_families) {
    if (target - family.first >= std::max<unsigned>(family.count, 1)) continue;
    name = family.name;
    if (family.count) append_number(name, target - family.first);
  }
  return name;
}

}  // namespace aco
