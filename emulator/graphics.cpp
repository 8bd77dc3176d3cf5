// Interpolation and exports. An attribute's channel has three seeded parameters, P0, P10 and P20, and its value at the
// barycentric coordinates i and j is P0 + i * P10 + j * P20.
#include "emulator/alu/floats.h"
#include "emulator/alu/sources.h"

namespace aco::emulator {
namespace {

enum Parameter : uint8_t { P0, P10, P20 };

/// A float, or nothing known.
struct Real {
  double value;
  bool is_undefined;
};

class Interpolator {
public:
  explicit Interpolator(Step& step) : step_(step), instruction_(step.instruction) {}

  /// v_interp_p1_f32 and its kin, before gfx11.
  void from_lds() {
    const AttributeFields& fields = instruction_.attribute();
    select(step_.operand(1), fields.attribute, fields.channel);
    const bool is_half = instruction_.name().ends_with("f16");
    const auto parameter = [&](Parameter which) { return real_parameter(which, is_half, fields.high); };
    for (const unsigned lane : LanesIn(step_.exec)) {
      switch (instruction_.opcode()) {
      case Opcode::v_interp_mov_f32:
        write(lane, raw_parameter(static_cast<Parameter>((step_.operand(0).bits() + 1) % 3)));
        break;
      case Opcode::v_interp_p1_f32:
      case Opcode::v_interp_p1ll_f16:
        write_real(lane, multiply_add(parameter(P10), operand(0, lane), parameter(P0)), 32);
        break;
      case Opcode::v_interp_p1lv_f16:
        write_real(lane,
                   multiply_add(parameter(P10), operand(0, lane),
                                as_real(step_.wave.read(step_.operand(2), lane), true, fields.high)),
                   32);
        break;
      default:
        write_real(lane, multiply_add(parameter(P20), operand(0, lane), operand(2, lane)), is_half ? 16 : 32,
                   instruction_.is(Opcode::v_interp_p2_hi_f16));
      }
    }
    commit();
  }

  /// The first three lanes of every quad with an active lane get the parameters.
  void load_parameters() {
    select(step_.operand(0), instruction_.attribute().attribute, instruction_.attribute().channel);
    for (const unsigned lane : LanesIn(whole_quads(step_.exec)))
      write(lane, lane % 4 == 3 ? Dword() : raw_parameter(static_cast<Parameter>(lane % 4)));
    commit();
  }

  /// VINTERP takes the parameters from those lanes.
  void from_registers() {
    const ValuFields& valu = instruction_.valu();
    const std::span<const Slot> slots = instruction_.info().operands();
    const auto source = [&](unsigned index, unsigned lane) {
      Real real = as_real(step_.wave.read(step_.operand(index), lane), slots[index].type == ValueType::F16,
                          valu.opsel >> index & 1);
      if (valu.neg >> index & 1) real.value = -real.value;
      return real;
    };
    const bool is_first_step = instruction_.name().starts_with("v_interp_p10");
    const unsigned bits = instruction_.info().definitions()[0].type == ValueType::F16 ? 16 : 32;
    const bool is_high =
        (valu.opsel & ValuFields::opsel_destination) != 0 || step_.wave.layout().byte_of(step_.result()) != 0;
    for (const unsigned lane : LanesIn(step_.exec)) {
      const unsigned quad = lane & ~3U;
      Real result = multiply_add(source(0, quad + (is_first_step ? P10 : P20)), source(1, lane),
                                 source(2, is_first_step ? quad + P0 : lane));
      if (valu.clamp) result.value = min_number(max_number(result.value, 0), 1);
      write_real(lane, result, bits, is_high);
    }
    commit();
  }

  /// `p_interp_gfx11 temporary, attribute, channel, dpp_control, m0`, or with `is_high, i, j` for the control.
  void from_pseudo() {
    select(instruction_.operands().back(), step_.operand(1).bits(), step_.operand(2).bits());
    const bool is_flat = instruction_.operands().size() == 5;
    const bool is_half = step_.result().bytes() == 2;
    const auto parameter = [&](Parameter which) { return real_parameter(which, is_half, step_.operand(3).bits()); };
    for (const unsigned lane : LanesIn(step_.exec)) {
      if (is_flat) {
        write(lane,
              raw_parameter(static_cast<Parameter>(dpp_source_lane(step_.operand(3).bits(), lane).value_or(0) % 4)));
        continue;
      }
      Real partial = multiply_add(parameter(P10), operand(4, lane), parameter(P0));
      partial.value = format(32).round(partial.value);
      write_real(lane, multiply_add(parameter(P20), operand(5, lane), partial), is_half ? 16 : 32,
                 step_.wave.layout().byte_of(step_.result()) != 0);
    }
    commit();
  }

private:
  FloatFormat format(unsigned bits) const { return {bits, step_.wave.float_mode}; }

  void select(Operand m0, unsigned attribute, unsigned channel) {
    const Dword primitive = step_.wave.read(m0, 0);
    key_ = mix(primitive.bits, attribute, channel);
    attribute_ = attribute;
    channel_ = channel;
    is_key_undefined_ = primitive.undefined != 0;
  }

  Dword raw_parameter(Parameter which) {
    if (const std::optional<Dword> stated = step_.inputs().parameter(attribute_, channel_, which)) return *stated;
    Dword value = step_.sample(mix(key_, which), 0);
    if (is_key_undefined_) value.undefined = ~0U;
    return value;
  }

  Real real_parameter(Parameter which, bool is_half, bool high) {
    std::optional<Real>& known = real_parameters_[which];
    if (known) return *known;
    step_.use_result_as(is_half ? Shape::Halves : Shape::Float);
    return known.emplace(as_real(raw_parameter(which), is_half, high));
  }

