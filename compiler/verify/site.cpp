#include "compiler/verify/site.h"

#include "compiler/ir/counters.h"
#include "compiler/ir/opcode_set.h"

namespace aco::verify {
namespace {

constexpr OpcodeSet vcc_branches{Opcode::s_cbranch_vccz, Opcode::s_cbranch_vccnz};
constexpr OpcodeSet exec_branches{Opcode::s_cbranch_execz, Opcode::s_cbranch_execnz};
constexpr OpcodeSet scc_branches{Opcode::s_cbranch_scc0, Opcode::s_cbranch_scc1};

Registers registers_of(RegRange range) { return registers_from(range.first, range.dwords()); }

unsigned wait_states_of(const Instruction& instruction) {
  constexpr unsigned nop_count_mask = 7;  // The oldest chips read no more bits.
  if (instruction.is(Opcode::s_nop)) return (instruction.salu().immediate & nop_count_mask) + 1;
  return instruction.is_pseudo() ? 0 : 1;
}

/// Without storage classes, only the author knows. Where flat also stands in for the global instructions, another
/// compiler gets the benefit of the doubt.
bool may_reach_lds(const Instruction& flat, const Target& target, Author author) {
  const Flags<Storage> storage = flat.sync().storage;
  if (!storage.empty()) return storage.has(Storage::Shared);
  return author == Author::ThisCompiler || is_available(Opcode::global_load_dword, target.chip());
}

WaitCounts waits_of(const Instruction& instruction, Level level) {
  WaitCounts waits = known_wait(instruction, level).value_or(WaitCounts());
  if (instruction.format() == Format::Vinterp && instruction.valu().wait_exp < counter_limit(Counter::Exp, level))
    waits.require(Counter::Exp, instruction.valu().wait_exp);
  if (instruction.is(Opcode::s_wait_idle))
    for (unsigned counter = 0; counter < counter_count; ++counter)
      waits.require(static_cast<Counter>(counter), 0);
  return waits;
}

/// What a SALU instruction awaits in order to touch these registers.
uint16_t valu_writes_to(const Registers& touched) {
  uint16_t fields = depctr::no_wait;
  if (overlap(touched, registers::sgprs - registers::vcc)) fields &= depctr::va_sdst.wait_for(0);
  if (overlap(touched, registers::vcc)) fields &= depctr::va_vcc.wait_for(0);
  return fields;
}

uint16_t depctr_of(const Site& site) {
  if (site.is(Opcode::s_waitcnt_depctr)) return site.instruction.salu().immediate;
  if (site.is(Opcode::s_wait_idle)) return 0;
  uint16_t fields = depctr::no_wait;
  if (site.target.level() < Level::Gfx11) return fields;

  if (site.is_vmem() || site.is_ds() || site.is_export()) fields &= depctr::va_vdst.wait_for(0);
  if (site.is_vmem() || site.is_smem()) fields &= depctr::sa_sdst.wait_for(0) & valu_writes_to(registers::sgprs);
  if (site.is_salu()) fields &= valu_writes_to(site.reads);
  if (site.format() == Format::LdsDir) {
    const AttributeFields& attribute = site.instruction.attribute();
    fields &= depctr::va_vdst.wait_for(attribute.wait_vdst);
    if (attribute.wait_vsrc == 0) fields &= depctr::vm_vsrc.wait_for(0);
  }
  return fields;
}

uint16_t depctr_for_mesa_of(const Site& site) {
  uint16_t fields = site.is_salu() ? valu_writes_to(site.writes) : depctr::no_wait;
  const Opcode opcode = site.instruction.opcode();
  if (scc_branches.contains(opcode) || vcc_branches.contains(opcode) ||
      (site.is_valu && overlap(site.writes, registers::scalars)))
    fields &= depctr::sa_sdst.wait_for(0);
  return fields;
}

}  // namespace

Site::Site(const Program& program, const Instruction& instruction, Author author)
    : program(program),
      target(program.target),
      instruction(instruction),
      is_valu(instruction.is_valu() || instruction.format() == Format::Vintrp),
      is_generic_access(instruction.format() == Format::Flat && may_reach_lds(instruction, target, author)),
      wait_states(wait_states_of(instruction)),
      waits(waits_of(instruction, target.level())) {
  for (const Operand& source : instruction.operands())
    if (source.has_reg() && source.reg() != reg::null) reads |= registers_of(source.range());
  for (const Definition& result : instruction.definitions())
    if (result.has_reg() && result.reg() != reg::null) writes |= registers_of(result.range());
  if (vcc_branches.contains(instruction.opcode())) reads |= lane_mask(reg::vcc);
  if (exec_branches.contains(instruction.opcode())) reads |= lane_mask(reg::exec);
  depctr = depctr_of(*this);
  depctr_for_mesa = depctr_for_mesa_of(*this);
}

Registers Site::operand(size_t index) const {
  if (index >= instruction.operands().size() || !instruction.operand(index).has_reg()) return {};
  return registers_of(instruction.operand(index).range());
}

Registers Site::stored_data() const {
  if (!is_vmem() || !writes_memory()) return {};
  return operand(is_buffer(format()) ? 3 : 2) & registers::vgprs;
}

Registers Site::lane_mask(PhysReg first) const { return registers_from(first, target.lane_mask_bytes() / 4); }

}  // namespace aco::verify
