// What the lowering of every stage writes its code with.
#pragma once

#include <array>

#include "compiler/nir/abi/io/slots.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/ssa.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

/// Where each ring's descriptor is in the table that `ring_offsets` points to.
enum class Ring : uint8_t {
  EsOutputs = 0x10,
  GsInputs = 0x20,
  GsOutputs = 0x40,
  TessFactors = 0x50,
  OffChip = 0x60,
  Attributes = 0xa0,
};

/// A place in a buffer.
struct BufferPlace {
  Instruction& descriptor;
  Term offset = 0;
  Term scalar_offset = 0;
  Term index = 0;
  uint32_t base = 0;
};

/// The dwords of an access, or those of a location. Null stands for one that is not written.
using Dwords = std::array<Instruction*, 8>;
using Channels = std::array<Instruction*, 4>;

/// The bits of `flags` in an export.
namespace export_flag {
inline constexpr unsigned compressed = 1;
inline constexpr unsigned done = 2;
inline constexpr unsigned valid_mask = 4;
}  // namespace export_flag

class IoBuilder : public Rewriter {
public:
  IoBuilder(Program& program, Shader& shader, PassContext& context);

  Program& program() const { return program_; }
  const Module& module() const { return module_; }
  const Target& target() const { return program_.target; }
  HardwareStage hardware_stage() const { return program_.info.hardware_stage; }
  PassContext& context() const { return context_; }
  /// Reports at the instruction that is being lowered, or else at the shader.
  template <typename... Args>
  void error(fmt::format_string<Args...> text, const Args&... args) const {
    context_.diagnostics.error({line_}, text, args...);
  }
  void move_to_line(uint32_t line) { set_line(line_ = line); }
  /// Commits the body, and puts its variables in SSA form.
  void finish();

  // ---- Values ----

  /// These two are for addresses and indices: nothing wraps, and factors have 24 bits.
  Term add(Term a, Term b);
  Term multiply(Term a, uint32_t factor);
  Instruction& field(Term word, unsigned first_bit, unsigned bits) {
    return compute(Op::ubfe, {word, first_bit, bits});
  }
  /// Null components are undefined.
  Instruction& gather(std::span<Instruction* const> components);

  Instruction& argument(Role role);
  Instruction& system_value(Op op, unsigned components = 1) { return emit(op, {}, 32, components); }

  VariableId add_variable() { return VariableId(variable_count_++); }
  Instruction& read(VariableId variable);
  void write(VariableId variable, Term term);

  // ---- The dwords of an access ----

  /// A store's value. A component of 16 bits stays so.
  Dwords take_apart(const IoAccess& store);
  /// A load's result.
  Instruction& put_together(const IoAccess& load, const Dwords& dwords);

  // ---- Control flow ----

  void begin_if(Term condition, IfControl control = IfControl::None);
  void begin_else();
  /// It adds an empty else if there is none.
  void end_if();
  /// Opens an if for as many lanes as the byte of merged_wave_info says.
  void begin_lanes(unsigned byte);

  // ---- Memory, exports and messages ----

  Instruction& descriptor(Ring ring);
  /// The descriptor with more bits in its second dword.
  Instruction& with_stride(Instruction& descriptor, uint32_t stride);
  Instruction& load_buffer(const BufferPlace& place, unsigned dwords, Modes modes, AccessFlags access);
  void store_buffer(const BufferPlace& place, Instruction& data, Modes modes, AccessFlags access);
  Instruction& load_lds(Term address, uint32_t base, unsigned dwords = 1);
  void store_lds(Term address, uint32_t base, Term data);
  /// One store for each run of dwords that are not null.
  void store_lds(Term address, uint32_t base, std::span<Instruction* const> dwords);
  /// Calls `store` with the first position and the vector of each run of up to four dwords.
  template <typename Store>
  void for_each_run(std::span<Instruction* const> dwords, Store store) {
    for (size_t first = 0, end = 0; first < dwords.size(); first = std::max(end, first + 1)) {
      for (end = first; end < dwords.size() && end < first + 4 && dwords[end];)
        ++end;
      if (end != first) store(static_cast<unsigned>(first), gather(dwords.subspan(first, end - first)));
    }
  }
  Dwords dwords_from_lds(const IoAccess& load, Term address, uint32_t base);

  void await_lds();
  /// Earlier stores of the wave complete before anything that follows.
  void release_stores();
  Instruction& export_channels(unsigned target, const Channels& channels, unsigned flags = 0);
  void send_message(unsigned message, Term m0);

private:
  Program& program_;
  const Module& module_;
  PassContext& context_;
  uint32_t line_;
  unsigned variable_count_ = 0;
  /// The source of each read until `finish` finds the true one. It is in no body.
  Instruction& unknown_;
  ArenaVector<VariableAccess> accesses_;
  /// For each if that this has opened.
  ArenaVector<uint8_t> has_else_;
};

/// The lowering of one shader's inputs and outputs. Its constructor writes what comes before the body.
class StageIo {
public:
  StageIo() = default;
  StageIo(const StageIo&) = delete;
  StageIo& operator=(const StageIo&) = delete;
  virtual ~StageIo() = default;

  /// Writes what replaces an instruction, and returns true, if the instruction is one for it.
  virtual bool lower(Instruction& instruction) = 0;
  /// Writes what comes after the body.
  virtual void finish() = 0;
};

/// A number in the header. If it is absent or out of range, that is an error unless there is a `usual` one for the
/// absence, and the result is `lowest`.
unsigned header_number(const Shader& shader, std::string_view key, unsigned lowest, unsigned highest,
                       Diagnostics& diagnostics, std::optional<unsigned> usual = std::nullopt);

/// The vertices of the primitive that the header names, or of a triangle.
unsigned vertices_of_primitive(const Shader& shader, std::string_view key, Diagnostics& diagnostics);

/// The bytes of a vertex in LDS. An odd number of dwords spreads neighbours over the banks.
constexpr unsigned lds_stride(unsigned dwords) { return dwords == 0 ? 0 : 4 * (dwords | 1); }

}  // namespace aco::nir
