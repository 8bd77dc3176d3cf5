// Saves the state of a wave that has trapped. Every ordinary register holds a part of that state, so SSA, in which any
// free register may be used, cannot say it: this part is written as machine code, with ttmp registers and v0 alone.
//
// Only VGPRs can be stored on every chip, and an address for each lane takes a VGPR too. So v0 is saved first, one lane
// at a time at constant offsets. It then carries the scalars, and at last addresses the other VGPRs.
#include "compiler/ir/builder.h"
#include "compiler/isel/memory/policy.h"
#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// Byte offsets in the buffer.
namespace record {
constexpr uint32_t program_counter = 0;
constexpr uint32_t exec = 8;
constexpr uint32_t vcc = 16;
constexpr uint32_t m0 = 24;
constexpr uint32_t scc = 28;
constexpr uint32_t hardware_registers = 32;
constexpr uint32_t sgprs = 64;
constexpr uint32_t vgprs = 512;
constexpr uint32_t bytes_per_vgpr = 256;
}  // namespace record

/// The ids of MODE, STATUS, the exceptions, the wave's place in the chip, GPR_ALLOC, LDS_ALLOC and IB_STS.
std::array<unsigned, 7> saved_hardware_registers(Level level) {
  return {1, 2, level >= Level::Gfx12 ? 17U : 3U, level >= Level::Gfx10 ? 23U : 4U, 5, 6, 7};
}

constexpr unsigned whole_hardware_register(unsigned id) { return id | 31 << 11; }

class TrapHandlerBuilder : Builder {
public:
  TrapHandlerBuilder(Program& program, Block& block, const part::TrapHandler& part)
      : Builder(program, block.instructions),
        part_(part),
        first_ttmp_(target().level() >= Level::Gfx9 ? 108 : 112),
        mask_(program.lane_mask()) {
    set_line(block.line);
  }

  void run() {
    emit(s_cselect_b32, {{saved_scc(), rc::s1}}, {Operand::constant(1), Operand::constant(0), {reg::scc, rc::s1}});
    find_buffer();
    move_mask(pair(), {reg::exec, mask_});
    save_first_vgpr();
    save_scalars();
    save_other_vgprs();
    if (part_.resume)
      resume();
    else
      emit(s_endpgm);
  }

private:
  // The hardware puts the program counter in ttmp0 and ttmp1, and from gfx9 on data of the dispatch in ttmp6 to ttmp11.
  PhysReg ttmp(int number) const { return first_ttmp_.plus_dwords(number); }
  /// The address of the trap memory, and then exec.
  PhysReg pair() const { return ttmp(2); }
  PhysReg temporary() const { return ttmp(4); }
  PhysReg saved_scc() const { return ttmp(5); }
  /// The last four.
  static constexpr PhysReg descriptor{120};
  static constexpr PhysReg carrier = PhysReg::vgpr(0);

  void scalar(Opcode opcode, PhysReg result, RegClass reg_class, std::initializer_list<Operand> operands) {
    emit(opcode, {{result, reg_class}, {reg::scc, rc::s1}}, operands);
  }

  void move_mask(PhysReg to, Operand from) {
    emit(for_lane_mask(target(), s_mov_b64, s_mov_b32), {{to, mask_}}, {from});
  }
  void set_exec(uint64_t lanes) { move_mask(reg::exec, Operand::constant(lanes, mask_.bytes())); }

  Operand trap_memory() {
    constexpr unsigned address_register = 18;
    constexpr unsigned get_address_message = 0x82;
    if (part_.second_level) return {ttmp(14), rc::s2};
    if (target().level() < Level::Gfx9) return {PhysReg(110), rc::s2};
    if (is_available(s_sendmsg_rtn_b64, target().chip())) {
      emit(s_sendmsg_rtn_b64, {{pair(), rc::s2}}, {Operand::constant(get_address_message)});
    } else {
      for (int half = 0; half < 2; ++half)
        emit_immediate(s_getreg_b32, whole_hardware_register(address_register + half),
                       {{pair().plus_dwords(half), rc::s1}});
    }
    // The hardware holds bits 47 to 8.
    const PhysReg high = pair().plus_dwords(1);
    scalar(s_lshl_b64, pair(), rc::s2, {{pair(), rc::s2}, Operand::constant(8)});
    emit(s_sext_i32_i16, {{high, rc::s1}}, {{high, rc::s1}});
    return {pair(), rc::s2};
  }

  void find_buffer() {
    Operand address = trap_memory();
    // A load that is replayed must still find its address.
    if (address.range().overlaps({descriptor, 16})) {
      emit(s_mov_b64, {{pair(), rc::s2}}, {address});
      address.set_reg(pair());
    }
    emit(s_load_dwordx4, {{descriptor, rc::s4}}, {address, Operand::constant(0)});
  }

  void finish_access(Instruction& access, uint32_t offset) const {
    access.memory().offset = static_cast<int32_t>(offset);
    access.memory().flags.set(MemoryFlag::Offen, !access.operand(1).is_undefined());
    apply_policy(access, {}, {nir::Access::Coherent, nir::Access::CpGeCoherent}, target());
  }

