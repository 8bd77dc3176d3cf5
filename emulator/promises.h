// What a program's flags promise of its values: that an operand fits 16 or 24 bits, that a sum does not wrap, and,
// where a float operation has no flag to the contrary, that it meets no NaN and no infinity. An optimiser may rely on
// these, so where made-up inputs break a promise, the result is undefined.
#pragma once

#include "emulator/wave.h"

namespace aco::emulator {

/// Whether some operation must treat NaNs or infinities exactly.
bool preserves_special_floats(const Program& program);

/// The lanes in which the instruction is about to break a promise on integers.
LaneMask breaks_integer_promise(const Instruction& instruction, const Wave& wave);

/// The lanes in which a source, before the instruction, or the result, after it, is a NaN or an infinity that it need
/// not preserve.
LaneMask has_careless_source(const Instruction& instruction, const Wave& wave);
LaneMask has_careless_result(const Instruction& instruction, const Wave& wave);

/// Makes the results undefined in these lanes. They keep their bits.
void make_results_undefined(const Instruction& instruction, Wave& wave, LaneMask lanes);

}  // namespace aco::emulator
