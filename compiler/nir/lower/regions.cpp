#include "compiler/nir/lower/regions.h"

#include <algorithm>

namespace aco::nir {
namespace {

LocalAccess describe_access(Instruction& instruction) {
  LocalAccess access{&instruction};
  const Instruction& handle = *instruction.sources[access.is_store() ? 1 : 0];
  const uint32_t bytes = access.data().components * access.component_bytes();
  const std::optional<uint64_t> known = constant_of(access.offset());
  const uint64_t start = instruction.get(Index::base) + known.value_or(0);
  const uint64_t size = handle.get(Index::range);
  if (start + bytes > size) return access;

  access.variable = handle.get(Index::base);
  access.start = static_cast<uint32_t>(start);
  access.stride = std::max(instruction.get(Index::stride), 1U);
  const uint64_t highest = std::min<uint64_t>(size - bytes - start, std::max(instruction.get(Index::range), 1U) - 1);
  access.count = known ? 1 : static_cast<uint32_t>(highest / access.stride) + 1;
  return access;
}

}  // namespace

Regions::Regions(const Shader& shader, Arena& scratch) : accesses_(scratch), sorted_(scratch), regions_(scratch) {
  for (Instruction* instruction : shader.body)
    if (instruction->is(Op::load_local) || instruction->is(Op::store_local))
      accesses_.push_back(describe_access(*instruction));
  for (LocalAccess& access : accesses_)
    if (access.count) sorted_.push_back(&access);
  std::ranges::stable_sort(sorted_, {}, [](const LocalAccess* each) { return std::pair(each->variable, each->start); });

  for (auto next = sorted_.begin(); next != sorted_.end();) {
    const auto first = next;
    uint32_t end = (*first)->end();
    for (; next != sorted_.end() && (*next)->variable == (*first)->variable && (*next)->start < end; ++next) {
      end = std::max(end, (*next)->end());
      (*next)->region = static_cast<uint32_t>(regions_.size());
    }
    regions_.push_back({(*first)->start, end, {first, next}});
  }
}

bool has_variables(const Shader& shader) {
  return std::ranges::any_of(shader.body, [](const Instruction* each) { return each->is(Op::variable); });
}

}  // namespace aco::nir
