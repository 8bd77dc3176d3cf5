// The ordered section of a pixel shader, which runs only after those of earlier waves that cover the same pixels.
// From gfx11 the hardware waits for them, and the last export ends the section. Before, the wave polls.
#include "compiler/isel/graphics/operations.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// The fields of the argument `pops_collision_wave_id`. Wave ids wrap around.
namespace collision {
constexpr unsigned wave_id_bits = 10;
constexpr unsigned newest_overlapped_wave = 16;
constexpr unsigned packer = 28;
constexpr unsigned overlaps = 31;
}  // namespace collision

constexpr uint32_t wave_id_mask = low_bits(collision::wave_id_bits);

constexpr unsigned hardware_register(unsigned id, unsigned offset, unsigned bits) {
  return id | offset << 6 | (bits - 1) << 11;
}

/// gfx9 has two bits of MODE for that, one for each packer. gfx10 has a register with an enable bit and a number.
void attach_to_packer(Emitter& emitter, Operand info, bool is_gfx9) {
  const Operand packer = emitter.alu(s_bfe_u32, {info, (is_gfx9 ? 1 : 2) << 16 | collision::packer});
  const Operand value = emitter.alu(is_gfx9 ? s_add_i32 : s_lshl1_add_u32, {packer, 1});
  emitter.emit_immediate(s_setreg_b32, is_gfx9 ? hardware_register(1, 24, 2) : hardware_register(25, 0, 3), {},
                         {value});
}

void poll_until_overlapped_waves_exit(Emitter& emitter, Operand info) {
  const bool is_gfx9 = emitter.target().level() == Level::Gfx9;
  attach_to_packer(emitter, info, is_gfx9);
  Operand newest = emitter.alu(s_bfe_u32, {info, collision::wave_id_bits << 16 | collision::newest_overlapped_wave});
  if (is_gfx9) {
    // It reports one less if the ids have wrapped since.
    const Operand own = emitter.alu(s_and_b32, {info, wave_id_mask});
    newest = emitter.alu(s_add_i32, {newest, emitter.alu(s_cmp_gt_u32, {newest, own})});
  }
  // This makes the wave's own id the greatest, so that earlier ones compare in their true order.
  const Operand bias = emitter.alu(s_nand_b32, {info, wave_id_mask});
  newest = emitter.alu(s_add_i32, {newest, bias});

  emitter.begin_loop();
  const Operand exiting = emitter.emit(p_pops_gfx9_add_exiting_wave_id, {emitter.temp(rc::s1), emitter.scc()}, {bias});
  emitter.begin_uniform_if(emitter.alu(s_cmp_lt_u32, {newest, exiting}));
  emitter.emit_break();
  emitter.end_if();
  // On gfx10, a wave that exits wakes the sleepers.
  emitter.emit_immediate(s_sleep, is_gfx9 ? 3 : UINT16_MAX);
  emitter.end_loop();
  emitter.emit(p_pops_gfx9_overlapped_wave_wait_done);
}

}  // namespace

bool begin_ordered_section(Selector& selector, const nir::Instruction& instruction) {
  if (selector.has(s_wait_event)) {
    // gfx11 has a bit to skip the wait for the export, gfx12 one to ask for it.
    selector.emit_immediate(s_wait_event, selector.target().level() >= Level::Gfx12 ? 2 : 0);
    return true;
  }
  if (!selector.has(p_pops_gfx9_add_exiting_wave_id)) return false;
  const Operand info = selector.argument(nir::Role::pops_collision_wave_id, instruction);
  // A wave that overlaps none would poll for ever.
  selector.begin_uniform_if(selector.alu(s_bitcmp1_b32, {info, collision::overlaps}));
  poll_until_overlapped_waves_exit(selector, info);
  selector.end_if();
  return true;
}

bool end_ordered_section(Selector& selector) {
  if (!selector.has(p_pops_gfx9_ordered_section_done)) return selector.has(s_wait_event);
  selector.emit(p_pops_gfx9_ordered_section_done);
  return true;
}

}  // namespace aco::isel
