#pragma once

#include "compiler/wave/phis/editor.h"

namespace aco::phis {

/// Makes every SGPR's definition dominate its uses on the linear CFG, by adding linear phis.
void repair_dominance(Editor& editor);

}  // namespace aco::phis
