// Writes the code between a program's opening and its ending: recipes and ALU instructions in nested ifs and loops.
#pragma once

#include "bench/gen/writer.h"
#include "bench/generator.h"

namespace aco::gen {

/// What is decided for a program as a whole.
struct Plan {
  bool fills_wave = false;
  bool has_helpers = false;
  bool has_scratch = false;
  /// `p_discard_if`, `p_demote_to_helper` or nothing.
  std::string_view discard;
};

void write_body(const Request& request, const Plan& plan, Writer& writer, Random& random);

}  // namespace aco::gen
