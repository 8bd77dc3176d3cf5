// The immediates of `s_sendmsg` that passes care about.
#pragma once

#include "compiler/ir/instruction.h"

namespace aco {

namespace message {
/// Before gfx11, the bits above these hold an operation and a stream.
inline constexpr uint16_t narrow_id_mask = 0xf;
inline constexpr uint16_t gs_done = 3;        ///< Before gfx11.
inline constexpr uint16_t dealloc_vgprs = 3;  ///< From gfx11.
inline constexpr uint16_t ordered_ps_done = 7;
}  // namespace message

inline bool frees_vgprs(const Instruction& instruction, const Target& target) {
  return instruction.is(Opcode::s_sendmsg) && instruction.salu().immediate == message::dealloc_vgprs &&
         target.has(Feature::DeallocVgprs);
}

}  // namespace aco