  Real as_real(Dword dword, bool is_half, bool high) const {
    if (is_half) dword = dword.field(high ? 16 : 0, 16);
    return {format(is_half ? 16 : 32).decode(dword.bits), dword.undefined != 0};
  }

  Real operand(size_t index, unsigned lane) const {
    return as_real(step_.wave.read(step_.operand(index), lane), false, false);
  }

  Real multiply_add(Real a, Real b, Real c) const {
    return {format(32).fused_multiply_add(a.value, b.value, c.value),
            a.is_undefined || b.is_undefined || c.is_undefined};
  }

  void write(unsigned lane, Dword value) {
    values_[lane] = value;
    written_ |= LaneMask{1} << lane;
  }

  void write_real(unsigned lane, Real real, unsigned bits, bool high = false) {
    const Dword value = Dword::computed(static_cast<uint32_t>(format(bits).encode(real.value)), real.is_undefined);
    const Dword rest =
        instruction_.is(Opcode::v_interp_p2_legacy_f16) ? Dword() : step_.wave.vector(step_.result())[lane];
    write(lane, rest.with_field(bits == 16 && high ? 16 : 0, bits, value));
  }

  void commit() {
    for (const unsigned lane : LanesIn(written_))
      step_.wave.vector(step_.result())[lane] = values_[lane];
  }

  Step& step_;
  const Instruction& instruction_;
  unsigned attribute_ = 0;
  unsigned channel_ = 0;
  uint64_t key_ = 0;
  bool is_key_undefined_ = false;
  /// All lanes have the same.
  std::array<std::optional<Real>, 3> real_parameters_;
  Lanes values_;
  LaneMask written_ = 0;
};

/// What helpers export is thrown away.
LaneMask exporting_lanes(const Step& step) { return step.acting_lanes() & step.wave.invocations; }

void note_survivors(Step& step) {
  if (step.program.info.hardware_stage != HardwareStage::Pixel) return;
  for (const unsigned lane : LanesIn(exporting_lanes(step)))
    step.observe(OutputKind::Alive, 0, lane, {1});
}

/// Of each pair of lanes, the first dual-source export has both colours of the even pixel, and the second those of the
/// odd one. They are recorded as the colours of those pixels.
void export_dual_source(Step& step, unsigned channel) {
  const unsigned odd = step.instruction.exported().target - export_target::dual_source0;
  for (const unsigned lane : LanesIn(whole_quads(step.exec))) {
    const unsigned pixel = (lane & ~1U) | odd;
    const uint64_t place = uint64_t{export_target::dual_source0 + lane % 2} * 4 + channel;
    if (exporting_lanes(step) >> pixel & 1)
      step.observe(OutputKind::Export, place, pixel, step.wave.read(step.operand(channel), lane));
  }
}

/// The hardware sees these bits even if no lane is active.
void note_completion(Step& step, const ExportFields& fields) {
  const HardwareStage stage = step.program.info.hardware_stage;
  const bool is_position = fields.target >= export_target::pos0 && fields.target < export_target::primitive;
  const uint32_t line = step.instruction.line();
  ExportHistory history = step.outputs().exports_of(step.wave.id);
  if (stage == HardwareStage::Pixel || (is_position && is_exporting(stage))) {
    // A mesh shader ends each row of vertices by itself.
    if (history.is_done && !fields.row_enable) history.line_after_done = line;
    history.last_line = line;
    history.is_done = fields.done;
    history.has_valid_mask = fields.valid_mask;
  } else if (fields.target == export_target::primitive && !fields.done) {
    history.unfinished_primitive_line = line;
  }
  step.outputs().set_exports(step.wave.id, history);
}

void export_values(Step& step) {
  const ExportFields& fields = step.instruction.exported();
  const bool is_dual_source =
      fields.target == export_target::dual_source0 || fields.target == export_target::dual_source0 + 1;
  if (step.wave.exec_with_undefined().undefined) step.choose_by_undefined();
  note_completion(step, fields);
  note_survivors(step);
  for (unsigned channel = 0; channel < (fields.compressed ? 2 : 4); ++channel) {
    if (!(fields.compressed ? fields.enabled >> 2 * channel & 3 : fields.enabled >> channel & 1)) continue;
    if (is_dual_source) export_dual_source(step, channel);
    for (const unsigned lane : LanesIn(is_dual_source ? 0 : exporting_lanes(step)))
      step.observe(OutputKind::Export, uint64_t{fields.target} * 4 + channel, lane,
                   step.wave.read(step.operand(channel), lane));
  }
}

/// The operands are the four channels of each colour.
void export_both_sources(Step& step) {
  note_survivors(step);
  for (unsigned index = 0; index < 8; ++index)
    for (const unsigned lane : LanesIn(exporting_lanes(step)))
      step.observe(OutputKind::Export, uint64_t{export_target::dual_source0} * 4 + index, lane,
                   step.wave.read(step.operand(index), lane));
  for (const Definition scratch : step.instruction.definitions())
    step.wave.poison(scratch, step.exec);
}

}  // namespace

bool execute_graphics(Step& step) {
  const Instruction& instruction = step.instruction;
  if (instruction.is(Opcode::lds_direct_load)) return false;
  switch (instruction.format()) {
  case Format::Export: export_values(step); break;
  case Format::Vintrp: Interpolator(step).from_lds(); break;
  case Format::LdsDir: Interpolator(step).load_parameters(); break;
  case Format::Vinterp: Interpolator(step).from_registers(); break;
  default: instruction.is(Opcode::p_interp_gfx11) ? Interpolator(step).from_pseudo() : export_both_sources(step);
  }
  return true;
}

}  // namespace aco::emulator
