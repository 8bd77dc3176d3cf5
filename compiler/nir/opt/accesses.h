// Plain loads and stores, and where they go, for the passes that cut and join them.
#pragma once

#include <array>
#include <bit>
#include <optional>

#include "compiler/nir/builder.h"

namespace aco::nir {

enum class AddressSpace : uint8_t { Uniform, PushConstant, Constant, Storage, Global, Shared, Scratch };

struct AccessKind {
  Op op;
  AddressSpace space;
  /// Which source is the offset, or the address. A descriptor stands before it.
  uint8_t offset;

  bool has_descriptor() const { return space == AddressSpace::Uniform || space == AddressSpace::Storage; }
};

/// Null unless it is a plain load or store.
const AccessKind* access_kind_of(const Instruction& instruction);

/// The place is `offset` more than a multiple of `multiple`, which is a power of two.
struct Alignment {
  uint32_t multiple = 1;
  uint32_t offset = 0;

  static Alignment of(const Instruction& access);
  Alignment operator+(int64_t bytes) const { return {multiple, static_cast<uint32_t>(offset + bytes) % multiple}; }
  /// The greatest power of two that divides the place.
  uint32_t bytes() const { return 1U << std::countr_zero(multiple | offset); }
  void give_to(Instruction& access) const { access.set(Index::align_mul, multiple).set(Index::align_offset, offset); }
};

/// An offset or an address with `base` added, as a constant plus multiples of a few values.
class OffsetSum {
public:
  explicit OffsetSum(const Instruction& access);

  /// Whether the two differ only in their constants.
  bool has_terms_of(const OffsetSum& other) const;
  /// The greatest number that divides all factors, or 0 if there are no terms.
  uint64_t stride() const;

  int64_t constant = 0;

private:
  struct Multiple {
    const Instruction* value = nullptr;
    unsigned component = 0;
    uint64_t factor = 0;

    bool operator==(const Multiple&) const = default;
  };
  static constexpr unsigned max_terms = 6;

  /// False if there are too many terms.
  bool add(Source source, uint64_t factor, unsigned& budget);
  bool add_term(Source source, uint64_t factor);

  std::array<Multiple, max_terms> terms_;
  unsigned count_ = 0;
};

/// Whether both go through the same descriptor, if they have any.
bool have_same_buffer(const Instruction& a, const Instruction& b);

/// Whether both are descriptors of different bindings. They may still be the same memory, unless one is `restrict`.
bool are_different_bindings(const Instruction& a, const Instruction& b);

/// Whether a load from a buffer or of push constants may run for lanes that did not ask, as far as its offset goes.
/// A descriptor bounds any offset, but one before the buffer would take the neighbours that join it out of bounds.
/// Nothing bounds push constants, so the load must be within its `range`.
bool has_safe_offset(const Instruction& load);

/// `offset` plus a constant. The caller knows that a positive one does not make it wrap.
Instruction& add_to_offset(Builder& builder, Instruction& offset, int64_t bytes);

/// Makes an access start `bytes` later. It must be appended afterwards.
void shift_access(Builder& builder, Instruction& access, int64_t bytes);

/// The least number of components from `count` on that a value can have.
constexpr unsigned round_up_components(unsigned count) { return count <= 5 ? count : std::bit_ceil(count); }

}  // namespace aco::nir
