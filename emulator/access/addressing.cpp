// The addresses of scalar, buffer, flat, global and scratch instructions.
#include <algorithm>

#include "compiler/codec/memory_operands.h"
#include "emulator/access/formats.h"

namespace aco::emulator {
namespace {

constexpr unsigned address_bits = 48;

/// The bits of a buffer's descriptor that the emulator knows. It models neither formats nor swizzling.
struct BufferDescriptor {
  BufferDescriptor(const Wave& wave, Operand operand) {
    const Qword head = wave.read64(operand, 0);
    base = head.bits & low_bits(address_bits);
    stride = head.bits >> address_bits & 0x3fff;
    records = wave.read(operand, 0, 2).bits;
    is_per_lane = wave.read(operand, 0, 3).field(23, 1).bits;
    is_undefined = head.undefined && !is_per_lane;
  }

  /// Seeded descriptors have no meaningful size, so only exact runs have bounds.
  uint64_t room(const Step& step, uint64_t offset) const {
    const uint64_t size = records * std::max<uint64_t>(stride, 1);
    return step.is_exact ? size - std::min(size, offset) : UINT64_MAX;
  }

  uint64_t base;
  uint64_t stride;
  uint64_t records;
  /// That is how scratch is reached before gfx9.
  bool is_per_lane;
  bool is_undefined;
};

/// Compilers move constants between an offset's parts where real offsets cannot wrap. Seeded ones can.
uint64_t total_offset(const Step& step, uint64_t sum) { return step.is_exact ? sum : sign_extend(sum, 32); }

Dword optional_dword(const Wave& wave, Operand operand, unsigned lane, unsigned dword = 0) {
  return operand.is_undefined() ? Dword() : wave.read(operand, lane, dword);
}

Address buffer_address(const Step& step, const BufferDescriptor& buffer, unsigned lane) {
  const MemoryFields& fields = step.instruction.memory();
  const Operand vector = step.operand(1);
  const bool has_index = fields.has(MemoryFlag::Idxen);
  const Dword index = has_index ? step.wave.read(vector, lane) : Dword();
  const Dword offset = fields.has(MemoryFlag::Offen) ? step.wave.read(vector, lane, has_index) : Dword();
  const Qword pointer = fields.has(MemoryFlag::Addr64) ? step.wave.read64(vector, lane) : Qword();
  const Dword scalar = optional_dword(step.wave, step.operand(2), 0);
  const bool is_undefined =
      buffer.is_undefined || index.undefined || offset.undefined || pointer.undefined || scalar.undefined;

  const uint64_t in_record = uint64_t{offset.bits} + fields.offset;
  // The base and the scalar offset count the bytes of all lanes.
  if (buffer.is_per_lane)
    return {Space::Scratch, (buffer.base + scalar.bits) / step.wave.size() + in_record, is_undefined};
  const uint64_t in_buffer = index.bits * buffer.stride + total_offset(step, in_record + scalar.bits);
  return {Space::Global, buffer.base + pointer.bits + in_buffer, is_undefined,
          fields.has(MemoryFlag::Addr64) ? UINT64_MAX : buffer.room(step, in_buffer)};
}

/// A comparison converts no formats. Each sees memory of its own, so that a wrong one shows.
uint64_t distance_of_format(const Step& step) {
  const MemoryFields& fields = step.instruction.memory();
  return step.is_exact ? 0 : (uint64_t{1} + fields.data_format + 16 * uint64_t{fields.number_format}) << 36;
}

/// The `xyz` of `buffer_load_format_xyz`.
unsigned channel_count(std::string_view name) { return name.size() - name.rfind('_') - 1; }

/// Seeded pointers could fall into an aperture by chance, so only exact runs have them.
Space space_of(const Step& step, uint64_t address) {
  if (step.instruction.format() == Format::Scratch) return Space::Scratch;
  if (step.instruction.format() != Format::Flat || !step.is_exact) return Space::Global;
  const uint64_t upper = address >> 32;
  return upper == lds_aperture ? Space::Lds : upper == scratch_aperture ? Space::Scratch : Space::Global;
}

/// One of the two operands that add up to a flat address.
Qword address_part(const Wave& wave, Operand operand, unsigned lane) {
  return Qword::of(optional_dword(wave, operand, lane),
                   operand.bytes() == 8 ? optional_dword(wave, operand, lane, 1) : Dword());
}

}  // namespace

bool access_scalar(Step& step) {
  const Instruction& instruction = step.instruction;
  Transfer transfer(step);
  if (instruction.is(Opcode::s_memtime) || instruction.is(Opcode::s_memrealtime)) {
    step.wave.write_mask(step.result(), {step.sample(0, 0).bits});
    return true;
  }
  // The others without data concern caches.
  if (!instruction.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic}))
    return instruction.definitions().empty();
  if (has_word(instruction.name(), "scratch")) return false;

  const SmemOperands named = smem_operands(instruction);
  const Dword variable = optional_dword(step.wave, named.register_offset, 0);
  const uint64_t offset =
      total_offset(step, variable.bits + sign_extend(optional_dword(step.wave, named.constant_offset, 0).bits, 32));
  const Qword base = step.wave.read64(named.base, 0);
  Address address{Space::Global, (base.bits & low_bits(address_bits)) + offset, base.undefined || variable.undefined};
  if (named.base.dwords() == 4) address.room = BufferDescriptor(step.wave, named.base).room(step, offset);
  const unsigned bytes =
      instruction.has(Trait::Load) ? bytes_of(instruction.info().definitions()[0].type, step.target) : 4;
  address.place &= ~uint64_t{std::min(bytes, 4U) - 1};
  if (!transfer.access(OutputKey::no_lane, address, named.data)) return false;
  transfer.commit();
  return true;
}

