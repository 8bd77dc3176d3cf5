// The optimiser's rewrites, by topic. Each looks at the editor's current instruction. Those that return something say
// whether they changed it.
#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

// ---- copies.cpp ----
/// Simplifies copies, phis, and the instructions that build and split vectors.
void forward_pseudo(Editor& editor);
/// Records what the results of such an instruction are equal to.
void note_copies(Editor& editor, const Instruction& instruction);
/// A vector of all the parts of another is that other.
bool rejoin_vector(Editor& editor);

// ---- sources.cpp ----
/// Inline constants, neg and abs.
void fold_free_sources(Editor& editor);
/// SGPRs and literals, as far as the constant bus goes.
void fold_scalar_sources(Editor& editor);
bool fold_lane_move(Editor& editor);

// ---- addresses.cpp ----
void fold_address(Editor& editor);

// ---- conditions.cpp ----
/// Lets a reader of scc have the uniform condition that was widened to a mask for it.
void forward_condition(Editor& editor);
bool invert_comparison(Editor& editor);
/// Logic on uniform masks, of which only scc is wanted, works on the conditions themselves.
bool narrow_logic(Editor& editor);
bool shorten_comparison(Editor& editor);

// ---- floats.cpp ----
bool fold_output_modifier(Editor& editor);
bool fuse_packed(Editor& editor);
void mix_precisions(Editor& editor);

// ---- parts.cpp ----
/// A load that extends its value anyway needs no extension after it.
bool fold_extension_into_load(Editor& editor);
/// Reads parts of registers by other opcodes and opsel.
void fold_parts(Editor& editor);
void fold_parts_by_sdwa(Editor& editor);

// ---- rules.cpp ----
/// The rows of rules/*.rules.
bool apply_rules(Editor& editor);

}  // namespace aco::opt
