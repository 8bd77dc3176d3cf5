// nir-shrink-loads: cuts the components that nothing reads off both ends of loads, inputs and vectors.
//
// A sweep from the end finds what is read, so a vector that shrinks lets its sources shrink too. A sweep from the start
// then renumbers the swizzles. Only ALU operations have those, so any other reader keeps the whole value. Textures
// and images are left to selection, which masks their channels one by one.
#include <algorithm>

#include "compiler/nir/opt/accesses.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

bool is_input(const Instruction& value) {
  return value.is(Op::load_input) || value.is(Op::load_interpolated_input) || value.is(Op::load_input_vertex) ||
         value.is(Op::load_per_vertex_input) || value.is(Op::load_per_primitive_input);
}

/// Each of its components is computed apart from the others.
bool is_plain_vector(const Instruction& value) {
  return value.is(Op::load_const) || value.is(Op::undefined) || value.has(Property::Gathers) ||
         (value.family() == Family::Alu && value.info().result.components == Slot::shared);
}

class Shrinking {
public:
  explicit Shrinking(Transform& transform)
      : transform_(transform), facts_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    const std::vector<Instruction*>& body = transform_.shader.body;
    const size_t changes = transform_.changes();
    for (const Instruction* instruction : body)
      if (instruction->is(Op::phi)) note_reads(*instruction);
    for (size_t position = body.size(); position-- > 0;) {
      if (body[position]->components > 1) shrink(*body[position]);
      note_reads(*body[position]);
    }
    if (transform_.changes() != changes) renumber();
  }

private:
  struct Facts {
    uint16_t read = 0;
    /// How many components went from the front.
    uint8_t dropped = 0;
  };

  void note_reads(const Instruction& reader) {
    const bool has_swizzles = reader.family() == Family::Alu;
    for (size_t i = 0; i < reader.sources.size(); ++i) {
      const Source source = reader.sources[i];
      for (unsigned position = reader.components_read(i); position-- > 0;)
        facts_[source->id].read |= 1U << (has_swizzles ? source.swizzle[position] : position);
    }
  }

  /// How many of the `unread` first components may go.
  static unsigned droppable(const Instruction& value, unsigned unread, unsigned end) {
    // Channels count dwords, and a double's may lie in the next slot.
    if (is_input(value)) return value.bits == 64 || value.get(Index::component) + unread >= 4 ? 0 : unread;
    if (is_plain_vector(value)) return unread;
    // LDS would need two instructions for the last three dwords of four.
    if (value.is(Op::load_shared) && (end - unread) * value.bits == 96) return 0;
    return round_down(unread, std::max(32U / value.bits, 1U));
  }

  bool may_shrink(const Instruction& value) {
    if (is_input(value)) return transform_.may_apply("shrink-loads/input", value);
    if (is_plain_vector(value)) return transform_.may_apply("shrink-loads/vector", value);
    return transform_.may_apply("shrink-loads/load", value);
  }

  void shrink(Instruction& value) {
    Facts& facts = facts_[value.id];
    const bool is_load = access_kind_of(value) && !value.get<AccessFlags>(Index::access).has(Access::Volatile);
    if (facts.read == 0 || (!is_load && !is_input(value) && !is_plain_vector(value))) return;
    const unsigned end = std::bit_width(facts.read);
    unsigned first = droppable(value, std::countr_zero(facts.read), end);
    const unsigned count = round_up_components(end - first);
    if (count >= value.components || !may_shrink(value)) return;
    first = std::min(first, value.components - count);
    facts.dropped = static_cast<uint8_t>(first);
    value.components = static_cast<uint8_t>(count);

    if (value.is(Op::load_const)) {
      value.data = value.data.subspan(first, count);
    } else if (value.has(Property::Gathers)) {
      constexpr Op gathers[] = {Op::mov, Op::vec2, Op::vec3, Op::vec4, Op::vec5};
      value.op = count == 8 ? Op::vec8 : gathers[count - 1];
      value.sources = value.sources.subspan(first, count);
    } else if (value.family() == Family::Alu) {
      for (Source& source : value.sources)
        for (unsigned position = 0; position < count; ++position)
          source.swizzle.set(position, source.swizzle[first + position]);
    } else if (is_input(value)) {
      value.set(Index::component, value.get(Index::component) + first);
    }
  }

  void renumber() {
    Rewriter rewriter(transform_.shader);
    for (Instruction* instruction : transform_.shader.body) {
      rewriter.visit(*instruction);
      for (size_t i = 0; i < instruction->sources.size(); ++i) {
        Source& source = instruction->sources[i];
        if (const unsigned dropped = facts_[source->id].dropped; dropped != 0)
          for (unsigned position = instruction->components_read(i); position-- > 0;)
            source.swizzle.set(position, source.swizzle[position] - dropped);
      }
      if (const unsigned dropped = facts_[instruction->id].dropped; dropped != 0 && access_kind_of(*instruction))
        shift_access(rewriter, *instruction, dropped * instruction->bits / 8);
      rewriter.append(*instruction);
    }
    rewriter.commit();
  }

  Transform& transform_;
  IdTable<ValueId, Facts> facts_;
};

}  // namespace

void shrink_loads(Transform& transform) { Shrinking(transform).run(); }

}  // namespace aco::nir
