// Writes instructions of the Selected form. It knows nothing of NIR, so the shader parts use it too.
#pragma once

#include <initializer_list>
#include <span>

#include "compiler/ir/control_flow_builder.h"
#include "compiler/support/pass_context.h"

namespace aco::isel {

/// An instruction that has been emitted. As an operand, it is its first result.
class Emitted {
public:
  explicit Emitted(Instruction& instruction) : instruction_(&instruction) {}

  Instruction* operator->() const { return instruction_; }
  Instruction& operator*() const { return *instruction_; }
  Operand result(size_t index = 0) const {
    const Definition definition = instruction_->definition(index);
    return {definition.temp(), definition.reg_class()};
  }
  operator Operand() const { return result(); }
  /// The last result: scc as a value of 0 or 1, or a lane mask.
  Operand flag() const { return result(instruction_->definitions().size() - 1); }

  Emitted clamped() const {
    instruction_->valu().clamp = true;
    return *this;
  }
  Emitted with(Flags<DefinitionFlag> flags) const {
    instruction_->definition().set(flags);
    return *this;
  }

private:
  Instruction* instruction_;
};

/// An operand of an ALU instruction with its modifiers, which follow it if the operands are swapped.
struct AluSource {
  AluSource(Operand operand) : operand(operand) {}
  AluSource(Emitted emitted) : operand(emitted) {}
  AluSource(uint32_t bits) : operand(Operand::constant(bits)) {}
  AluSource(int bits) : AluSource(static_cast<uint32_t>(bits)) {}

  Operand operand;
  bool neg = false;
  bool abs = false;
};

inline AluSource negated(AluSource source) {
  source.neg = !source.neg;
  return source;
}

inline AluSource absolute(AluSource source) {
  source.neg = false;
  source.abs = true;
  return source;
}

/// Any operand that it takes may be a VGPR, an SGPR, a constant or undefined, unless a function says otherwise.
/// An SGPR that holds less than a dword has garbage above it.
class Emitter {
public:
  Emitter(Program& program, PassContext& context);

  Program& program() const { return program_; }
  PassContext& context() const { return context_; }
  Arena& scratch() const { return context_.scratch; }
  const Target& target() const { return program_.target; }
  bool has(Feature feature) const { return target().has(feature); }
  bool has(Opcode opcode) const { return opcode != Opcode::none && is_available(opcode, target().chip()); }

  /// New instructions carry this source line.
  void set_line(uint32_t line) {
    line_ = line;
    flow_.set_line(line);
  }
  /// The results of `alu` get these flags from now on.
  void set_result_flags(Flags<DefinitionFlag> flags) { result_flags_ = flags; }

  // ---- Instructions as they are given ----

  Definition temp(RegClass reg_class, PhysReg reg = {}) { return {program_.add_temp(reg_class), reg_class, reg}; }
  Definition scc() { return temp(rc::s1, reg::scc); }
  Emitted emit(Opcode opcode, std::initializer_list<Definition> results = {},
               std::initializer_list<Operand> operands = {}) {
    return emit_list(opcode, results, operands);
  }
  Emitted emit_list(Opcode opcode, std::span<const Definition> results, std::span<const Operand> operands);
  /// SOPP or SOPK.
  Emitted emit_immediate(Opcode opcode, unsigned immediate, std::initializer_list<Definition> results = {},
                         std::initializer_list<Operand> operands = {});
  void append(Instruction& instruction) { flow_.append(instruction); }
  /// Makes room in the current block for about so many more instructions.
  void expect(size_t instructions) { flow_.expect(instructions); }

  // ---- Arithmetic ----

  /// Any SALU or VALU instruction. The opcode table gives its results, and says how to make the sources legal: they
  /// are swapped, copied or bound to scc, vcc or m0 as needed. A constant is sign-extended or cut to its slot's size,
  /// and an undefined source is 0. A VGPR in a scalar slot must be uniform.
  Emitted alu(Opcode opcode, std::initializer_list<AluSource> sources) { return alu_list(opcode, sources); }
  /// `result`, if given, replaces the class of the first result.
  Emitted alu_list(Opcode opcode, std::span<const AluSource> sources, RegClass result = {});
  Emitted alu(RegClass result, Opcode opcode, std::initializer_list<AluSource> sources) {
    return alu_list(opcode, sources, result);
  }
  /// 32 bits, on the SALU unless an operand is a VGPR. Constants are folded.
  Operand add(Operand a, Operand b, Flags<DefinitionFlag> flags = {});
  Operand subtract(Operand a, Operand b);
  /// 64 bits plus 64 or, zero-extended, 32. On the SALU unless an operand is a VGPR.
  Operand add_wide(Operand a, Operand b);
  /// Field number `index` of 8 or 16 `bits`, extended to a dword in the same kind of register.
  Operand extract(Operand value, unsigned index, unsigned bits, bool is_signed);

  // ---- Lane masks, and uniform conditions as SGPRs that hold 0 or 1 ----

