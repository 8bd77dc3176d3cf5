// What the parts have in common: the registers that they start with and hand on, and their accesses to buffers.
#pragma once

#include "compiler/isel/emitter.h"
#include "compiler/isel/graphics/exports.h"
#include "compiler/nir/indices.h"
#include "compiler/part/description.h"

namespace aco::isel {

class PartBuilder : public Emitter {
public:
  /// Emits p_startpgm, with the registers that the description names as inputs and those of `implied`.
  PartBuilder(Program& program, const part::Description& description, PassContext& context,
              std::span<const RegRange> implied = {});

  /// New instructions carry the line of this key.
  void work_on(std::string_view key) { set_line(description_.line_of(key)); }

  /// For a wave that makes vertices, which the pixel shaders of whole primitives wait for.
  void raise_priority() { emit_immediate(Opcode::s_setprio, 3); }

  // ---- Inputs ----

  Operand input(RegRange range);
  Operand input(RegRange range, unsigned dword) { return input({range.first.plus_dwords(static_cast<int>(dword)), 4}); }
  /// Two SGPRs, from one or two.
  Operand pointer(RegRange range);
  Operand descriptor(const part::Descriptor& place);

  // ---- Arithmetic ----

  /// Opens an if for as many lanes as a field of an SGPR says.
  void begin_first_lanes(RegRange counts, unsigned first_bit, unsigned bits);
  Operand scalar_field(Operand value, unsigned first_bit, unsigned bits);
  Operand choose(Operand mask, Operand if_set, Operand if_clear);

  // ---- Memory ----

  struct BufferPlace {
    Operand descriptor;
    /// `Offen` or `Idxen`: what `address` is, unless it is undefined.
    MemoryFlag addressing = MemoryFlag::Offen;
    Operand address = Operand::undefined(rc::v1);
    Operand scalar_offset = Operand::constant(0);
    uint32_t offset = 0;
    nir::AccessFlags access;

    BufferPlace plus(uint32_t bytes) const;
  };

  /// 1, 2 or 4 dwords.
  Operand load_scalars(Operand pointer, uint32_t offset, unsigned dwords);
  Emitted load(Opcode opcode, unsigned dwords, const BufferPlace& place);
  void store(std::span<const Operand> dwords, const BufferPlace& place);

  /// Exports the channels that are not undefined. With `has_halves`, the first two hold two values each.
  void export_channels(unsigned target, const ExportChannels& channels, bool has_halves = false);

  // ---- The end ----

  /// The next part gets the value in these registers.
  void give(PhysReg first, Operand value);
  /// Hands on what was given and what is kept, and ends the program.
  void hand_over(const part::Handover& handover);
  /// Likewise, with nothing kept. It falls through if the address is undefined.
  void hand_over(Operand address);

private:
  Emitted access(Opcode opcode, std::span<const Definition> results, const BufferPlace& place, Operand data);

  const part::Description& description_;
  /// The results of p_startpgm.
  ArenaVector<Definition> inputs_;
  ArenaVector<Operand> outputs_;
  RegSet given_;
};

constexpr bool is_given(RegRange range) { return range.bytes != 0; }
inline Operand float_constant(float value) { return Operand::constant(std::bit_cast<uint32_t>(value)); }

/// Four undefined channels.
inline ExportChannels no_channels() {
  const Operand nothing = Operand::undefined(rc::v1);
  return {nothing, nothing, nothing, nothing};
}

/// A bit for each channel that is not undefined.
unsigned present_channels(const ExportChannels& channels);

// One for each kind of part. All but the last leave the Selected form.
void build(Program& program, const part::Description& whole, const part::VertexProlog& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::PixelProlog& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::PixelEpilog& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::TessControlEpilog& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::RayTracingProlog& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::GsCopyShader& part, PassContext& context);
void build(Program& program, const part::Description& whole, const part::TrapHandler& part, PassContext& context);

}  // namespace aco::isel
