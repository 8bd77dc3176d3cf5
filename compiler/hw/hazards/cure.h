#pragma once

#include <cstdint>

#include "compiler/ir/wait_counts.h"

namespace aco::hazards {

/// An instruction that does nothing but end a hazard.
enum class Filler : uint8_t {
  None,
  VectorNop,       ///< v_nop
  VectorMove,      ///< v_mov_b32 vN, vN
  ScalarRead,      ///< v_xor3_b32 v0, v0, sN, sN
  MoveToNull,      ///< s_mov_b32 null, 0
  StoreCountZero,  ///< s_waitcnt_vscnt null, 0
};

/// What must come before an instruction. The rules are asked again after each step, so one filler at a time is enough.
struct Cure {
  uint16_t depctr = depctr::no_wait;
  uint8_t wait_states = 0;
  Filler filler = Filler::None;
  /// The N of a filler.
  uint8_t filler_register = 0;
  /// The hazard that the first step cures, for remarks. Null if unknown code may be a victim.
  const char* reason = nullptr;

  bool is_needed() const { return depctr != depctr::no_wait || wait_states != 0 || filler != Filler::None; }

  void await(DepctrField field, const char* why = nullptr, unsigned count = 0) {
    depctr &= field.wait_for(count);
    if (filler == Filler::None) reason = why;
  }
  void pause(unsigned states, const char* why = nullptr) {
    if (states <= wait_states) return;
    wait_states = static_cast<uint8_t>(states);
    if (filler == Filler::None && depctr == depctr::no_wait) reason = why;
  }
  void fill(Filler wanted, const char* why = nullptr, unsigned number = 0) {
    filler = wanted;
    filler_register = static_cast<uint8_t>(number);
    reason = why;
  }
};

}  // namespace aco::hazards
