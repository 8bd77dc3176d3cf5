#include "compiler/nir/abi/io/slots.h"

#include <algorithm>
#include <charconv>

#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

bool is_store(const Instruction& access) { return !access.has_result(); }

/// Takes a number below `end` off the front.
std::optional<unsigned> take_number(std::string_view& text, unsigned end) {
  unsigned number = 0;
  const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), number);
  if (read.ec != std::errc() || number >= end) return std::nullopt;
  text.remove_prefix(read.ptr - text.data());
  return number;
}

bool take_character(std::string_view& text, char character) {
  if (!text.starts_with(character)) return false;
  text.remove_prefix(std::min(text.find_first_not_of(' ', 1), text.size()));
  return true;
}

std::string_view fault_of(const IoAccess& access, SoftwareStage stage) {
  const Instruction& instruction = access.instruction;
  if (access.value.bits < 16 || access.value.components > 4)
    return "must have up to four components of 16 bits or more";
  if (access.first_dword > 3) return "must start at a component from 0 to 3";
  const bool is_result = stage == SoftwareStage::Fragment && is_output(instruction);
  if (access.location + access.extent > (is_result ? fragment_result::end : location_count))
    return "reaches beyond the last location";
  if (instruction.get(Index::xfb) || instruction.get(Index::xfb2))
    return "asks for transform feedback, which is not lowered";
  if (access.semantics.framebuffer_fetch) return "asks for a framebuffer fetch, which is not lowered";
  return {};
}

}  // namespace

unsigned Locations::count(unsigned first, unsigned length) const {
  BitSet<128> range;
  range.set(first, length);
  return (range & bits_).count();
}

IoAccess::IoAccess(const Instruction& instruction)
    : instruction(instruction),
      value(is_store(instruction) ? *instruction.sources[0] : instruction),
      semantics(instruction.get<IoSemantics>(Index::io_semantics)),
      location(semantics.location + semantics.dual_source),
      first_dword(instruction.get(Index::component)) {
  const unsigned per_component = divide_rounding_up(value.bits, 32);
  dwords = value.components * per_component;
  const uint32_t components = is_store(instruction) ? instruction.get(Index::wrmask) : UINT32_MAX;
  for (unsigned dword = 0; dword < dwords; ++dword)
    mask |= (components >> dword / per_component & 1) << dword;
  extent = divide_rounding_up(std::min(first_dword, 3U) + dwords, 4);

  if (const std::optional<uint64_t> constant = constant_of(instruction.sources.back())) {
    location += *constant;
  } else {
    offset = instruction.sources.back().value;
    extent = std::max<unsigned>(extent, semantics.slots);
  }
  if (instruction.is(Op::load_per_vertex_input) || instruction.is(Op::load_per_vertex_output) ||
      instruction.is(Op::store_per_vertex_output))
    vertex = instruction.sources[is_store(instruction)].value;
}

bool is_io_access(const Instruction& instruction) {
  return instruction.family() >= Family::Graphics && instruction.has(Index::io_semantics);
}

bool is_output(const Instruction& access) {
  return is_store(access) || access.is(Op::load_output) || access.is(Op::load_per_vertex_output);
}

bool check_io_accesses(const Shader& shader, Diagnostics& diagnostics) {
  return std::ranges::all_of(shader.body, [&](const Instruction* instruction) {
    const std::string_view fault = is_io_access(*instruction) ? fault_of(IoAccess(*instruction), shader.stage) : "";
    if (!fault.empty()) diagnostics.error(instruction->location(), "this '{}' {}", instruction->name(), fault);
    return fault.empty();
  });
}

Locations locations_accessed(const Shader& shader, std::initializer_list<Op> ops) {
  Locations locations;
  for (const Instruction* instruction : shader.body) {
    if (std::ranges::find(ops, instruction->op) == ops.end()) continue;
    const IoAccess access(*instruction);
    locations.add(access.first_location(), access.extent);
  }
  return locations;
}

Locations listed_locations(const Shader& shader, std::string_view key, Locations otherwise, Diagnostics& diagnostics) {
  std::string_view text = shader.field(key);
  if (text.empty()) return otherwise;
  Locations locations = otherwise;
  locations.remove(0, varying::first_patch);
  for (;;) {
    const std::optional<unsigned> first = take_number(text, varying::first_patch);
    const std::optional<unsigned> last = take_character(text, '-') ? take_number(text, varying::first_patch) : first;
    if (!first || !last || *last < *first) break;
    locations.add(*first, *last - *first + 1);
    if (text.empty()) return locations;
    if (!take_character(text, ',')) break;
  }
  diagnostics.error({shader.line}, "'{}' must list locations below 64, as in 0,32-35", key);
  return otherwise;
}

}  // namespace aco::nir
