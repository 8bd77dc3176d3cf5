// The ways to make NIR smaller.
#pragma once

#include "bench/reduce/edits.h"

namespace aco::reduce {

extern const Edit remove_nir_functions;
extern const Edit remove_nir_regions;
extern const Edit remove_nir_instructions;
extern const Edit bypass_nir_instructions;
extern const Edit make_nir_constants;

/// Without the marks of divergence, the set-up finds the true ones for each candidate.
extern const Edit clear_nir_divergence;
extern const Edit clear_nir_modifiers;
extern const Edit clear_nir_header;
extern const Edit remove_nir_arguments;

/// What the edits lower: a measure of the code in which an instruction outweighs all that may replace it.
size_t weight_of_nir(const Program& program);

}  // namespace aco::reduce
