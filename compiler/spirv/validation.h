// What must be true of a module before it is translated.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace aco::spirv {

/// Whether the bytes start with SPIR-V's magic number, in either order.
bool has_magic_number(std::string_view bytes);

/// The whole words, in the host's byte order.
std::vector<uint32_t> words_of(std::string_view bytes);

/// Where each instruction starts, up to the first whose length is wrong. The last entry is where those end.
std::vector<size_t> instruction_bounds(std::span<const uint32_t> words);

struct Fault {
  /// With the offset in words.
  std::string message;
  /// Counts from 0. There is none for a fault of the header or of the module as a whole.
  std::optional<size_t> instruction;
  /// The validator's further lines, among them the instruction's text.
  std::vector<std::string> details;
};

/// Judges as `spirv-val --target-env vulkan1.3 --scalar-block-layout` does.
std::optional<Fault> find_fault(std::span<const uint32_t> words);

}  // namespace aco::spirv
