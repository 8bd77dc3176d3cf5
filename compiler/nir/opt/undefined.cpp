// nir-undef: gives each undefined value the meaning that costs least.
//
// A select takes its other side, a copy is undefined too, and a store leaves what is in memory. Arithmetic and ifs read
// zero, which lets other passes fold them. Their results cannot be called undefined: `iand x, 1` is at most 1.
#include "compiler/nir/builder.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// A bit for each of the first `count` components.
uint32_t undefined_components(Source source, unsigned count) {
  uint32_t mask = 0;
  for (unsigned position = 0; position < count; ++position)
    if (origin_of(source.component(position))->is(Op::undefined)) mask |= 1U << position;
  return mask;
}

bool reads_undefined(const Instruction& reader, size_t source) {
  const unsigned count = reader.components_read(source);
  return undefined_components(reader.sources[source], count) == low_bits(count);
}

bool is_masked_store(const Instruction& instruction) {
  switch (instruction.op) {
  case Op::store_local:
  case Op::store_scratch:
  case Op::store_shared:
  case Op::store_ssbo:
  case Op::store_global:
  case Op::store_output: return !instruction.get<AccessFlags>(Index::access).has(Access::Volatile);
  default: return false;
  }
}

class UndefinedValues {
public:
  explicit UndefinedValues(Transform& transform) : transform_(transform), rewriter_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (!simplify(*instruction)) rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  // ---- Each of these returns whether the instruction goes ----

  bool simplify(Instruction& instruction) {
    if (instruction.has(Property::Gathers)) return false;
    if (instruction.is(Op::mov)) return simplify_copy(instruction);
    if (instruction.is(Op::bcsel)) return simplify_select(instruction);
    if (is_masked_store(instruction)) return simplify_store(instruction);
    if (instruction.family() == Family::Alu || instruction.is(Op::begin_if)) read_zeros(instruction);
    return false;
  }

  bool simplify_copy(Instruction& copy) {
    if (undefined_components(copy, copy.components) != low_bits(copy.components) ||
        !transform_.may_apply("undef/copy", copy))
      return false;
    rewriter_.replace(copy, rewriter_.undefined(copy.bits, copy.components));
    return true;
  }

  bool simplify_select(const Instruction& select) {
    for (size_t source = 0; source < 3; ++source) {
      if (!reads_undefined(select, source) || !transform_.may_apply("undef/select", select)) continue;
      rewriter_.replace(select, rewriter_.alu(Op::mov, {select.sources[source == 2 ? 1 : 2]}, select.components));
      return true;
    }
    return false;
  }

  bool simplify_store(Instruction& store) {
    const uint32_t written = store.get(Index::wrmask);
    const uint32_t defined = written & ~undefined_components(store.sources[0], store.sources[0]->components);
    // Which outputs a shader has is part of its interface.
    if (defined == written || (!defined && store.is(Op::store_output)) || !transform_.may_apply("undef/store", store))
      return false;
    store.set(Index::wrmask, defined);
    return !defined;
  }

  void read_zeros(Instruction& reader) {
    for (size_t source = 0; source < reader.sources.size(); ++source)
      if (reads_undefined(reader, source) && transform_.may_apply("undef/zero", reader))
        reader.sources[source] =
            rewriter_.emit(Op::load_const, {}, reader.sources[source]->bits, reader.components_read(source));
  }

  Transform& transform_;
  Rewriter rewriter_;
};

}  // namespace

void simplify_undefined(Transform& transform) { UndefinedValues(transform).run(); }

}  // namespace aco::nir
