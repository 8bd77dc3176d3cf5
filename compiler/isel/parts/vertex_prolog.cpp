// Loads each attribute into its registers, for a vertex shader that was compiled before its inputs were known.
#include <algorithm>

#include "compiler/isel/parts/vertex_fetch.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// With no lane for the hull shader, some chips leave out its two VGPRs, so the vertex shader's start that much lower.
constexpr int hull_vgpr_count = 2;

RegRange shifted(RegRange range) { return {range.first.plus_dwords(-hull_vgpr_count), range.bytes}; }

class VertexPrologBuilder : public PartBuilder {
public:
  VertexPrologBuilder(Program& program, const part::Description& whole, const part::VertexProlog& part,
                      PassContext& context, std::span<const RegRange> implied)
      : PartBuilder(program, whole, context, implied), part_(part), indices_(context.scratch) {}

  void run() {
    raise_priority();
    const bool is_guarded = is_given(part_.merged_wave_info) && !part_.attributes.empty();
    if (is_guarded) {
      work_on("merged_wave_info");
      begin_first_lanes(part_.merged_wave_info, 0, 8);
    }
    ArenaVector<Operand> values(scratch());
    for (const part::Attribute& attribute : part_.attributes) {
      set_line(attribute.line);
      const BufferPlace place{.descriptor = descriptor_of(attribute.binding),
                              .addressing = MemoryFlag::Idxen,
                              .address = index_of(attribute.divisor),
                              .offset = attribute.offset};
      values.push_back(fetch_attribute(*this, attribute, place));
    }
    if (is_guarded) {
      end_if();
      for (Operand& value : values)
        value = emit(p_phi, {temp(value.reg_class())}, {value, Operand::undefined(value.reg_class())});
    }
    for (size_t i = 0; i < values.size(); ++i)
      give(part_.attributes[i].to.first, values[i]);
    hand_over(part_.handover);
  }

private:
  struct Index {
    std::optional<uint32_t> divisor;
    Operand value;
  };

  Operand descriptor_of(unsigned binding) {
    if (table_.is_undefined()) table_ = pointer(part_.vertex_buffers);
    if (descriptors_[binding].is_undefined()) descriptors_[binding] = load_scalars(table_, 16 * binding, 4);
    return descriptors_[binding];
  }

  Operand id(RegRange range) {
    if (!part_.hull_vgpr_bug) return input(range);
    const Emitted hull_lanes = alu(s_and_b32, {input(part_.merged_wave_info), 0xff00});
    return choose(mask_of_bit(hull_lanes.flag()), input(range), input(shifted(range)));
  }

  /// Exact for every dividend: Granlund and Montgomery, "Division by Invariant Integers using Multiplication",
  /// figure 4.1.
  Operand divide(Operand dividend, uint32_t divisor) {
    const unsigned shift = std::bit_width(divisor - 1);
    if (std::has_single_bit(divisor)) return shift ? alu(v_lshrrev_b32, {shift, dividend}) : dividend;
    const auto factor = static_cast<uint32_t>((((uint64_t{1} << shift) - divisor) << 32) / divisor + 1);
    const Operand product = alu(v_mul_hi_u32, {factor, dividend});
    const Operand half_rest = alu(v_lshrrev_b32, {1, subtract(dividend, product)});
    return alu(v_lshrrev_b32, {shift - 1, add(half_rest, product)});
  }

  Operand index_of(std::optional<uint32_t> divisor) {
    if (const auto known = std::ranges::find(indices_, divisor, &Index::divisor); known != indices_.end())
      return known->value;
    const RegRange base = divisor ? part_.start_instance : part_.base_vertex;
    const Operand step = !divisor        ? id(part_.vertex_id)
                         : *divisor == 0 ? Operand::constant(0)
                                         : divide(id(part_.instance_id), *divisor);
    indices_.push_back({divisor, in_vgprs(add(is_given(base) ? input(base) : Operand::constant(0), step))});
    return indices_.back().value;
  }

  const part::VertexProlog& part_;
  Operand table_;
  std::array<Operand, 64> descriptors_;
  ArenaVector<Index> indices_;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::VertexProlog& part, PassContext& context) {
  ArenaVector<RegRange> implied(context.scratch);
  for (const RegRange id : {part.vertex_id, part.instance_id})
    if (part.hull_vgpr_bug && is_given(id)) implied.push_back(shifted(id));
  VertexPrologBuilder(program, whole, part, context, implied).run();
}

}  // namespace aco::isel
