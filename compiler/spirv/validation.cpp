#include "compiler/spirv/validation.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <sstream>

#include <fmt/core.h>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/limits.h"

namespace aco::spirv {
namespace {

constexpr uint32_t magic_number = 0x07230203;
constexpr size_t header_words = 5;

constexpr uint32_t reversed(uint32_t word) { return std::rotl(word & 0xff00ff00, 8) | std::rotr(word & 0x00ff00ff, 8); }

std::optional<Fault> find_fault_of_framing(std::span<const uint32_t> words, std::span<const size_t> bounds) {
  if (!words.empty() && words[0] != magic_number)
    return Fault{fmt::format("this is not SPIR-V: word 0 is {:#010x}, not the magic number", words[0])};
  if (words.size() < header_words)
    return Fault{fmt::format("the module is cut off at word {}, within its header", words.size())};
  const size_t end = bounds.back();
  if (end == words.size()) return std::nullopt;
  const size_t length = words[end] >> 16;
  return Fault{length ? fmt::format("the module is cut off at word {}: Op{} at word {} has {} words", words.size(),
                                    spvOpcodeString(words[end] & 0xffff), end, length)
                      : fmt::format("invalid SPIR-V at word {}: an instruction has no length", end),
               bounds.size() - 1};
}

/// The validator counts instructions from 1.
Fault to_fault(const char* text, size_t instruction, std::span<const size_t> bounds) {
  Fault fault;
  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  if (instruction > 0 && instruction < bounds.size()) {
    fault.instruction = instruction - 1;
    fault.message = fmt::format("invalid SPIR-V at word {}: {}", bounds[instruction - 1], line);
  } else {
    fault.message = fmt::format("invalid SPIR-V in the module that ends at word {}: {}", bounds.back(), line);
  }
  while (std::getline(lines >> std::ws, line))
    fault.details.push_back(line);
  return fault;
}

}  // namespace

bool has_magic_number(std::string_view bytes) {
  return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

std::vector<uint32_t> words_of(std::string_view bytes) {
  std::vector<uint32_t> words(bytes.size() / sizeof(uint32_t));
  if (words.empty()) return words;
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(uint32_t));
  if (words[0] == reversed(magic_number)) std::ranges::transform(words, words.begin(), reversed);
  return words;
}

std::vector<size_t> instruction_bounds(std::span<const uint32_t> words) {
  std::vector<size_t> bounds{header_words};
  while (bounds.back() < words.size()) {
    const size_t length = words[bounds.back()] >> 16;
    if (length == 0 || length > words.size() - bounds.back()) break;
    bounds.push_back(bounds.back() + length);
  }
  return bounds;
}

std::optional<Fault> find_fault(std::span<const uint32_t> words) {
  const std::vector<size_t> bounds = instruction_bounds(words);
  std::optional<Fault> fault = find_fault_of_framing(words, bounds);
  if (!fault) fault = find_fault_of_size(words, bounds);
  if (fault) return fault;

  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t level, const char*, const spv_position_t& place, const char* text) {
    if (level <= SPV_MSG_ERROR && !fault) fault = to_fault(text, place.index, bounds);
  });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  if (tools.Validate(words.data(), words.size(), options)) return std::nullopt;
  return fault ? fault : to_fault("the validator gives no reason", 0, bounds);
}

}  // namespace aco::spirv
