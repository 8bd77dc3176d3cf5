#pragma once

#include "compiler/ir/builder.h"

namespace aco::spill {

/// Where the slots of a bank are, and the instructions that reach them. None of those writes scc, vcc or exec.
class SlotStorage {
public:
  SlotStorage() = default;
  SlotStorage(const SlotStorage&) = delete;
  SlotStorage& operator=(const SlotStorage&) = delete;
  virtual ~SlotStorage() = default;

  /// No slot may cross a multiple of this many dwords.
  virtual uint32_t row_dwords() const = 0;
  /// A wider value is moved in pieces.
  virtual unsigned widest_access_bytes() const = 0;

  /// Announces each block, in order, before the accesses in it.
  virtual void enter(const Block& block) = 0;
  virtual void store(Builder& builder, uint32_t slot, Operand value) = 0;
  virtual void load(Builder& builder, uint32_t slot, Definition result) = 0;
  /// Adds the code that sets the storage up, once the blocks are rewritten.
  virtual void finish(uint32_t slot_dwords) = 0;
};

}  // namespace aco::spill
