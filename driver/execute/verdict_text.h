// Words what the emulator found.
#pragma once

#include <string>

#include "compiler/support/diagnostics.h"
#include "emulator/compare.h"

namespace aco {

/// "channel x of export mrt0 in lane 3 of wave 0, with seed 1"
std::string describe_difference(const emulator::Difference& difference);

/// A note, at the line that wrote it, on what one of the two programs made of the output. `subject` starts the
/// sentence: "the first program".
Diagnostic describe_output(const emulator::Difference& difference, unsigned side, std::string_view subject);

}  // namespace aco
