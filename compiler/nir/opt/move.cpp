// nir-move: moves each cheap value down its block, to just before its first reader there.
//
// That lowers the demand for registers, and leaves a comparison beside the select or the if that wants its flag. The
// scheduler moves loads up again, as far as there are registers for them.
#include <algorithm>

#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/opt/placement.h"

namespace aco::nir {

void move_values(Transform& transform) {
  constexpr uint32_t nowhere = UINT32_MAX;
  const std::vector<Instruction*>& body = transform.shader.body;
  Placement placement(transform.shader, transform.scratch());
  // Before which position each value is first needed, once its readers have moved.
  IdTable<ValueId, uint32_t> needs(transform.scratch(), transform.shader.id_count(), nowhere);
  auto block_end = static_cast<uint32_t>(body.size());
  uint32_t next_staying = block_end;
  uint32_t next_terminate = nowhere;

  for (uint32_t position = block_end; position-- > 0;) {
    const Instruction& value = *body[position];
    if (value.is(Op::phi)) continue;
    if (value.is_marker()) block_end = position;
    if (is_termination(value)) next_terminate = position;

    uint32_t place = needs[value.id];
    const bool is_movable = place <= block_end && Placement::is_movable(value);
    if (placement.is_seen_by_other_lanes(value)) place = std::min(place, next_terminate);
    // To go before the next instruction that stays is no change, but lets its sources come along.
    if (is_movable && (place == next_staying || transform.may_apply("move/value", value)))
      placement.move(position, place);
    else
      place = next_staying = position;

    placement.pass(value);
    for (const Source source : value.sources)
      needs[source->id] = std::min(needs[source->id], place);
  }
  placement.commit();
}

}  // namespace aco::nir
