#include "compiler/nir/fold.h"

#include <array>

#include "compiler/nir/evaluate.h"

namespace aco::nir {

std::optional<uint64_t> evaluate_constant(const Instruction& alu, FloatMode mode, unsigned component) {
  if (alu.has(Property::Gathers)) return constant_of(alu.sources[component]);
  std::array<uint64_t, max_components> values;
  size_t count = 0;
  unsigned bits = alu.bits;
  for (size_t i = 0; i < alu.sources.size(); ++i) {
    const Slot slot = alu.info().source(i);
    if (slot.bits == Slot::shared) bits = alu.sources[i]->bits;
    const bool is_shared = slot.components == Slot::shared;
    for (unsigned position = 0; position < (is_shared ? 1U : slot.components); ++position) {
      const std::optional<uint64_t> value = constant_of(alu.sources[i].component(is_shared ? component : position));
      if (!value) return std::nullopt;
      values[count++] = *value;
    }
  }
  return evaluate(alu.op, bits, std::span(values).first(count), mode, component);
}

}  // namespace aco::nir
