#include "emulator/wave.h"

#include <algorithm>

#include "compiler/ir/opcode_set.h"

namespace aco::emulator {
namespace {

/// Instructions that index registers by m0 may reach any.
constexpr OpcodeSet indexing = {Opcode::v_movrels_b32,    Opcode::v_movreld_b32, Opcode::v_movrelsd_b32,
                                Opcode::v_movrelsd_2_b32, Opcode::v_swaprel_b32, Opcode::s_set_gpr_idx_on};

/// An instruction may touch a few registers beyond those that it names, as a load with TFE does.
constexpr unsigned margin = 4;

/// Four operand codes read the 64-bit bounds of the apertures.
constexpr unsigned first_aperture_code = 235;
constexpr Dword aperture_bounds[][2] = {
    {{0}, {lds_aperture}}, {{~0U}, {lds_aperture}}, {{0}, {scratch_aperture}}, {{~0U}, {scratch_aperture}}};

}  // namespace

RegisterLayout::RegisterLayout(const Program& program) {
  const bool has_registers = program.has_registers();
  const auto reach = [&](auto value) {
    if (value.has_reg() && value.reg().is_vgpr())
      vector_count_ = std::max(vector_count_, value.reg().number() + value.range().dwords());
  };
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      std::ranges::for_each(instruction->operands(), reach);
      std::ranges::for_each(instruction->definitions(), reach);
      if (indexing.contains(instruction->opcode())) vector_count_ = PhysReg::first_vgpr;
    }
  }
  real_vgpr_count_ = vector_count_;
  vector_count_ += margin;
  scalar_count_ += RegClass::max_size;
  if (has_registers) return;

  indices_.assign(program.temp_count(), 0);
  for (const Block& block : program.blocks) {
    for (const Instruction* instruction : block.instructions) {
      for (const Definition result : instruction->definitions()) {
        if (!result.is_temp()) continue;
        uint32_t& count = result.is_vgpr() ? vector_count_ : scalar_count_;
        indices_[result.temp()] = count;
        count += result.dwords() * (instruction->is_phi() ? 2 : 1);
      }
    }
  }
}

Wave::Wave(const Program& program, const RegisterLayout& layout)
    : float_mode(program.info.float_mode),
      layout_(&layout),
      size_(program.target.wave_size()),
      vgpr_count_(layout.real_vgpr_count()),
      scalars_(layout.scalar_count() + margin, Dword::poison()) {
  Lanes undefined;
  undefined.fill(Dword::poison());
  vectors_.assign(layout.vector_count() + margin, undefined);
}

Dword Wave::special_scalar(PhysReg reg) const {
  // No wave outside the workgroup runs, so none leaves an ordered section.
  if (reg == reg::null || reg == reg::pops_exiting_wave_id) return {};
  const Qword mask = mask_at(reg == reg::vccz ? reg::vcc.index() : reg::exec.index());
  return {mask.bits == 0, mask.undefined != 0};
}

Dword Wave::read_special(Operand operand, unsigned dword) const {
  if (operand.is_constant()) return dword < 2 ? Qword{operand.bits64()}.dword(dword) : Dword();
  if (operand.is_undefined()) return Dword::poison();
  const PhysReg reg = operand.reg();
  if (const unsigned bound = reg.index() - first_aperture_code; bound < std::size(aperture_bounds))
    return aperture_bounds[bound][dword % 2];
  if (reg == reg::null || reg == reg::vccz || reg == reg::execz || reg == reg::pops_exiting_wave_id)
    return special_scalar(reg);
  return scalars_[reg.number() + dword];
}

Qword Wave::read_mask(Operand operand) const {
  if (size_ == 32) return Qword::of(read(operand, 0), {});
  // An inline integer fills the mask, whatever width the text gave it.
  if (operand.is_constant() && !operand.is_literal()) return {inline_constant_bits(operand.code(), 8)};
  return read64(operand, 0);
}

void Wave::write_mask(Definition result, Qword value) {
  for (unsigned dword = 0; dword < std::min(result.dwords(), 2U); ++dword)
    write_scalar(result, value.dword(dword), dword);
}

Dword Wave::read_bytes(Operand operand, unsigned lane, unsigned offset, unsigned count) const {
  const unsigned first = offset + (operand.is_value() ? layout_->byte_of(operand) : 0);
  const unsigned here = std::min(count, 4 - first % 4);
  const Dword low = read(operand, lane, first / 4).field(first % 4 * 8, here * 8);
  return here == count ? low : low.with_field(here * 8, (count - here) * 8, read(operand, lane, first / 4 + 1));
}

void Wave::write_bytes(Definition result, unsigned lane, unsigned offset, unsigned count, Dword value) {
  const unsigned first = offset + layout_->byte_of(result);
  if (!result.is_vgpr())
    return write_scalar(result, read(Operand(result), 0, first / 4).with_field(first % 4 * 8, count * 8, value),
                        first / 4);
  const unsigned here = std::min(count, 4 - first % 4);
  Dword& low = vector(result, first / 4)[lane];
  low = low.with_field(first % 4 * 8, here * 8, value);
  low.origin = value.origin;
  if (here == count) return;
  Dword& high = vector(result, first / 4 + 1)[lane];
  high = high.with_field(0, (count - here) * 8, value.field(here * 8, 32));
}

void Wave::poison(Definition result, LaneMask lanes) {
  for (const unsigned lane : LanesIn(result.is_vgpr() ? lanes : 1))
    for (unsigned offset = 0; offset < result.bytes(); offset += 4)
      write_bytes(result, lane, offset, std::min(result.bytes() - offset, 4U), Dword::poison());
  // scc holds one bit.
  if (result.has_reg() && result.reg() == reg::scc) write_scalar(result, {1, 1});
}

}  // namespace aco::emulator
