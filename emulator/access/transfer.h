// What all memory instructions share once they have an address: moving data, and atomic operations.
#pragma once

#include <optional>

#include "emulator/step.h"

namespace aco::emulator {

/// Where one lane's access goes.
struct Address {
  Space space;
  uint64_t place;
  bool is_undefined = false;
  /// How many bytes from there on are within bounds. Loads beyond give zero, and stores are dropped.
  uint64_t room = UINT64_MAX;

  Address plus(uint64_t bytes) const { return {space, place + bytes, is_undefined, room - std::min(room, bytes)}; }
};

/// Loads, stores and atomics for one instruction. Loaded values reach their registers only at `commit`, since those
/// may hold the addresses of other lanes or parts.
class Transfer {
public:
  explicit Transfer(Step& step);

  /// The lanes that take part in an access to this space.
  LaneMask lanes_for(Space space) const;

  /// Does what the opcode says with the whole of its data. False if the emulator lacks the operation.
  bool access(unsigned lane, Address address, Operand data, Operand second_data = {});

  /// 1 to 4 bytes, zero-extended, on their way to dword `dword` of the result.
  Dword fetch(unsigned lane, Address address, unsigned bytes, unsigned dword);
  /// `bytes` of memory go to the result from its dword `first_dword` on.
  void load(unsigned lane, Address address, unsigned bytes, unsigned first_dword = 0);
  void store(unsigned lane, Address address, unsigned bytes, Operand data);
  /// `second_data` is DS's; other instructions have what they compare with in the upper half of `data`.
  bool update(unsigned lane, Address address, unsigned bytes, Operand data, Operand second_data = {});

  /// For formatted accesses: the `index`th channel that the registers hold, which d16 may pack.
  void load_channel(unsigned lane, Address address, unsigned index);
  void set_channel(unsigned lane, unsigned index, Dword value);
  void store_channel(unsigned lane, Address address, Operand data, unsigned index);
  /// The dword of the result that holds a channel.
  unsigned dword_of_channel(unsigned index) const { return packs_channels_ ? index / 2 : index; }

  void set(unsigned lane, unsigned dword, Dword value, uint32_t mask = ~0U) {
    if (pending_.empty()) pending_.reserve(step_.result().dwords() * size_t{step_.result().is_vgpr() ? max_lanes : 1});
    pending_.push_back({lane, dword, value, mask});
  }
  void commit();

private:
  struct Pending {
    unsigned lane;
    unsigned dword;
    Dword value;
    uint32_t mask;
  };

  void put(unsigned lane, Address address, unsigned bytes, Dword value);
  void set_half(unsigned lane, unsigned dword, bool high, Dword value);

  Step& step_;
  bool is_d16_;
  bool packs_channels_;
  /// Of `access`, which is the same for every lane. 0 until the first has asked.
  unsigned access_bytes_ = 0;
  bool is_signed_;
  std::vector<Pending> pending_;
};

/// Whether an opcode's name has this word between underscores, or at its end.
bool has_word(std::string_view name, std::string_view word);

/// What an ordered addition finds in memory. Unless it has had its turn, the workgroups before it, which do not run
/// here, have had theirs.
uint64_t old_value_in_turn(uint64_t old, uint64_t data);

/// The new content of memory, for an atomic opcode. `compared` is what a swap must find. Nothing if it is unknown.
std::optional<uint64_t> atomic_result(Opcode opcode, unsigned bits, uint64_t old, uint64_t data, uint64_t compared,
                                      FloatMode mode);

// By format. Each returns false if the emulator lacks the instruction.
bool access_scalar(Step& step);
bool access_shared(Step& step);
bool access_buffer(Step& step);
bool access_flat(Step& step);
bool access_image(Step& step);

}  // namespace aco::emulator
