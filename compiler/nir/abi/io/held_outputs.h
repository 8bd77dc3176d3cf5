// Outputs that stay in variables until the shader ends or emits a vertex.
#pragma once

#include "compiler/nir/abi/io/io_builder.h"

namespace aco::nir {

class HeldOutputs {
public:
  /// Makes a variable for each dword of `wanted` that the body's `store_output`s may write.
  HeldOutputs(IoBuilder& builder, const Locations& wanted);
  explicit HeldOutputs(IoBuilder& builder);

  /// Lowers `store_output` and `load_output`.
  bool lower(Instruction& instruction);
  /// Adds an output that the body does not write.
  void set(unsigned location, Term value);

  const Locations& written() const { return written_; }
  /// Whether some store wants it to reach the pixel shader, or the fixed function.
  bool is_varying(unsigned location) const { return varyings_.has(location); }
  bool is_system_value(unsigned location) const { return system_values_.has(location); }
  /// How many dwords go to a geometry shader's stream.
  unsigned dwords_in(unsigned stream) const;

  /// The present values of the dwords that are written somewhere and belong to the stream.
  Channels read(unsigned location, unsigned stream = 0);
  /// A bit for each of those dwords.
  unsigned mask_of(unsigned location, unsigned stream = 0) const;
  /// Gives them other values.
  void write(unsigned location, const Channels& channels);
  /// Writes them with one `store_output`, for selection to leave in registers.
  void store_again(unsigned location);

private:
  struct Dword {
    VariableId variable;
    uint8_t stream = 0;
  };

  void note(const IoAccess& store, const Locations& wanted);
  unsigned first_dword_of(const IoAccess& access) const;
  void store(const IoAccess& access);
  Instruction& load(const IoAccess& access);
  Instruction& widened(const IoAccess& store, Instruction& half, VariableId variable);

  IoBuilder& builder_;
  const bool is_pixel_shader_;
  std::array<Dword, size_t{4} * location_count> dwords_;
  Locations written_;
  Locations varyings_;
  Locations system_values_;
};

}  // namespace aco::nir
