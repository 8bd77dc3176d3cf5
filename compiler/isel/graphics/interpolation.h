// Reads the attributes that the hardware has put in LDS for a pixel shader.
#pragma once

#include "compiler/isel/emitter.h"

namespace aco::isel {

class Interpolator {
public:
  struct Channel {
    unsigned attribute;
    unsigned channel;
  };

  /// `quads_are_whole`: where a lane is active, so are the others of its quad, as at the start of a shader.
  Interpolator(Emitter& emitter, Operand prim_mask, bool quads_are_whole = true)
      : emitter_(emitter), m0_(emitter.fixed(prim_mask, reg::m0)), quads_are_whole_(quads_are_whole) {}

  /// The channel's dword at a vertex from 0 to 2. A flat input is at vertex 0.
  Operand at_vertex(Channel source, unsigned vertex = 0) const;
  /// The f32 at the barycentric coordinates `i` and `j`, which must be in VGPRs.
  Operand interpolate(Channel source, Operand i, Operand j) const;
  /// Likewise for the f16 in either half of the channel. From gfx8.
  Operand interpolate_half(Channel source, bool is_high, Operand i, Operand j) const;

private:
  bool reads_lds_directly() const { return emitter_.has(Opcode::v_interp_p1_f32); }
  Operand read(Opcode opcode, RegClass result, Channel source, std::initializer_list<Operand> operands,
               bool is_high = false) const;
  Operand interpolate_in_registers(Channel source, RegClass result, bool is_high, Operand i, Operand j) const;

  Emitter& emitter_;
  Operand m0_;
  bool quads_are_whole_;
};

}  // namespace aco::isel
