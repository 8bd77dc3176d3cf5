#include "compiler/spirv/limits.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp11>

#include "compiler/syntax/cursor.h"

namespace aco::spirv {
namespace {

constexpr unsigned max_constructs = 512;
constexpr unsigned max_loops = 128;
constexpr unsigned max_blocks = 1 << 16;
constexpr unsigned max_type_depth = 255;
constexpr uint64_t max_members = 1 << 16;
constexpr uint64_t max_interface_parts = 1 << 16;

struct Depth {
  unsigned constructs = 0;
  unsigned loops = 0;
};

/// A module whose instructions are numbered from 0.
struct Instructions {
  std::span<const uint32_t> words;
  std::span<const size_t> bounds;

  size_t size() const { return bounds.size() - 1; }
  spv::Op op(size_t index) const { return static_cast<spv::Op>(words[bounds[index]] & spv::OpCodeMask); }
  std::span<const uint32_t> operands(size_t index) const {
    return words.first(bounds[index + 1]).subspan(bounds[index] + 1);
  }
};

std::optional<Fault> find_deep_type(Instructions module) {
  using enum spv::Op;
  struct Shape {
    unsigned depth = 0;
    uint64_t members = 0;
  };
  std::unordered_map<uint32_t, Shape> shapes;
  for (size_t index = 0; index < module.size(); ++index) {
    const spv::Op op = module.op(index);
    const std::span<const uint32_t> operands = module.operands(index);
    if ((op != OpTypeStruct && op != OpTypeArray && op != OpTypeRuntimeArray) || operands.size() < 2) continue;
    Shape shape;
    for (const uint32_t member : operands.subspan(1, op == OpTypeStruct ? std::dynamic_extent : 1)) {
      const Shape inner = shapes[member];
      shape = {std::max(shape.depth, inner.depth + 1), shape.members + inner.members + (op == OpTypeStruct)};
    }
    if (shape.depth > max_type_depth) return Fault{fmt::format("types nest more than {} deep", max_type_depth), index};
    if (shape.members > max_members)
      return Fault{fmt::format("a struct may have at most {} members, with those of the structs in it", max_members),
                   index};
    shapes[operands[0]] = shape;
  }
  return std::nullopt;
}

/// A use has a line more often than the declaration has.
size_t first_use_of(Instructions module, size_t declaration) {
  using enum spv::Op;
  const uint32_t variable = module.operands(declaration)[1];
  for (size_t index = declaration; index < module.size(); ++index) {
    const spv::Op op = module.op(index);
    const std::span<const uint32_t> operands = module.operands(index);
    const size_t pointer = op == OpStore ? 0 : 2;
    if ((op == OpStore || op == OpLoad || op == OpAccessChain) && pointer < operands.size() &&
        operands[pointer] == variable)
      return index;
  }
  return declaration;
}

std::string name_of(Instructions module, uint32_t id) {
  std::string name;
  for (size_t index = 0; index < module.size() && name.empty(); ++index) {
    const std::span<const uint32_t> operands = module.operands(index);
    if (module.op(index) != spv::Op::OpName || operands.size() < 2 || operands[0] != id) continue;
    for (size_t byte = 4; byte < 4 * operands.size(); ++byte) {
      const auto character = static_cast<char>(operands[byte / 4] >> byte % 4 * 8);
      if (!is_word_character(character)) break;
      name += character;
    }
  }
  return name.empty() ? fmt::format("%{}", id) : fmt::format("'{}'", name);
}

/// The validator notes each location of an input or output, used or not.
std::optional<Fault> find_huge_interface(Instructions module) {
  using enum spv::Op;
  // The values of constants, and the parts of types and of what they point to. All stop just above the limit.
  std::unordered_map<uint32_t, uint64_t> counts;
  const auto count_of = [&](uint32_t id) { return counts.contains(id) ? counts[id] : 1; };
  const auto note = [&](uint32_t id, uint64_t count) { counts[id] = std::min(count, max_interface_parts + 1); };
  uint64_t total = 0;
  for (size_t index = 0; index < module.size(); ++index) {
    const spv::Op op = module.op(index);
    const std::span<const uint32_t> operands = module.operands(index);
    if (op == OpTypeStruct && !operands.empty()) {
      uint64_t parts = 0;
      for (const uint32_t member : operands.subspan(1))
        parts += count_of(member);
      note(operands[0], std::max<uint64_t>(parts, 1));
    }
    if (operands.size() < 3) continue;
    if (op == OpConstant || op == OpSpecConstant)
      note(operands[1], operands[2] | (operands.size() > 3 ? uint64_t{operands[3]} << 32 : 0));
    if (op == OpTypeArray) note(operands[0], count_of(operands[1]) * count_of(operands[2]));
    if (op == OpTypePointer) note(operands[0], count_of(operands[2]));
    const auto storage = static_cast<spv::StorageClass>(operands[2]);
    if (op != OpVariable || (storage != spv::StorageClass::Input && storage != spv::StorageClass::Output)) continue;
    total += count_of(operands[0]);
    if (total > max_interface_parts)
      return Fault{fmt::format("with {}, the inputs and outputs have more than {} elements",
                               name_of(module, operands[1]), max_interface_parts),
                   first_use_of(module, index)};
  }
  return std::nullopt;
}

/// A merge block is as deep as its header, and any other block as deep as the first branch to it. One sweep finds
/// both, since a block comes after those that dominate it.
std::optional<Fault> find_deep_flow(Instructions module) {
  using enum spv::Op;
  std::unordered_map<uint32_t, Depth> depths;
  Depth depth;
  unsigned blocks = 0;
  for (size_t index = 0; index < module.size(); ++index) {
    const spv::Op op = module.op(index);
    const std::span<const uint32_t> operands = module.operands(index);
    if (operands.empty()) continue;
    const auto branch = [&](size_t first, size_t step, size_t end) {
      for (size_t at = first; at < std::min(end, operands.size()); at += step)
        depths.try_emplace(operands[at], depth);
    };
    if (op == OpFunction) {
      depth = {};
      blocks = 0;
    }
    // Each block of a sequence is one deeper in the tree of dominators, which the validator climbs again and again.
    if (op == OpLabel && ++blocks > max_blocks)
      return Fault{fmt::format("a function may have at most {} blocks", max_blocks), index};
    if (op == OpLabel) depth = depths.try_emplace(operands[0], depth).first->second;
    if (op == OpBranch) branch(0, 1, 1);
    if (op == OpBranchConditional) branch(1, 1, 3);
    if (op == OpSwitch) branch(1, 2, operands.size());
    if (op != OpSelectionMerge && op != OpLoopMerge) continue;

    depths[operands[0]] = depth;
    if (++depth.constructs > max_constructs)
      return Fault{fmt::format("control flow nests more than {} deep", max_constructs), index};
    if (op == OpLoopMerge && ++depth.loops > max_loops)
      return Fault{fmt::format("loops nest more than {} deep", max_loops), index};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fault> find_fault_of_size(std::span<const uint32_t> words, std::span<const size_t> bounds) {
  for (const auto find : {find_deep_type, find_huge_interface, find_deep_flow})
    if (std::optional<Fault> fault = find({words, bounds})) return fault;
  return std::nullopt;
}

}  // namespace aco::spirv
