#pragma once

#include <string>

#include "compiler/part/description.h"

namespace aco {

/// The `.part` line, and the keys that differ from their defaults.
void print_part(std::string& text, const part::Description& description);

}  // namespace aco
