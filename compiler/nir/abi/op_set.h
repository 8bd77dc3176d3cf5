// Which operations a shader has.
#pragma once

#include <algorithm>

#include "compiler/nir/module.h"
#include "compiler/support/bit_set.h"

namespace aco::nir {

class OpSet {
public:
  explicit OpSet(const Shader& shader) {
    for (const Instruction* instruction : shader.body) {
      ops_.set(static_cast<unsigned>(instruction->op));
      has_unlowered_ |= instruction->family() == Family::Unlowered;
    }
  }

  bool has(Op op) const { return ops_.test(static_cast<unsigned>(op)); }
  bool has_any(std::initializer_list<Op> ops) const {
    return std::ranges::any_of(ops, [this](Op op) { return has(op); });
  }
  bool has_unlowered() const { return has_unlowered_; }
  bool has_export() const { return has_any({Op::export_amd, Op::export_row_amd, Op::export_dual_src_blend_amd}); }
  bool has_discard() const { return has_any({Op::demote, Op::demote_if, Op::terminate, Op::terminate_if}); }

private:
  static constexpr unsigned size =
      std::initializer_list<Op>{
#define OP(name, ...) Op::name,
#include "compiler/nir/ops/all.def"
#undef OP
      }
          .size();

  BitSet<(size + 63) / 64 * 64> ops_;
  bool has_unlowered_ = false;
};

/// The components of these operations' results that the module reads, as a mask.
unsigned components_read(const Module& module, std::initializer_list<Op> ops);

}  // namespace aco::nir
