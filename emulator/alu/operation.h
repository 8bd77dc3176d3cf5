// What ALU opcodes compute, apart from where their operands come from. An opcode's slots give the types, so one row
// serves an operation's scalar, vector, packed and dual forms at every width.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "compiler/ir/fields.h"
#include "emulator/alu/floats.h"
#include "emulator/dword.h"

namespace aco::emulator {

struct Arguments {
  /// The sources as bits, zero-extended.
  std::array<uint64_t, 3> u{};
  /// As integers: sign-extended if the opcode's last integer type, as in `_i32`, is signed.
  std::array<int64_t, 3> n{};
  /// As floats, where their slots say so.
  std::array<double, 3> f{};
  /// A carry, or the condition of a selection.
  bool condition = false;
  /// A carry, or scc where that is not whether the result is other than zero.
  std::optional<bool> flag;

  unsigned lane = 0;
  /// The widths of the result and of the first source.
  unsigned bits = 32;
  unsigned source_bits = 32;
  bool is_signed = false;
  /// A bit for each source of a dot product whose parts are signed, where the opcode leaves that open.
  uint8_t signed_parts = 0;
  bool is_exact = false;
  /// Of the result if that is a float, else of the first source.
  FloatFormat format{32, {}};
  FloatMode mode;
};

/// Where the undefined bits of the sources go.
enum class Spread : uint8_t {
  Everywhere,
  Upward,     ///< To their own place and above, as carries do.
  Bitwise,    ///< To just the bits that they can change.
  Inserting,  ///< Likewise from the third source, into which a field is put; everywhere from the others.
};

struct Operation {
  static constexpr size_t max_opcodes = 14;

  constexpr Operation(std::initializer_list<Opcode> list, int64_t (*integer)(Arguments&),
                      Spread spread = Spread::Everywhere)
      : Operation(list) {
    this->integer = integer;
    this->spread = spread;
  }
  constexpr Operation(std::initializer_list<Opcode> list, double (*real)(Arguments&), uint64_t read_bits = UINT64_MAX)
      : Operation(list) {
    this->real = real;
    this->read_bits = read_bits;
  }

  std::array<Opcode, max_opcodes> opcodes{};
  size_t opcode_count = 0;
  /// One of these. An integer may exceed the result's width, and is then cut or clamped.
  int64_t (*integer)(Arguments&) = nullptr;
  double (*real)(Arguments&) = nullptr;
  Spread spread = Spread::Everywhere;
  /// The other bits of a source may be undefined without harm.
  uint64_t read_bits = UINT64_MAX;

private:
  constexpr explicit Operation(std::initializer_list<Opcode> list) {
    for (const Opcode opcode : list)
      opcodes.at(opcode_count++) = opcode;
  }
};

std::span<const Operation> integer_operations();
std::span<const Operation> float_operations();

/// An operation, set up for one instruction and applied to one lane after another.
class Evaluator {
public:
  struct Result {
    Qword value;
    /// Bit 0: a carry, scc, or the outcome of a comparison.
    Dword flag;
  };

  /// Nothing if the emulator lacks the opcode. Packed opcodes are evaluated one half at a time.
  static std::optional<Evaluator> of(Opcode opcode, FloatMode mode, bool is_exact);

  unsigned source_count() const { return source_count_; }
  /// 16 for each half of a packed opcode.
  unsigned source_bits(unsigned index) const { return source_bits_[index]; }
  unsigned result_bits() const { return arguments_.bits; }
  bool is_packed() const { return is_packed_; }

  /// v_fma_mix*: this source is an f16.
  void read_as_half(unsigned index) { source_bits_[index] = 16; }
  /// SOPK: the immediate is one more source.
  void add_source() { source_bits_[source_count_++] = 32; }
  void set_signed_parts(uint8_t sources) { arguments_.signed_parts = sources; }
  void set_output_modifiers(OutputModifier omod, bool clamp);
  bool is_signed() const { return arguments_.is_signed; }

  /// `condition` has its value in bit 0.
  Result apply(const std::array<Qword, 3>& sources, Dword condition, unsigned lane);

  /// Whether every source has 32 bits, and may be given to `apply_to_dwords`.
  bool takes_dwords() const;
  /// A quicker `apply` for sources of which every bit is defined. Those beyond `source_count` must be zero.
  uint64_t apply_to_dwords(uint32_t first, uint32_t second, uint32_t third, bool condition, unsigned lane);
  /// The flag that goes with the result that it just gave.
  bool flag_for(uint64_t result) const { return arguments_.flag.value_or(result != 0); }

private:
  Evaluator() = default;
  /// All that depends on the opcode alone.
  static std::optional<Evaluator> prototype_of(Opcode opcode, const Operation* operation);
  uint64_t compute(const std::array<uint64_t, 3>& sources);
  uint64_t compute_from_arguments();
  uint64_t finish_real(double value) const;
  uint64_t finish_integer(int64_t value) const;
  bool compare() const;
  uint64_t undefined_result_bits(const std::array<Qword, 3>& sources, uint64_t result);

  /// Null for comparisons, which have `relations_`.
  const Operation* operation_ = nullptr;
  /// The outcomes that make a comparison true: less, equal, greater, unordered.
  unsigned relations_ = 0;
  Arguments arguments_;
  unsigned source_count_ = 0;
  std::array<unsigned, 3> source_bits_{};
  std::array<bool, 3> is_float_{};
  bool is_packed_ = false;
  bool is_mix_ = false;
  double multiplier_ = 1;
  bool clamp_ = false;
};

}  // namespace aco::emulator
