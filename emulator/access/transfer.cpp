#include "emulator/access/transfer.h"

#include <algorithm>

namespace aco::emulator {
namespace {

/// The bytes of a plain load or store, or of an atomic's operation.
unsigned size_of_access(const Step& step, Operand data) {
  const OpcodeInfo& info = step.instruction.info();
  if (info.has(Trait::Load)) return bytes_of(info.definitions().front().type, step.target);
  const size_t data_slot = info.format == Format::Ds ? 1 : info.format == Format::Smem ? 2 : info.operands().size() - 1;
  const unsigned bytes = bytes_of(info.operands()[data_slot].type, step.target);
  const std::string_view name = step.instruction.name();
  return (bytes ? bytes : data.bytes()) / (has_word(name, "cmpswap") || has_word(name, "fcmpswap") ? 2 : 1);
}

bool is_signed_load(const Step& step) {
  const OpcodeInfo& info = step.instruction.info();
  if (!info.has(Trait::Load) || info.definitions().empty() ||
      bytes_of(info.definitions().front().type, step.target) >= 4)
    return false;
  const std::string_view name = step.instruction.name();
  return has_word(name, "sbyte") || has_word(name, "sshort") || has_word(name, "i8") || has_word(name, "i16");
}

}  // namespace

bool has_word(std::string_view name, std::string_view word) {
  for (size_t at = name.find(word); at != std::string_view::npos; at = name.find(word, at + 1))
    if (at && name[at - 1] == '_' && (at + word.size() == name.size() || name[at + word.size()] == '_')) return true;
  return false;
}

Transfer::Transfer(Step& step)
    : step_(step),
      is_d16_(step.instruction.has(Trait::D16) || step.instruction.memory().has(MemoryFlag::D16)),
      packs_channels_(is_d16_ && !step.target.has(Feature::UnpackedD16)),
      is_signed_(is_signed_load(step)) {}

LaneMask Transfer::lanes_for(Space space) const {
  const bool has_effect = step_.instruction.has(Trait::Store) || step_.instruction.has(Trait::Atomic);
  return has_effect && space != Space::Scratch ? step_.acting_lanes() : step_.exec;
}

bool Transfer::access(unsigned lane, Address address, Operand data, Operand second_data) {
  if (!access_bytes_) access_bytes_ = size_of_access(step_, data);
  const unsigned bytes = access_bytes_;
  if (!bytes) return false;
  if (step_.instruction.has(Trait::Atomic)) return update(lane, address, bytes, data, second_data);
  if (step_.instruction.has(Trait::Load))
    load(lane, address, bytes);
  else
    store(lane, address, bytes, data);
  return true;
}

Dword Transfer::fetch(unsigned lane, Address address, unsigned bytes, unsigned dword) {
  Dword value = address.room < bytes ? Dword() : step_.load(address.space, address.place, bytes, lane, dword);
  if (address.is_undefined) value.undefined = ~0U;
  return value;
}

void Transfer::put(unsigned lane, Address address, unsigned bytes, Dword value) {
  if (address.is_undefined) step_.choose_by_undefined();
  if (address.room >= bytes) step_.store(address.space, address.place, bytes, lane, value);
}

void Transfer::set_half(unsigned lane, unsigned dword, bool high, Dword value) {
  Dword placed = Dword().with_field(high ? 16 : 0, 16, value);
  placed.origin = value.origin;
  set(lane, dword, placed, step_.target.has(Feature::SramEcc) ? ~0U : high ? 0xffff0000 : 0xffff);
}

void Transfer::load(unsigned lane, Address address, unsigned bytes, unsigned first_dword) {
  for (unsigned done = 0; done + 4 <= bytes; done += 4)
    set(lane, first_dword + done / 4, fetch(lane, address.plus(done), 4, first_dword + done / 4));
  if (bytes >= 4) return;
  Dword value = fetch(lane, address, bytes, 0);
  if (is_signed_) {
    value.bits = static_cast<uint32_t>(sign_extend(value.bits, 8 * bytes));
    value.undefined = static_cast<uint32_t>(sign_extend(value.undefined, 8 * bytes));
  }
  if (is_d16_)
    set_half(lane, 0, step_.instruction.has(Trait::D16Hi), value);
  else
    set(lane, 0, value);
}

void Transfer::store(unsigned lane, Address address, unsigned bytes, Operand data) {
  for (unsigned done = 0; done < bytes; done += 4) {
    const Dword value = step_.wave.read(data, lane % max_lanes, done / 4);
    put(lane, address.plus(done), std::min(bytes - done, 4U),
        step_.instruction.has(Trait::D16Hi) ? value.field(16, 16) : value);
  }
}

bool Transfer::update(unsigned lane, Address address, unsigned bytes, Operand data, Operand second_data) {
  const unsigned dwords = bytes / 4;
  const auto gather = [&](auto read) { return Qword::of(read(0), dwords > 1 ? read(1) : Dword()); };
  const auto operand = [&](Operand from, unsigned first) {
    return gather([&](unsigned dword) { return step_.wave.read(from, lane % max_lanes, first + dword); });
  };
  const std::string_view name = step_.instruction.name();
  Qword value = operand(data, 0);
  Qword compared = second_data.is_value()                           ? operand(second_data, 0)
                   : name.find("cmpswap") != std::string_view::npos ? operand(data, dwords)
                                                                    : Qword();
  // Before gfx11, DS has the value to compare with first.
  if (has_word(name, "cmpst") && step_.target.level() < Level::Gfx11) std::swap(value, compared);

  Qword old = gather([&](unsigned dword) { return fetch(lane, address.plus(4 * uint64_t{dword}), 4, dword); });
  if (has_word(name, "ordered")) old.bits = old_value_in_turn(old.bits, value.bits);
  const std::optional<uint64_t> bits =
      atomic_result(step_.instruction.opcode(), 8 * bytes, old.bits, value.bits, compared.bits, step_.wave.float_mode);
  if (!bits) return false;
  const Qword result{*bits, old.undefined | value.undefined | compared.undefined ? ~uint64_t{0} : 0};
  for (unsigned dword = 0; dword < dwords; ++dword) {
    put(lane, address.plus(4 * uint64_t{dword}), 4, result.dword(dword));
    if (!step_.instruction.definitions().empty()) set(lane, dword, old.dword(dword));
  }
  return true;
}

void Transfer::load_channel(unsigned lane, Address address, unsigned index) {
  set_channel(lane, index, fetch(lane, address, 4, dword_of_channel(index)));
}

void Transfer::set_channel(unsigned lane, unsigned index, Dword value) {
  if (packs_channels_)
    set_half(lane, index / 2, index % 2 || step_.instruction.has(Trait::D16Hi), value);
  else
    set(lane, index, is_d16_ ? value.field(0, 16) : value);
}

void Transfer::store_channel(unsigned lane, Address address, Operand data, unsigned index) {
  const Dword value = step_.wave.read(data, lane, dword_of_channel(index));
  const bool is_high = packs_channels_ && (index % 2 || step_.instruction.has(Trait::D16Hi));
  put(lane, address, 4, is_d16_ ? value.field(is_high ? 16 : 0, 16) : value);
}

void Transfer::commit() {
  if (pending_.empty()) return;
  const Definition result = step_.result();
  for (const Pending& pending : pending_) {
    if (pending.dword >= result.dwords()) continue;
    if (result.is_sgpr()) {
      step_.wave.write_scalar(result, pending.value, pending.dword);
      continue;
    }
    Dword& place = step_.wave.vector(result, pending.dword)[pending.lane];
    place = place.merged(pending.value, pending.mask);
    place.origin = pending.value.origin;
  }
}

bool execute_memory(Step& step) {
  const Instruction& instruction = step.instruction;
  if (instruction.format() == Format::Ds) return access_shared(step);
  if (instruction.format() == Format::Smem) return access_scalar(step);
  if (instruction.format() == Format::Mimg) return access_image(step);
  // With one wave running at a time, caches are always coherent.
  if (instruction.operands().empty()) return true;
  if (instruction.memory().has(MemoryFlag::Lds)) return false;
  return is_buffer(instruction.format()) ? access_buffer(step) : access_flat(step);
}

}  // namespace aco::emulator
