// The first invocation of each patch writes its factors for the tessellator, and for an evaluation shader that reads
// them. How many there are depends on that shader, which the control shader need not know.
#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {
namespace {

using enum Opcode;

class TessControlEpilogBuilder : public PartBuilder {
public:
  TessControlEpilogBuilder(Program& program, const part::Description& whole, const part::TessControlEpilog& part,
                           PassContext& context)
      : PartBuilder(program, whole, context),
        part_(part),
        outer_count_(outer_factor_count(part.primitive)),
        count_(outer_count_ + inner_factor_count(part.primitive)) {}

  void run() {
    if (part_.lds_outer || part_.lds_inner) wait_for_workgroup();
    const bool is_merged = is_given(part_.merged_wave_info);
    if (is_merged) begin_first_lanes(part_.merged_wave_info, 8, 8);
    work_on("rel_ids");
    const Operand ids = input(part_.rel_ids);
    begin_divergent_if(alu(v_cmp_eq_u32, {0, alu(v_bfe_u32, {ids, 8, 5})}), Skipping::Rare);
    patch_ = alu(v_and_b32, {0xff, ids});

    std::array<Operand, 6> room;
    const std::span<Operand> factors(room.data(), count_);
    read_factors(factors.first(outer_count_), part_.outer, part_.lds_outer);
    read_factors(factors.subspan(outer_count_), part_.inner, part_.lds_inner);
    if (is_given(part_.offchip_ring.registers)) write_for_evaluation(factors);
    // The tessellator takes a line's detail before its density.
    if (part_.primitive == part::Primitive::Isolines) std::swap(factors[0], factors[1]);
    write_for_tessellator(factors);
    end_if();
    if (is_merged) end_if();
    finish();
  }

private:
  /// Any invocation of the patch may have written a factor.
  void wait_for_workgroup() {
    emit(p_barrier)->barrier() = {{Storage::Shared, {Semantic::Acquire, Semantic::Release}, Scope::Workgroup},
                                  Scope::Workgroup};
  }

  void read_factors(std::span<Operand> factors, RegRange registers, std::optional<uint32_t> lds_offset) {
    if (!lds_offset) {
      for (unsigned i = 0; i < factors.size(); ++i)
        factors[i] = input(registers, i);
      return;
    }
    const Operand address = alu(v_mul_u32_u24, {part_.lds_stride, patch_});
    const bool is_bounded = has(Feature::LdsBoundedByM0);
    const Operand bound = is_bounded ? fixed(Operand::constant(UINT32_MAX), reg::m0) : Operand();
    for (unsigned i = 0; i < factors.size(); ++i) {
      const Emitted read = is_bounded ? emit(ds_read_b32, {temp(rc::v1)}, {address, bound})
                                      : emit(ds_read_b32, {temp(rc::v1)}, {address});
      read->memory().offset = static_cast<int32_t>(*lds_offset + 4 * i);
      read->memory().sync.storage = Storage::Shared;
      factors[i] = read;
    }
  }

  void write_for_evaluation(std::span<const Operand> factors) {
    work_on("offchip_ring");
    const BufferPlace place{.descriptor = descriptor(part_.offchip_ring),
                            .address = alu(v_lshlrev_b32, {4, patch_}),
                            .scalar_offset = input(part_.offchip_offset),
                            .access = nir::Access::Coherent};
    if (part_.offchip_outer) store(factors.first(outer_count_), place.plus(*part_.offchip_outer));
    if (part_.offchip_inner) store(factors.subspan(outer_count_), place.plus(*part_.offchip_inner));
  }

  void write_for_tessellator(std::span<const Operand> factors) {
    work_on("factor_ring");
    BufferPlace place{.descriptor = descriptor(part_.factor_ring),
                      .scalar_offset = input(part_.factor_offset),
                      .access = {nir::Access::Coherent, nir::Access::CpGeCoherent}};
    // Before gfx9, the factors of each workgroup follow a control word.
    if (!has(Feature::MergedStages)) {
      begin_divergent_if(alu(v_cmp_eq_u32, {0, patch_}));
      store(std::array{Operand::constant(0x80000000)}, place);
      end_if();
      place.offset = 4;
    }
    place.address = alu(v_mul_u32_u24, {4 * count_, patch_});
    store(factors, place);
  }

  const part::TessControlEpilog& part_;
  unsigned outer_count_;
  unsigned count_;
  /// Counts within the workgroup.
  Operand patch_;
};

}  // namespace

void build(Program& program, const part::Description& whole, const part::TessControlEpilog& part,
           PassContext& context) {
  program.info.is_later_part = true;
  TessControlEpilogBuilder(program, whole, part, context).run();
}

}  // namespace aco::isel