  RegClass lane_mask() const { return program_.lane_mask(); }
  Opcode for_mask(Opcode wave64, Opcode wave32) const { return for_lane_mask(target(), wave64, wave32); }
  Operand exec() const { return {reg::exec, lane_mask()}; }
  Operand constant_mask(bool value) const { return Operand::constant(value ? ~uint64_t{0} : 0, lane_mask().bytes()); }
  /// The mask without its inactive lanes. Its flag says whether any lane is left.
  Emitted active_part(Operand mask);
  Operand mask_of_bit(Operand bit);

  // ---- Moves and vectors ----

  /// The value in VGPRs, in a copy unless it is there. If `bytes` is given, that many of its low bytes.
  Operand in_vgprs(const Operand& value, unsigned bytes = 0) {
    return value.is_vgpr() && (bytes == 0 || bytes >= value.bytes()) ? value : copy_to_vgprs(value, bytes);
  }
  /// Likewise for a uniform value, in whole SGPRs.
  Operand in_sgprs(const Operand& value) { return value.is_sgpr() ? value : copy_to_sgprs(value); }
  /// An SGPR or a constant, for a uniform value.
  Operand scalar(Operand value) { return value.is_constant() ? value : in_sgprs(value); }
  /// The value, bound to a register.
  Operand fixed(Operand value, PhysReg reg);
  /// A constant that any instruction can take: inline, or else in SGPRs. It may have 8 bytes.
  Operand constant(uint64_t bits, unsigned bytes = 4);

  /// Pieces of `piece_bytes` each, side by side. An SGPR may be a larger piece, whose low bytes count.
  Operand join(std::span<const Operand> given, unsigned piece_bytes, bool in_vgprs);
  /// Pieces of any sizes, in VGPRs if one of them is or if `in_vgprs` says so.
  Operand concatenate(std::span<const Operand> given, bool in_vgprs = false);
  Operand concatenate(std::initializer_list<Operand> pieces, bool in_vgprs = false) {
    return concatenate(std::span(pieces), in_vgprs);
  }
  /// The inverse of `join`. Bytes that fill no whole piece are dropped. It emits nothing if the pieces are known.
  std::span<const Operand> split(Operand value, unsigned piece_bytes);
  Operand low(Operand wide) { return split(wide, 4)[0]; }
  Operand high(Operand wide) { return split(wide, 4)[1]; }

  // ---- Control flow, as in `ControlFlowBuilder` ----

  /// How likely it is that the wave can branch over an arm of a divergent if.
  enum class Skipping : uint8_t { Unknown, Rare, Never };

  void begin_divergent_if(Operand mask, Skipping skipping = Skipping::Unknown);
  void begin_uniform_if(Operand bit);
  void begin_else(Skipping skipping = Skipping::Unknown);
  void end_if();
  void begin_loop();
  /// A break must leave the loop.
  void end_loop();
  void emit_break() { flow_.emit_break(); }
  void emit_continue() { flow_.emit_continue(); }
  bool is_reachable() const { return flow_.is_reachable(); }
  /// Whether only some of the wave's lanes may have come here, or a loop is open.
  bool is_in_divergent_flow() const { return divergent_depth_ != 0; }
  /// Ends the program, with s_endpgm unless the last instruction hands the wave on.
  void finish() { flow_.finish(); }

protected:
  /// Names the arm or body that is being written. What it defines can be used while it is open.
  using ScopeId = uint32_t;
  ScopeId scope() const { return open_scopes_.back().id; }
  bool is_open(ScopeId scope) const { return is_open_[scope]; }

private:
  struct Pieces {
    std::span<const Operand> pieces;
    uint32_t piece_bytes = 0;
    ScopeId scope = 0;
  };
  struct OpenScope {
    ScopeId id;
    bool is_divergent;
  };

  bool legalize(Instruction& instruction);
  void fit_constant(Operand& operand, ValueType type);
  void fit_to_place(Operand& operand, Place place, bool is_salu);
  void limit_literals(Instruction& instruction, const Slot* slots);
  void limit_constant_bus(Instruction& instruction, const Slot* slots);
  Operand copy_to_vgprs(Operand value, unsigned bytes);
  Operand copy_to_sgprs(Operand value);
  Operand pack_scalars(std::span<const Operand> pieces, unsigned piece_bytes);
  Operand low_bytes(Operand value, unsigned bytes);
  void split_scalars(Operand value, unsigned piece_bytes, std::span<Operand> pieces);
  void remember(Operand whole, std::span<const Operand> pieces, unsigned piece_bytes);
  void open_scope(bool is_divergent);
  bool close_scope();
  void hint_last_branch(Skipping skipping);

  Program& program_;
  PassContext& context_;
  ControlFlowBuilder flow_;
  uint32_t line_ = 0;
  uint32_t divergent_depth_ = 0;
  Flags<DefinitionFlag> result_flags_;
  std::span<const Pieces*> known_pieces_;  ///< By temporary.
  ArenaVector<OpenScope> open_scopes_;
  ArenaVector<uint8_t> is_open_;
};

}  // namespace aco::isel
