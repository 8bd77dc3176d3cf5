#include "emulator/step.h"

namespace aco::emulator {
namespace {

std::optional<OutputKind> output_kind_of(Space space, const ShaderInfo& info) {
  switch (space) {
  case Space::Global: return OutputKind::Store;
  case Space::Image: return OutputKind::Image;
  case Space::Gds: return OutputKind::Gds;
  case Space::Lds: return info.hardware_stage == HardwareStage::Local ? std::optional(OutputKind::Lds) : std::nullopt;
  case Space::Scratch: break;
  }
  return std::nullopt;
}

}  // namespace

uint64_t Step::locate(Space space, uint64_t address, unsigned lane) const {
  constexpr unsigned address_bits = 48;
  const auto offset = static_cast<uint32_t>(address);
  switch (space) {
  case Space::Global:
    // Before gfx9, a 32-bit pointer has an upper half of 0. Stated buffers are in both windows.
    if (is_exact && target.level() < Level::Gfx9 && address == offset) address |= buffer_window;
    return address & low_bits(address_bits);
  case Space::Lds: return uint64_t{wave.group} << 32 | offset;
  case Space::Scratch: return (uint64_t{wave.id} << 8 | lane) << 32 | offset;
  case Space::Gds: return offset;
  case Space::Image: break;
  }
  return address;
}

Dword Step::load(Space space, uint64_t address, unsigned bytes, unsigned lane, unsigned dword) {
  return run_.memory.load(space, locate(space, address, lane), bytes, first_origin_ + dword);
}

void Step::store(Space space, uint64_t address, unsigned bytes, unsigned lane, Dword value) {
  address = locate(space, address, lane);
  run_.memory.store(space, address, bytes, value);
  if (const std::optional<OutputKind> kind = output_kind_of(space, program.info))
    for_each_stored_dword(address, bytes, value,
                          [&](uint64_t place, Dword part, uint32_t mask) { observe(*kind, place, lane, part, mask); });
}

Dword Step::sample(uint64_t key, unsigned dword) {
  // Odd keys are no texel's address.
  const Origin origin = first_origin_ + dword;
  return {inputs_.value_at(Space::Image, key | 1, origin), inputs_.undefined_at(Space::Image, key | 1), origin};
}

void Step::hand_over_all_registers() {
  run_.outputs.hands_over_all_registers = true;
  for (unsigned number = 0; number <= reg::vcc_hi.index(); ++number)
    observe(OutputKind::Handover, number, OutputKey::no_lane, wave.sgpr(number));
  for (unsigned number = 0; number < wave.vgpr_count(); ++number)
    for (const unsigned lane : LanesIn(exec & wave.invocations))
      observe(OutputKind::Handover, PhysReg::vgpr(number).index(), lane, wave.vgpr(number)[lane]);
}

}  // namespace aco::emulator
