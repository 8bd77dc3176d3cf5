#pragma once

#include <optional>
#include <string>

#include "compiler/ir/program.h"

namespace aco::reduce {

/// The blocks of a small program in the Selected form as lines with `if` and `loop`, if they seem to have that shape.
/// Only reading the text back shows whether they do.
std::optional<std::string> outline_of(const Program& program);

}  // namespace aco::reduce
