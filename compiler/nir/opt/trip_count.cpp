// The arithmetic that the condition depends on is run, iteration by iteration. So any induction variable will do:
// integer or float, stepped by sums, products or shifts, alone or with others. What depends on more than
// constants is unknown, but one known side may still decide an `iand` or an `ior` of booleans.
#include "compiler/nir/opt/trip_count.h"

#include <array>
#include <utility>

#include "compiler/nir/evaluate.h"

namespace aco::nir {
namespace {

constexpr size_t max_steps = 48;
constexpr size_t max_sources = 4;

class Simulation {
public:
  Simulation(const Structure& structure, BlockId header, FloatMode mode)
      : structure_(structure), header_(header), mode_(mode) {}

  /// Collects the value as step 0, and then what it depends on, nearest first, as far as there is room.
  void collect(Source root) {
    step_for(root);
    for (size_t i = 0; i < count_ && count_ <= max_steps; ++i)
      collect_sources(steps_[i]);
  }

  /// Step 0 in the next iteration.
  std::optional<uint64_t> iterate() {
    for (bool has_progressed = true; std::exchange(has_progressed, false);)
      for (size_t i = count_; i-- > 0;)
        has_progressed |= steps_[i].kind == Kind::Arithmetic && !steps_[i].result && compute(steps_[i]);
    const std::array previous = steps_;
    for (Step& step : std::span(steps_).first(count_)) {
      if (step.kind == Kind::Phi)
        step.result = previous[step.sources[0]].result;
      else if (step.kind == Kind::Arithmetic)
        step.result.reset();
    }
    return previous[0].result;
  }

private:
  /// A leaf is a constant, or unknown.
  enum class Kind : uint8_t { Leaf, Phi, Arithmetic };
  struct Step {
    Kind kind = Kind::Leaf;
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

  void collect_sources(Step& step) {
    const Instruction& value = *step.value;
    const unsigned component = step.value.swizzle[0];
    if (value.is(Op::load_const)) {
      step.result = value.data[component];
    } else if (value.is(Op::phi) && structure_.block_of(value) == header_) {
      step.kind = Kind::Phi;
      step.result = constant_of(value.sources[0].component(component));
      step.sources[0] = step_for(value.sources[1].component(component));
    } else if (value.family() == Family::Alu && value.info().result.components == Slot::shared) {
      for (size_t i = 0; i < value.sources.size(); ++i)
        step.sources[i] = step_for(value.sources[i].component(component));
      step.kind = Kind::Arithmetic;
    }
  }

  bool compute(Step& step) const {
    const Instruction& value = *step.value;
    if (value.bits == 1 && (value.is(Op::iand) || value.is(Op::ior))) {
      const uint64_t decisive = value.is(Op::ior);
      if (steps_[step.sources[0]].result == decisive || steps_[step.sources[1]].result == decisive)
        step.result = decisive;
      if (step.result) return true;
    }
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

std::optional<TripCount> count_iterations(const Structure& structure, BlockId header, Instruction& condition,
                                          bool outcome, uint32_t limit, FloatMode mode) {
  Simulation simulation(structure, header, mode);
  simulation.collect(condition);
  for (TripCount trips; trips.count <= limit; ++trips.count) {
    const std::optional<uint64_t> value = simulation.iterate();
    if (value == uint64_t{outcome}) return trips;
    trips.is_exact &= value.has_value();
  }
  return std::nullopt;
}

}  // namespace aco::nir