  void store(PhysReg vgpr, uint32_t offset, Operand address = Operand::undefined(rc::v1)) {
    constexpr uint32_t reach = 4096;
    const Operand far = offset < reach ? Operand::constant(0) : Operand(temporary(), rc::s1);
    if (offset >= reach && offset % reach == 0) emit(s_mov_b32, {{temporary(), rc::s1}}, {Operand::constant(offset)});
    finish_access(emit(buffer_store_dword, {}, {{descriptor, rc::s4}, address, far, {vgpr, rc::v1}}), offset % reach);
  }

  void save_first_vgpr() {
    set_exec(1);
    for (unsigned lane = 0; lane < target().wave_size(); ++lane) {
      if (lane)
        scalar(for_lane_mask(target(), s_lshl_b64, s_lshl_b32), reg::exec, mask_,
               {{reg::exec, mask_}, Operand::constant(1)});
      store(carrier, record::vgprs + 4 * lane);
    }
  }

  void save_registers(PhysReg first, unsigned count, uint32_t offset) {
    for (unsigned i = 0; i < count; ++i) {
      emit(v_mov_b32, {{carrier, rc::v1}}, {{first.plus_dwords(static_cast<int>(i)), rc::s1}});
      store(carrier, offset + 4 * i);
    }
  }

  void save_scalars() {
    set_exec(1);
    save_registers(ttmp(0), 2, record::program_counter);
    save_registers(pair(), mask_.dwords(), record::exec);
    save_registers(reg::vcc, 2, record::vcc);
    save_registers(reg::m0, 1, record::m0);
    save_registers(saved_scc(), 1, record::scc);
    for (uint32_t offset = record::hardware_registers; const unsigned id : saved_hardware_registers(target().level())) {
      emit_immediate(s_getreg_b32, whole_hardware_register(id), {{temporary(), rc::s1}});
      save_registers(temporary(), 1, offset);
      offset += 4;
    }
    const uint32_t addressable = target().chip().addressable_sgprs;
    save_registers(PhysReg::sgpr(0), std::min(part_.sgprs.value_or(addressable), addressable), record::sgprs);
  }

  void save_other_vgprs() {
    if (part_.vgprs == 1 && !part_.resume) return;
    const Definition result(carrier, rc::v1);
    const Operand all_lanes = Operand::constant(UINT32_MAX);
    set_exec(UINT64_MAX);
    emit(v_mbcnt_lo_u32_b32, {result}, {all_lanes, Operand::constant(0)});
    if (target().is_wave64())
      emit(is_available(v_mbcnt_hi_u32_b32, target().chip()) ? v_mbcnt_hi_u32_b32 : v_mbcnt_hi_u32_b32_e64, {result},
           {all_lanes, Operand(result)});
    emit(v_lshlrev_b32, {result}, {Operand::constant(2), Operand(result)});
    for (unsigned number = 1; number < part_.vgprs; ++number)
      store(PhysReg::vgpr(number), record::vgprs + number * record::bytes_per_vgpr, Operand(result));
  }

  void resume() {
    finish_access(
        emit(buffer_load_dword, {{carrier, rc::v1}}, {{descriptor, rc::s4}, {carrier, rc::v1}, Operand::constant(0)}),
        record::vgprs);
    // Above the program counter lies the number of an s_trap, which is still to be stepped over.
    const Operand low(ttmp(0), rc::s1);
    const Operand high(ttmp(1), rc::s1);
    const Operand scc(reg::scc, rc::s1);
    const uint32_t trap_number = target().level() >= Level::Gfx12 ? 0xf000'0000 : 0x00ff'0000;
    scalar(s_and_b32, temporary(), rc::s1, {high, Operand::constant(trap_number)});
    emit(s_cselect_b32, {{temporary(), rc::s1}}, {Operand::constant(4), Operand::constant(0), scc});
    scalar(s_add_u32, low.reg(), rc::s1, {low, {temporary(), rc::s1}});
    scalar(s_addc_u32, high.reg(), rc::s1, {high, Operand::constant(0), scc});
    scalar(s_and_b32, high.reg(), rc::s1, {high, Operand::constant(0xffff)});
    move_mask(reg::exec, {pair(), mask_});
    emit(s_cmp_lg_u32, {{reg::scc, rc::s1}}, {{saved_scc(), rc::s1}, Operand::constant(0)});
    emit(s_rfe_b64, {}, {{ttmp(0), rc::s2}});
  }

  const part::TrapHandler& part_;
  PhysReg first_ttmp_;
  RegClass mask_;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::TrapHandler& part, PassContext& /*context*/) {
  program.info.is_later_part = true;
  program.form = Form::Hardware;
  Block& block = program.add_block();
  block.kind = {BlockKind::Uniform, BlockKind::TopLevel};
  block.line = whole.line;
  TrapHandlerBuilder(program, block, part).run();
}

}  // namespace aco::isel
