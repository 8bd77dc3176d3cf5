// DS instructions: LDS, GDS, and the permutes that only borrow LDS's wiring.
#include "compiler/codec/memory_operands.h"
#include "emulator/access/transfer.h"

namespace aco::emulator {
namespace {

/// The offset holds a pattern: a quad permutation, masks for the lane's number, or a rotation.
std::optional<unsigned> swizzled_lane(unsigned pattern, unsigned lane, Level level) {
  const unsigned half = lane & 32;
  if (pattern < 0x8000) return half | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31);
  if (pattern < 0xc000 || level < Level::Gfx9) return (lane & ~3U) | (pattern >> lane % 4 * 2 & 3);
  if (pattern >= 0xe000) return std::nullopt;
  const unsigned fixed = pattern & 31;
  const unsigned amount = pattern >> 5 & 31;
  const unsigned rotated = pattern & 0x400 ? lane - amount : lane + amount;
  return half | (lane & fixed) | (rotated & ~fixed & 31);
}

bool permute(Step& step, const DsOperands& named) {
  const Instruction& instruction = step.instruction;
  const unsigned reach = step.target.has(Feature::HalfWaveBpermute) ? 32 : step.wave.size();
  const auto named_lane = [&](unsigned lane) {
    return (lane & ~(reach - 1)) | (step.wave.read(named.address, lane).bits + instruction.memory().offset) / 4 % reach;
  };
  Lanes result{};
  for (const unsigned lane : LanesIn(step.exec)) {
    if (instruction.is(Opcode::ds_permute_b32)) {
      result[named_lane(lane)] = step.wave.read(named.data[0], lane);
      continue;
    }
    const bool is_swizzle = instruction.is(Opcode::ds_swizzle_b32);
    const std::optional<unsigned> source =
        is_swizzle ? swizzled_lane(instruction.memory().offset, lane, step.target.level()) : named_lane(lane);
    if (!source) return false;
    if ((step.exec >> *source & 1) || instruction.is(Opcode::ds_bpermute_fi_b32))
      result[lane] = step.wave.read(is_swizzle ? named.address : named.data[0], *source);
    if (!is_swizzle && step.wave.read(named.address, lane).undefined) result[lane].undefined = ~0U;
  }
  for (const unsigned lane : LanesIn(step.exec))
    step.wave.vector(step.result())[lane] = result[lane];
  return true;
}

/// ds_append and ds_consume count the active lanes, and ds_ordered_count adds the first one's value.
void update_counter(Step& step, Space space, uint32_t amount) {
  const uint64_t place = step.instruction.memory().offset & ~3;
  const Dword old = step.load(space, place, 4, 0, 0);
  if (step.acting_lanes())
    step.store(space, place, 4, OutputKey::no_lane, Dword::computed(old.bits + amount, old.undefined));
  for (const unsigned lane : LanesIn(step.exec))
    step.wave.vector(step.result())[lane] = old;
}

bool access_two_places(Step& step, Transfer& transfer, const DsOperands& named, unsigned lane, Address base) {
  const Instruction& instruction = step.instruction;
  if (instruction.has(Trait::Atomic)) return false;
  const unsigned bytes = instruction.name().ends_with("64") ? 8 : 4;
  const unsigned scale = bytes * (instruction.name().find("st64") != std::string_view::npos ? 64 : 1);
  const unsigned offsets[] = {static_cast<unsigned>(instruction.memory().offset), instruction.memory().offset1};
  for (unsigned i = 0; i < 2; ++i) {
    const Address address = base.plus(uint64_t{offsets[i]} * scale);
    if (instruction.has(Trait::Load))
      transfer.load(lane, address, bytes, i * bytes / 4);
    else
      transfer.store(lane, address, bytes, named.data[i]);
  }
  return true;
}

}  // namespace

bool access_shared(Step& step) {
  const Instruction& instruction = step.instruction;
  const DsOperands named = ds_operands(instruction);
  const Space space = instruction.memory().has(MemoryFlag::Gds) ? Space::Gds : Space::Lds;
  switch (instruction.opcode()) {
  case Opcode::ds_nop: return true;
  case Opcode::ds_swizzle_b32:
  case Opcode::ds_permute_b32:
  case Opcode::ds_bpermute_b32:
  case Opcode::ds_bpermute_fi_b32: return permute(step, named);
  case Opcode::ds_append: update_counter(step, space, std::popcount(step.exec)); return true;
  case Opcode::ds_consume: update_counter(step, space, -std::popcount(step.exec)); return true;
  case Opcode::ds_ordered_count:
    update_counter(step, Space::Gds, step.wave.read(named.address, std::countr_zero(step.exec) % max_lanes).bits);
    return true;
  default: break;
  }
  const bool moves_data = instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic});
  if (!moves_data || has_word(instruction.name(), "bvh") || has_word(instruction.name(), "gws") ||
      has_word(instruction.name(), "src2"))
    return false;

  Transfer transfer(step);
  const bool adds_lane = has_word(instruction.name(), "addtid");
  const bool has_two_places = has_two_offsets(instruction.opcode());
  for (const unsigned lane : LanesIn(transfer.lanes_for(space))) {
    Dword start = named.address.is_undefined() ? Dword() : step.wave.read(named.address, lane);
    if (adds_lane) start = {step.wave.read(instruction.operands().back(), 0).field(0, 16).bits + 4 * lane};
    const Address base{space, start.bits, start.undefined != 0};
    const uint64_t offset = instruction.memory().offset | instruction.memory().offset1 << 8;
    const bool is_known = has_two_places ? access_two_places(step, transfer, named, lane, base)
                                         : transfer.access(lane, base.plus(offset), named.data[0], named.data[1]);
    if (!is_known) return false;
  }
  transfer.commit();
  return true;
}

}  // namespace aco::emulator
