#include "compiler/spirv/nesting.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <spirv/unified1/spirv.hpp11>

namespace aco::spirv {
namespace {

constexpr unsigned max_constructs = 512;
constexpr unsigned max_loops = 128;
constexpr unsigned max_blocks = 1 << 16;
constexpr unsigned max_type_depth = 255;
constexpr uint64_t max_members = 1 << 16;

struct Depth {
  unsigned constructs = 0;
  unsigned loops = 0;
};

spv::Op op_at(std::span<const uint32_t> words, size_t start) { return static_cast<spv::Op>(words[start] & 0xffff); }

std::optional<Fault> find_deep_type(std::span<const uint32_t> words, std::span<const size_t> bounds) {
  using enum spv::Op;
  struct Shape {
    unsigned depth = 0;
    uint64_t members = 0;
  };
  std::unordered_map<uint32_t, Shape> shapes;
  for (size_t index = 0; index + 1 < bounds.size(); ++index) {
    const spv::Op op = op_at(words, bounds[index]);
    const std::span<const uint32_t> operands = words.first(bounds[index + 1]).subspan(bounds[index] + 1);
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

/// A merge block is as deep as its header, and any other block as deep as the first branch to it. One sweep finds
/// both, since a block comes after those that dominate it.
std::optional<Fault> find_deep_flow(std::span<const uint32_t> words, std::span<const size_t> bounds) {
  using enum spv::Op;
  std::unordered_map<uint32_t, Depth> depths;
  Depth depth;
  unsigned blocks = 0;
  for (size_t index = 0; index + 1 < bounds.size(); ++index) {
    const spv::Op op = op_at(words, bounds[index]);
    const std::span<const uint32_t> operands = words.first(bounds[index + 1]).subspan(bounds[index] + 1);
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

std::optional<Fault> find_fault_of_nesting(std::span<const uint32_t> words, std::span<const size_t> bounds) {
  const std::optional<Fault> fault = find_deep_type(words, bounds);
  return fault ? fault : find_deep_flow(words, bounds);
}

}  // namespace aco::spirv
