// The arithmetic that the condition depends on is run, iteration by iteration. So any induction variable will do:
// integer or float, stepped by sums, products or shifts, alone or with others.
#include "compiler/nir/opt/trip_count.h"

#include <array>
#include <utility>

#include "compiler/nir/evaluate.h"

namespace aco::nir {
namespace {

constexpr size_t max_steps = 32;
constexpr size_t max_sources = 4;

class Simulation {
public:
  Simulation(const Structure& structure, BlockId header, FloatMode mode)
      : structure_(structure), header_(header), mode_(mode) {}

  /// Collects all that the value depends on, as step 0 and on. Fails if that is not arithmetic on constants.
  bool collect(Source root) {
    step_for(root);
    for (size_t i = 0; i < count_ && count_ <= max_steps; ++i)
      if (!collect_sources(steps_[i])) return false;
    return count_ <= max_steps;
  }

  /// Step 0 in the next iteration.
  std::optional<uint64_t> iterate() {
    for (bool has_progressed = true; std::exchange(has_progressed, false);)
      for (size_t i = count_; i-- > 0;)
        has_progressed |= !steps_[i].result && compute(steps_[i]);
    const std::array previous = steps_;
    for (Step& step : std::span(steps_).first(count_)) {
      if (step.value->is(Op::phi))
        step.result = previous[step.sources[0]].result;
      else if (!step.value->is(Op::load_const))
        step.result.reset();
    }
    return previous[0].result;
  }

private:
  struct Step {
    /// One component.
    Source value;
    /// Steps. A phi has only that of its back edge.
    std::array<uint8_t, max_sources> sources = {};
    std::optional<uint64_t> result;
  };

  uint8_t step_for(Source source) {
    source = origin_of(source);
    size_t i = 0;
    while (i < count_ && (steps_[i].value.value != source.value || steps_[i].value.swizzle[0] != source.swizzle[0]))
      ++i;
    if (i == count_) steps_[count_++].value = source;
    return static_cast<uint8_t>(i);
  }

  bool collect_sources(Step& step) {
    const Instruction& value = *step.value;
    const unsigned component = step.value.swizzle[0];
    if (value.is(Op::load_const)) {
      step.result = value.data[component];
    } else if (value.is(Op::phi) && structure_.block_of(value) == header_) {
      step.result = constant_of(value.sources[0].component(component));
      step.sources[0] = step_for(value.sources[1].component(component));
    } else if (value.family() == Family::Alu && value.info().result.components == Slot::shared) {
      for (size_t i = 0; i < value.sources.size(); ++i)
        step.sources[i] = step_for(value.sources[i].component(component));
      return true;
    }
    return step.result.has_value();
  }

  bool compute(Step& step) const {
    const Instruction& value = *step.value;
    if (value.is(Op::phi)) return false;
    std::array<uint64_t, max_sources> sources = {};
    unsigned bits = value.bits;
    for (size_t i = 0; i < value.sources.size(); ++i) {
      const std::optional<uint64_t> source = steps_[step.sources[i]].result;
      if (!source) return false;
      sources[i] = *source;
      if (value.info().source(i).bits == Slot::shared) bits = value.sources[i]->bits;
    }
    step.result = evaluate(value.op, bits, std::span(sources).first(value.sources.size()), mode_);
    return step.result.has_value();
  }

  const Structure& structure_;
  BlockId header_;
  FloatMode mode_;
  std::array<Step, max_steps + max_sources> steps_;
  size_t count_ = 0;
};

}  // namespace

std::optional<uint32_t> count_iterations(const Structure& structure, BlockId header, Instruction& condition,
                                         bool outcome, uint32_t limit, FloatMode mode) {
  Simulation simulation(structure, header, mode);
  if (!simulation.collect(condition)) return std::nullopt;
  for (uint32_t count = 0; count <= limit; ++count) {
    const std::optional<uint64_t> value = simulation.iterate();
    if (!value) break;
    if ((*value != 0) == outcome) return count;
  }
  return std::nullopt;
}

}  // namespace aco::nir
