// The data that an image or a typed buffer gives: which channels are loaded, and where NIR's components are in them.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

class Texel {
public:
  /// It has the channels that something reads. The last component of a sparse load is its residency code.
  Texel(Selector& selector, const nir::Instruction& load, bool is_sparse);

  /// Whether the target can load components of this size and number.
  bool is_supported() const;
  unsigned channels() const { return channels_; }
  /// Loads these channels instead.
  void set_channels(unsigned mask) { channels_ = mask; }

  RegClass reg_class() const;
  /// What the result's registers must hold before: a load that is not resident writes nothing but its code.
  Operand initial_value() const;
  /// Sets dmask, d16 and tfe.
  void describe(MemoryFields& fields) const;
  /// Defines NIR's value by what the instruction gave.
  void define(Operand loaded) const;

  /// Loads and defines it from an element of a buffer.
  Emitted load_from_buffer(Operand descriptor, Operand index);

private:
  unsigned channel_bytes() const;

  Selector& selector_;
  const nir::Instruction& load_;
  bool is_sparse_;
  unsigned components_;  ///< Without the residency code.
  unsigned channels_;
};

/// The bytes of registers that each channel of this many bits takes.
inline unsigned bytes_of_channel(unsigned bits, const Target& target) {
  return bits == 16 && !target.has(Feature::UnpackedD16) ? 2 : 4;
}

inline bool has_channels_of(unsigned bits, const Target& target) {
  return bits >= 32 || (bits == 16 && target.has(Feature::Alu16Bit));
}

}  // namespace aco::isel
