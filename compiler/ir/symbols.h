// The driver's numbers for p_load_symbol.
#pragma once

namespace aco {

/// The first two dwords of the scratch ring's descriptor.
inline constexpr unsigned scratch_address_symbols[] = {1, 2};

}  // namespace aco
