// Machine code as a file or a log holds it, and the way from there to a program.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// A binary file has no lines. There, the line of a `Location` or an instruction stands for a byte offset.
constexpr uint32_t line_for_offset(size_t offset) { return static_cast<uint32_t>(offset + 1); }
constexpr size_t offset_for_line(uint32_t line) { return line - 1; }

struct MachineCode {
  /// The code. If five `s_code_end` words stand where an instruction should, the constant data follows them.
  std::vector<uint32_t> words;
  /// The input line of each word. If there are none, the code lies at `file_offset` in a binary file.
  std::vector<uint32_t> lines;
  size_t file_offset = 0;
  /// The container shows that no code is missing, so execution that runs off the end goes on in another shader part.
  bool is_whole = false;

  /// Constant data that is kept apart from the words, and its distance in bytes from the first of them.
  std::vector<uint8_t> data;
  int64_t data_distance = 0;
  /// The distance is a guess, and yields to the lowest address past the code that the code computes.
  bool has_unknown_padding = false;
  /// In the order of their offsets.
  std::vector<Relocation> relocations;

  /// What the container says about the shader.
  const Chip* chip = nullptr;
  std::optional<unsigned> wave_size;
  std::optional<ShaderInfo> info;
  /// Otherwise exports and interpolation show the stage.
  bool has_stage = false;
};

/// The bytes of a `.bin` file.
std::optional<MachineCode> read_raw_code(std::string_view bytes, Diagnostics& diagnostics);

/// The wave size that the code's lane masks show, if they do.
std::optional<unsigned> infer_wave_size(const MachineCode& code, const Chip& chip);

/// A program in the hardware form, which can be printed, but must be verified before a pass sees it.
std::optional<Program> decode_program(const MachineCode& code, Target target, Diagnostics& diagnostics);

}  // namespace aco
