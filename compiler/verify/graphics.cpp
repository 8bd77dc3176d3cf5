// The rules of interpolation and exports.

#include "compiler/verify/layers.h"
#include "compiler/verify/signature.h"

namespace aco::verify {
namespace {

struct ExportTargets {
  uint8_t first;
  uint8_t count;
  std::string_view name;
  Feature feature;
};

/// The targets that only some chips have.
constexpr ExportTargets optional_targets[] = {
    {export_target::null, 1, "the null target", Feature::NullExportTarget},
    {export_target::pos0 + 4, 1, "a fifth position", Feature::PrimitiveExport},
    {export_target::primitive, 1, "primitives", Feature::PrimitiveExport},
    {export_target::dual_source0, 2, "dual-source targets", Feature::DualSourceExportTargets},
    {export_target::param0, 32, "parameters", Feature::NullExportTarget},
};

bool check_whole(Reporter& reporter, const Instruction& instruction, Operand value, unsigned byte = 0) {
  return !value.has_reg() || !value.reg_class().is_subdword() || value.reg().byte() == byte ||
         reporter.fail(instruction, value, "{} needs {} to start at byte {} of its register", instruction.name(),
                       spell(value.range()), byte);
}

}  // namespace

bool check_attribute(Reporter& reporter, const Instruction& instruction) {
  if (instruction.format() == Format::LdsDir && instruction.attribute().wait_vsrc == 0 &&
      reporter.target().level() < Level::Gfx12)
    return reporter.fail(instruction, "on {}, {} does not take wait_vsrc", reporter.gpu(), instruction.name());
  if (instruction.is(Opcode::v_interp_mov_f32)) {
    const Operand parameter = instruction.operand(0);
    if (!parameter.is_constant() || parameter.bits() > 2)
      return reporter.fail(instruction, parameter, "operand 1 of v_interp_mov_f32 must be 0, 1 or 2");
  }
  for (const Operand operand : instruction.operands())
    if (!check_whole(reporter, instruction, operand)) return false;
  const unsigned result_byte = instruction.is(Opcode::v_interp_p2_hi_f16) ? 2 : 0;
  return check_whole(reporter, instruction, Operand(instruction.definition()), result_byte);
}

bool check_export(Reporter& reporter, const Instruction& instruction) {
  const ExportFields& fields = instruction.exported();
  const Target& target = reporter.target();
  for (const ExportTargets& row : optional_targets)
    if (fields.target >= row.first && fields.target < row.first + row.count && !target.has(row.feature))
      return reporter.fail(instruction, "{} cannot export to {}", reporter.gpu(), row.name);
  if (fields.compressed && !target.has(Feature::NullExportTarget))
    return reporter.fail(instruction, "{} does not have compressed exports", reporter.gpu());

  const SignatureChecker has(reporter, instruction);
  for (size_t channel = 0; channel < 4; ++channel)
    if (!has.operand(channel, expect::vgpr.sized(1).or_else(Kind::Undefined)) ||
        !check_whole(reporter, instruction, instruction.operand(channel)))
      return false;
  return true;
}

}  // namespace aco::verify
