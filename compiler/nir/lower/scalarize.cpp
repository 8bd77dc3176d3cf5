// nir-scalarize: gives each component of an ALU operation, a constant, an undefined value or a phi an instruction of
// its own. A `vecN` of these takes the place of the vector. Operations whose row fixes the numbers of components stay,
// unless they have a form that takes or gives the halves apart.
//
// Halves are split too, so that the optimiser only meets scalars. `nir-pair-halves` joins them again.
#include "compiler/nir/builder.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/setup/scalar_phis.h"

namespace aco::nir {
namespace {

/// What `source` reads at `position`, from before it was gathered.
Source scalar_at(Source source, unsigned position) {
  return source->has(Property::Gathers) ? source->sources[source.swizzle[position]] : source.component(position);
}

class Scalarizer {
public:
  explicit Scalarizer(Transform& transform) : transform_(transform), rewriter_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (Instruction* replacement = split(*instruction))
        rewriter_.replace(*instruction, *replacement);
      else
        rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  /// Null if the instruction stays.
  Instruction* split(const Instruction& whole) {
    switch (whole.op) {
    case Op::pack_32_2x16: return &pack(whole, Op::pack_32_2x16_split);
    case Op::pack_64_2x32: return &pack(whole, Op::pack_64_2x32_split);
    case Op::unpack_32_2x16: return &unpack(whole, Op::unpack_32_2x16_split_x, Op::unpack_32_2x16_split_y);
    case Op::unpack_64_2x32: return &unpack(whole, Op::unpack_64_2x32_split_x, Op::unpack_64_2x32_split_y);
    default: break;
    }
    if (whole.components < 2) return nullptr;
    if (whole.is(Op::phi)) {
      transform_.apply("scalarize/phi", whole);
      return nullptr;
    }
    if (whole.is(Op::load_const))
      transform_.apply("scalarize/constant", whole);
    else if (whole.is(Op::undefined))
      transform_.apply("scalarize/undefined", whole);
    else if (whole.family() == Family::Alu && whole.info().result.components == Slot::shared)
      transform_.apply("scalarize/alu", whole);
    else
      return nullptr;
    Source scalars[max_components];
    for (unsigned component = 0; component < whole.components; ++component)
      scalars[component] = component_of(whole, component);
    return &rewriter_.vector({scalars, whole.components});
  }

  Source component_of(const Instruction& whole, unsigned component) {
    if (whole.is(Op::load_const)) return rewriter_.constant(whole.data[component], whole.bits);
    if (whole.is(Op::mov)) return scalar_at(whole.sources[0], component);
    Instruction& scalar = rewriter_.emit(whole.op, whole.sources, whole.bits, 1);
    scalar.marks = whole.marks;
    for (Source& source : scalar.sources)
      source = scalar_at(source, component);
    return scalar;
  }

  Instruction& pack(const Instruction& whole, Op op) {
    transform_.apply("scalarize/pack", whole);
    return rewriter_.alu(op, {scalar_at(whole.sources[0], 0), scalar_at(whole.sources[0], 1)});
  }

  Instruction& unpack(const Instruction& whole, Op low, Op high) {
    transform_.apply("scalarize/unpack", whole);
    const Source packed = scalar_at(whole.sources[0], 0);
    const Source halves[] = {rewriter_.alu(low, {packed}), rewriter_.alu(high, {packed})};
    return rewriter_.vector(halves);
  }

  Transform& transform_;
  Rewriter rewriter_;
};

}  // namespace

void scalarize(Transform& transform) {
  Scalarizer(transform).run();
  split_all_phis(transform.shader, transform.context);
}

}  // namespace aco::nir
