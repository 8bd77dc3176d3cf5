// Adjusts what the hardware gives a pixel shader to the state of the rasteriser, and interpolates its colours.
#include "compiler/isel/graphics/interpolation.h"
#include "compiler/isel/parts/part_builder.h"
#include "compiler/nir/abi/argument_order.h"

namespace aco::isel {
namespace {

using enum Opcode;
using part::Forcing;
using part::Interpolation;

class PixelPrologBuilder : public PartBuilder {
public:
  PixelPrologBuilder(Program& program, const part::Description& whole, const part::PixelProlog& part,
                     PassContext& context)
      : PartBuilder(program, whole, context), part_(part) {}

  void run() {
    if (is_given(part_.stipple.registers)) apply_stipple();
    adjust_barycentrics(Interpolation::PerspSample, part_.force_persp, "force_persp");
    adjust_barycentrics(Interpolation::LinearSample, part_.force_linear, "force_linear");
    if (part_.invocations_per_pixel > 1) narrow_coverage();
    for (const part::InterpolatedColour& colour : part_.colours)
      interpolate(colour);
    hand_over(part_.handover);
  }

private:
  using Pair = std::array<Operand, 2>;

  /// The pattern has a dword for each of 32 rows.
  void apply_stipple() {
    work_on("stipple");
    const Operand position = input(part_.pixel_position);
    const Operand row_offset = alu(v_lshlrev_b32, {2, alu(v_bfe_u32, {position, 16, 5})});
    const Operand row = load(buffer_load_dword, 1, {.descriptor = descriptor(part_.stipple), .address = row_offset});
    // The instruction takes only five bits of the position.
    const Operand bit = alu(v_bfe_u32, {row, position, 1});
    emit(p_demote_to_helper, {}, {alu(v_cmp_eq_u32, {0, bit})});
  }

  /// For the sample, the centre and the centroid, which follow each other.
  void adjust_barycentrics(Interpolation sample_mode, Forcing forcing, std::string_view key) {
    const auto sample = static_cast<size_t>(sample_mode);
    const size_t center = sample + 1;
    const size_t centroid = sample + 2;
    work_on(key);
    for (size_t mode = sample; mode <= centroid; ++mode) {
      const size_t source = forcing == Forcing::None ? mode : forcing == Forcing::Sample ? sample : center;
      const RegRange registers = part_.barycentrics[source];
      if (!is_given(registers)) continue;
      Pair& pair = barycentrics_[mode];
      pair = {input(registers, 0), input(registers, 1)};
      const bool is_optimised = source == centroid && part_.optimise_centroid;
      if (is_optimised) pair = center_if_covered(barycentrics_[center], pair);
      const RegRange own = part_.barycentrics[mode];
      for (int i = 0; i < 2 && is_given(own) && (is_optimised || source != mode); ++i)
        give(own.first.plus_dwords(i), pair[i]);
    }
  }

  /// The hardware sets the top bit of the mask, and computes no centroids, if the wave's quads are fully covered.
  Pair center_if_covered(const Pair& center, const Pair& centroid) {
    work_on("optimise_centroid");
    const Operand is_covered = mask_of_bit(alu(s_bitcmp1_b32, {input(part_.prim_mask), 31}));
    return {choose(is_covered, center[0], centroid[0]), choose(is_covered, center[1], centroid[1])};
  }

  /// The hardware gives the pixel's coverage. Of N invocations, each is to see every Nth sample, from its own on.
  void narrow_coverage() {
    work_on("invocations_per_pixel");
    const auto every_nth = static_cast<uint32_t>(0xffff / low_bits(part_.invocations_per_pixel));
    const Operand sample = alu(v_bfe_u32, {input(part_.ancillary), 8, 4});
    const Operand own = alu(v_lshlrev_b32, {sample, every_nth});
    give(part_.sample_coverage.first, alu(v_and_b32, {own, input(part_.sample_coverage)}));
  }

  Operand interpolate_channel(unsigned attribute, unsigned channel, Interpolation mode) {
    const Interpolator interpolator(*this, input(part_.prim_mask));
    if (mode == Interpolation::Flat) return interpolator.at_vertex({attribute, channel});
    const auto [i, j] = barycentrics_[static_cast<size_t>(mode)];
    return interpolator.interpolate({attribute, channel}, i, j);
  }

  void interpolate(const part::InterpolatedColour& colour) {
    set_line(colour.line);
    const Operand faces_front = colour.back ? alu(v_cmp_lt_f32, {0, input(part_.front_face)}) : Operand();
    for (unsigned channel = 0; channel < colour.to.dwords(); ++channel) {
      Operand value = interpolate_channel(colour.attribute, channel, colour.interpolation);
      if (colour.back)
        value = choose(faces_front, value, interpolate_channel(*colour.back, channel, colour.interpolation));
      give(colour.to.first.plus_dwords(static_cast<int>(channel)), value);
    }
  }

  const part::PixelProlog& part_;
  std::array<Pair, 6> barycentrics_;
};

/// The bits of SPI_PS_INPUT_ENA for the inputs that the description names.
uint16_t named_inputs(const part::PixelProlog& part) {
  using enum nir::Role;
  const std::pair<nir::Role, RegRange> inputs[] = {
      {persp_sample, part.barycentrics[0]},    {persp_center, part.barycentrics[1]},
      {persp_centroid, part.barycentrics[2]},  {linear_sample, part.barycentrics[3]},
      {linear_center, part.barycentrics[4]},   {linear_centroid, part.barycentrics[5]},
      {front_face, part.front_face},           {ancillary, part.ancillary},
      {sample_coverage, part.sample_coverage}, {pixel_position, part.pixel_position}};
  unsigned mask = 0;
  for (const auto& [role, registers] : inputs)
    if (is_given(registers)) mask |= nir::pixel_input_mask(role);
  return static_cast<uint16_t>(mask);
}

}  // namespace

void build(Program& program, const part::Description& whole, const part::PixelProlog& part, PassContext& context) {
  // The main shader may take derivatives of what it gets.
  program.info.needs_wqm = true;
  program.info.pixel_input_enables = named_inputs(part);
  for (const part::InterpolatedColour& colour : part.colours) {
    const uint32_t count = std::max(colour.attribute, colour.back.value_or(0)) + 1;
    program.info.pixel_inputs = std::max(program.info.pixel_inputs, static_cast<uint8_t>(count));
  }
  PixelPrologBuilder(program, whole, part, context).run();
}

}  // namespace aco::isel
