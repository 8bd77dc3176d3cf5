// Finds machine code in an ELF object: one of ours, or one of LLVM's for Mesa or HSA, linked or not.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/codec/machine_code.h"

namespace aco {

constexpr bool is_elf(std::string_view bytes) { return bytes.starts_with("\177ELF"); }

/// The names of the kernels, in the order of their code; without kernels, those of the functions. An object with
/// neither has one shader with an empty name, which is all its code. There are none only after an error.
std::vector<std::string_view> list_elf_shaders(std::string_view bytes, Diagnostics& diagnostics);

/// One of those shaders. Where its code holds an absolute address of constant data, the data is at `data_address`.
std::optional<MachineCode> read_elf_shader(std::string_view bytes, std::string_view name, uint64_t data_address,
                                           Diagnostics& diagnostics);

}  // namespace aco