bool access_buffer(Step& step) {
  const Instruction& instruction = step.instruction;
  if (has_word(instruction.name(), "lds")) return false;
  const BufferDescriptor buffer(step.wave, step.operand(0));
  const Operand data = instruction.operands().size() > 3 ? step.operand(3) : Operand();
  const bool is_formatted = has_word(instruction.name(), "format");
  const unsigned channels = is_formatted ? channel_count(instruction.name()) : 0;
  const bool converts = step.is_exact && instruction.format() == Format::Mtbuf && instruction.has(Trait::Load);
  Transfer transfer(step);
  for (const unsigned lane : LanesIn(transfer.lanes_for(buffer.is_per_lane ? Space::Scratch : Space::Global))) {
    const Address address = buffer_address(step, buffer, lane).plus(is_formatted ? distance_of_format(step) : 0);
    if (instruction.memory().has(MemoryFlag::Tfe) && !instruction.definitions().empty())
      transfer.set(lane, step.result().dwords() - 1, {});
    if (!is_formatted && !transfer.access(lane, address, data)) return false;
    if (converts) load_typed(step, transfer, lane, address, channels);
    for (unsigned channel = 0; channel < channels && !converts; ++channel) {
      if (instruction.has(Trait::Load))
        transfer.load_channel(lane, address.plus(4 * uint64_t{channel}), channel);
      else
        transfer.store_channel(lane, address.plus(4 * uint64_t{channel}), data, channel);
    }
  }
  transfer.commit();
  return true;
}

bool access_flat(Step& step) {
  const Instruction& instruction = step.instruction;
  if (has_word(instruction.name(), "tr") || has_word(instruction.name(), "block")) return false;
  const Operand data = instruction.operands().size() > 2 ? step.operand(2) : Operand();
  Transfer transfer(step);
  const bool adds_lane = has_word(instruction.name(), "addtid");
  const Qword base = address_part(step.wave, step.operand(1), 0);
  for (const unsigned lane :
       LanesIn(transfer.lanes_for(instruction.format() == Format::Scratch ? Space::Scratch : Space::Global))) {
    const Qword own = adds_lane ? Qword{4 * uint64_t{lane}} : address_part(step.wave, step.operand(0), lane);
    const uint64_t place = own.bits + base.bits + instruction.memory().offset;
    if (!transfer.access(lane, {space_of(step, place), place, own.undefined || base.undefined}, data)) return false;
  }
  transfer.commit();
  return true;
}

}  // namespace aco::emulator
