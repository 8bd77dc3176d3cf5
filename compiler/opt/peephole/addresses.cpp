// Moves constants out of addresses, into the offset fields of memory instructions.

#include "compiler/codec/memory_operands.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/opt/peephole/canonical.h"
#include "compiler/opt/peephole/topics.h"

namespace aco::opt {
namespace {

using enum Opcode;

struct Sum {
  Operand base;
  uint32_t constant;
  /// The addition is known not to wrap.
  bool is_exact;
};

std::optional<Sum> sum_behind(const Facts& facts, Operand address) {
  const Instruction* definer = facts.definer_of(address);
  if (!definer || address.has_reg() || definer->definition().temp() != address.temp()) return std::nullopt;
  const Opcode opcode = canonical_opcode(definer->opcode());
  if (opcode != v_add_u32 && opcode != s_add_u32) return std::nullopt;
  const std::optional<Expression> sum = expression_of(*definer);
  if (!sum || sum->clamp || !facts.look_through(address)) return std::nullopt;
  for (size_t i = 0; i < 2; ++i) {
    const std::optional<uint64_t> constant = facts.constant_of((*sum)[i].operand);
    const Operand base = (*sum)[1 - i].operand;
    if (constant && base.is_temp() && base.reg_class() == address.reg_class())
      return Sum{Operand(base.temp(), base.reg_class()), static_cast<uint32_t>(*constant),
                 is_exact_sum(facts, address)};
  }
  return std::nullopt;
}

/// Peels constants off one operand for as long as the offset field has room. `wraps` says that the hardware
/// adds the two in 32 bits, as the instruction does.
void fold_sums(Editor& editor, size_t index, OffsetRange range, bool wraps = false) {
  MemoryFields& memory = editor.current().memory();
  while (const std::optional<Sum> sum = sum_behind(editor.facts(), editor.current().operand(index))) {
    if ((!sum->is_exact && !wraps) || !range.contains(int64_t{memory.offset} + sum->constant)) return;
    if (!editor.replace_operand("address-offset", index, sum->base)) return;
    memory.offset += static_cast<int32_t>(sum->constant);
  }
}

void fold_scalar_load(Editor& editor) {
  const Facts& facts = editor.facts();
  const Instruction& load = editor.current();
  if (!load.has(Trait::Load) || load.operands().size() != 2 || !load.operand(1).is_temp()) return;
  const OffsetRange range = offset_range(Format::Smem, editor.target());
  if (const std::optional<uint64_t> constant = facts.constant_of(load.operand(1))) {
    if (range.contains(static_cast<int64_t>(*constant)))
      editor.replace_operand("constant-offset", 1, Operand::constant(*constant));
    return;
  }
  const std::optional<Sum> sum = sum_behind(facts, load.operand(1));
  if (!sum || !sum->is_exact || !editor.target().has(Feature::SmemImmediateWithSgpr) || sum->constant % 4 != 0 ||
      !range.contains(sum->constant) || !editor.allow("address-offset"))
    return;
  const Operand operands[] = {load.operand(0), Operand::constant(sum->constant), sum->base};
  Instruction& both = editor.make(load.opcode(), {load.definition()}, operands);
  both.memory() = load.memory();
  editor.set_current(both);
}

/// LDS addresses wrap as the addition does, except that gfx6 checks the base first.
void fold_lds(Editor& editor) {
  Instruction& access = editor.current();
  MemoryFields& memory = access.memory();
  const auto slots = access.info().operands();
  const bool has_address = access.info().traits.has_any({Trait::Load, Trait::Store, Trait::Atomic}) && !slots.empty() &&
                           !slots[0].optional && slots[0].place != Place::M0 && !memory.has(MemoryFlag::Gds);
  if (!has_address || (memory.offset1 && !has_two_offsets(access.opcode()))) return;
  while (const std::optional<Sum> sum = sum_behind(editor.facts(), access.operand(0))) {
    if (editor.target().level() == Level::Gfx6 && !leading_zeros(editor.facts(), sum->base)) return;
    if (!has_two_offsets(access.opcode())) {
      if (int64_t{memory.offset} + sum->constant > UINT16_MAX ||
          !editor.replace_operand("address-offset", 0, sum->base))
        return;
      memory.offset += static_cast<int32_t>(sum->constant);
      continue;
    }
    const std::string_view name = access.name();
    const unsigned unit = (name.ends_with("b64") ? 8 : 4) * (name.find("st64") != std::string_view::npos ? 64 : 1);
    const uint32_t steps = sum->constant / unit;
    if (sum->constant % unit != 0 || std::max<uint32_t>(memory.offset, memory.offset1) + steps > UINT8_MAX) return;
    if (!editor.replace_operand("address-offset", 0, sum->base)) return;
    memory.offset += static_cast<int32_t>(steps);
    memory.offset1 += steps;
  }
}

void fold_buffer(Editor& editor) {
  const Facts& facts = editor.facts();
  Instruction& access = editor.current();
  MemoryFields& memory = access.memory();
  const OffsetRange range = offset_range(access.format(), editor.target());
  const bool is_swizzled = memory.has(MemoryFlag::Swizzled) || memory.sync.storage.has(Storage::Scratch);
  if (memory.has(MemoryFlag::Offen) && !memory.has(MemoryFlag::Idxen)) {
    fold_sums(editor, 1, range, !is_swizzled);
    const std::optional<uint64_t> constant = facts.constant_of(access.operand(1));
    if (constant && range.contains(memory.offset + static_cast<int64_t>(*constant)) &&
        editor.replace_operand("constant-offset", 1, Operand::undefined(rc::v1))) {
      memory.offset += static_cast<int32_t>(*constant);
      memory.flags.set(MemoryFlag::Offen, false);
    }
  }
  if (!access.operand(2).is_temp()) return;
  const std::optional<uint64_t> scalar = facts.constant_of(access.operand(2));
  if (!scalar) return;
  const Operand constant = Operand::constant(*scalar);
  if (*scalar == 0 || (!constant.is_literal() && editor.target().level() < Level::Gfx12))
    return static_cast<void>(editor.replace_operand("inline-constant", 2, constant));
  // The scalar offset is added after swizzling, and is not held against a structure's size.
  if (is_swizzled || memory.has(MemoryFlag::Idxen) || !range.contains(memory.offset + static_cast<int64_t>(*scalar)))
    return;
  if (editor.replace_operand("constant-offset", 2, Operand::constant(0)))
    memory.offset += static_cast<int32_t>(*scalar);
}

void fold_scratch(Editor& editor) {
  Instruction& access = editor.current();
  MemoryFields& memory = access.memory();
  const OffsetRange range = offset_range(Format::Scratch, editor.target());
  if (access.operands().size() < 2 || memory.offset < 0 || access.operand(0).is_value() == access.operand(1).is_value())
    return;
  const size_t index = access.operand(0).is_value() ? 0 : 1;
  fold_sums(editor, index, range);
  const std::optional<uint64_t> constant = editor.facts().constant_of(access.operand(index));
  if (constant && editor.target().level() >= Level::Gfx10_3 &&
      range.contains(memory.offset + static_cast<int64_t>(*constant)) &&
      editor.replace_operand("constant-offset", index, Operand::undefined(index ? rc::s1 : rc::v1)))
    memory.offset += static_cast<int32_t>(*constant);
}

}  // namespace

void fold_address(Editor& editor) {
  const Instruction& access = editor.current();
  // A stack's offset field holds its size, and a load into LDS adds its offset to both addresses.
  static constexpr OpcodeSet stacks{ds_bvh_stack_rtn_b32, ds_bvh_stack_push4_pop1_rtn_b32,
                                    ds_bvh_stack_push8_pop1_rtn_b32, ds_bvh_stack_push8_pop2_rtn_b64};
  if (access.operands().empty() || stacks.contains(access.opcode()) || access.memory().has(MemoryFlag::Lds)) return;
  switch (access.format()) {
  case Format::Smem: return fold_scalar_load(editor);
  case Format::Ds: return fold_lds(editor);
  case Format::Mubuf:
  case Format::Mtbuf: return fold_buffer(editor);
  case Format::Scratch: return fold_scratch(editor);
  case Format::Global:
    if (access.operands().size() > 1 && access.operand(1).is_value())
      fold_sums(editor, 0, offset_range(Format::Global, editor.target()));
    return;
  default: return;
  }
}

}  // namespace aco::opt
