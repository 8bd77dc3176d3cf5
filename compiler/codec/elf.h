#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// The bytes of a relocatable ELF object that holds the program's binary. `emit` must have run.
std::string write_elf(const Program& program);

}  // namespace aco
