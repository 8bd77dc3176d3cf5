#include "compiler/isel/stage/boundary.h"

#include <algorithm>

#include "compiler/isel/graphics/graphics.h"
#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco::isel {
namespace {

using nir::Role;

/// An SGPR value of several dwords must be aligned, but the driver packs its arguments.
bool arrives_in_pieces(const nir::Argument& argument) {
  const unsigned alignment = std::min(std::bit_ceil(argument.reg_class.dwords()), 4U);
  return argument.reg && argument.reg_class.is_sgpr() && argument.reg.number() % alignment != 0;
}

Operand find(Selector& selector, Role role) {
  const std::optional<unsigned> position = selector.module().find_argument(role);
  return position ? selector.arguments()[*position] : Operand::undefined(nir::class_of(role));
}

/// `lower-hw` drops p_init_scratch if nothing uses scratch, and `spill` adds it where it can find the arguments: a
/// pair in s[0-1], and the last SGPR.
void set_up_scratch(Selector& selector) {
  const ShaderInfo& info = selector.program().info;
  if (selector.has(Feature::PresetFlatScratch) || !selector.has(Opcode::scratch_load_dword)) return;
  Operand offset = find(selector, Role::scratch_offset);
  if (!offset.is_value()) return;
  const bool is_needed =
      info.scratch_bytes != 0 || info.is_later_part || nir::is_merged(info.hardware_stage, selector.target()) ||
      nir::OpSet(selector.module().shaders.front()).has_any({nir::Op::load_scratch, nir::Op::store_scratch});
  if (!is_needed) return;
  offset.set(OperandFlag::LateKill);
  selector.emit(Opcode::p_init_scratch, {selector.temp(rc::s2), selector.scc()},
                {find(selector, Role::ring_offsets), offset});
}

/// Binds an argument's present value to its registers.
void add_handed_over(Selector& selector, size_t position, ArenaVector<Operand>& operands) {
  const nir::Argument& argument = selector.module().arguments[position];
  const Operand value = selector.arguments()[position];
  if (!argument.reg || value.is_undefined()) return;
  if (!arrives_in_pieces(argument)) return operands.push_back(selector.fixed(value, argument.reg));
  PhysReg reg = argument.reg;
  for (const Operand piece : selector.split(value, 4))
    operands.push_back(selector.fixed(piece, std::exchange(reg, reg.plus_dwords(1))));
}

/// The arguments that the shader has stored. Nothing if it has stored none.
ArenaVector<Operand> stored_arguments(Selector& selector) {
  ArenaVector<Operand> operands(selector.scratch());
  const std::span<const bool> is_stored = selector.stored_arguments();
  for (size_t position = 0; position < is_stored.size(); ++position)
    if (is_stored[position]) add_handed_over(selector, position, operands);
  return operands;
}

void jump_to_second_half(Selector& selector) {
  // The driver keeps shaders in the 4 GiB whose addresses it can pass in one SGPR.
  const uint32_t upper_half = 0xffff8000;
  const Operand low =
      stage_argument(selector, Role::next_stage_pc, selector.shader(), "the first half of a merged stage");
  ArenaVector<Operand> operands(selector.scratch());
  operands.push_back(selector.concatenate({low, Operand::constant(upper_half)}));
  for (size_t position = 0; position < selector.arguments().size(); ++position)
    add_handed_over(selector, position, operands);
  selector.emit_list(Opcode::p_jump_to_epilog, {}, operands);
  selector.finish();
}

/// Every shader of a ray-tracing pipeline ends by jumping to the one that it has chosen to run next.
void jump_to_next_shader(Selector& selector, std::span<const Operand> operands, size_t address_position) {
  const Operand address =
      selector.fixed(selector.arguments()[address_position], selector.module().arguments[address_position].reg);
  Instruction& hand_over =
      Instruction::create(selector.program().arena(), Opcode::p_return, 0, operands.size(), selector.shader().line);
  std::ranges::copy(operands, hand_over.operands().begin());
  selector.emit(Opcode::s_setpc_b64, {}, {address});
  selector.finish();
  InstructionList& list = selector.program().blocks.back().instructions;
  list.insert(list.end() - 1, &hand_over);
}

/// A wave that can lose pixels reports them with its last export. Before gfx10, every wave must have one.
void export_if_required(Selector& selector) {
  const Program& program = selector.program();
  const bool discards =
      std::ranges::any_of(program.blocks, [](const Block& block) { return block.is(BlockKind::Discard); });
  if (!discards && !selector.has(Feature::PixelWaveMustExport)) return;
  if (nir::OpSet(selector.shader()).has_export()) return;
  const Operand nothing = Operand::undefined(rc::v1);
  const bool has_null = selector.has(Feature::NullExportTarget);
  selector.emit(Opcode::exp, {}, {nothing, nothing, nothing, nothing})->exported() = {
      .target = has_null ? export_target::null : export_target::mrt0,
      .enabled = 0,
      .done = true,
      .valid_mask = has_null};
}

void end_pixel_shader(Selector& selector) {
  if (selector.module().find_argument(Role::epilog_pc))
    stage_argument(selector, Role::epilog_pc, selector.shader(), "the jump to an epilog");
  else if (selector.outputs().empty())
    export_if_required(selector);
  finish_pixel_shader(selector);
}

}  // namespace

void receive_arguments(Selector& selector, const nir::Shader& first) {
  selector.set_line(first.line);
  const std::vector<nir::Argument>& arguments = selector.module().arguments;
  ArenaVector<Definition> results(selector.scratch());
  results.reserve(arguments.size());
  ArenaVector<std::pair<size_t, std::span<Operand>>> scattered(selector.scratch());
  const auto receive = [&](RegClass reg_class, PhysReg reg) {
    return Operand(results.emplace_back(selector.temp(reg_class, reg)).temp(), reg_class);
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    const nir::Argument& argument = arguments[i];
    selector.arguments()[i] = Operand::undefined(argument.reg_class);
    if (arrives_in_pieces(argument)) {
      const std::span<Operand> pieces = selector.scratch().make_array<Operand>(argument.reg_class.dwords());
      for (int piece = 0; piece < std::ssize(pieces); ++piece)
        pieces[piece] = receive(rc::s1, argument.reg.plus_dwords(piece));
      scattered.emplace_back(i, pieces);
    } else if (argument.reg) {
      selector.arguments()[i] = receive(argument.reg_class, argument.reg);
    }
  }
  selector.emit_list(Opcode::p_startpgm, results, {});
  set_up_scratch(selector);
  for (const auto& [position, pieces] : scattered)
    selector.arguments()[position] = selector.concatenate(pieces);
}

void state_pixel_inputs(Selector& selector) {
  unsigned enabled = 0;
  std::array<PhysReg, nir::pixel_input_count> registers;
  for (const nir::Argument& argument : selector.module().arguments) {
    if (!argument.reg || !argument.reg.is_vgpr()) continue;
    const unsigned mask = nir::pixel_input_mask(argument.role);
    // VGPRs that are not the hardware's come from a prolog, which then states the inputs.
    if (mask == 0) return;
    enabled |= mask;
    registers[std::countr_zero(mask)] = argument.reg;
  }
  ShaderInfo& info = selector.program().info;
  if (enabled == 0 || info.is_later_part) return;
  info.pixel_input_enables = static_cast<uint16_t>(enabled);

  Diagnostics& diagnostics = selector.context().diagnostics;
  const Location place{selector.module().shaders.front().line};
  if (nir::legal_pixel_inputs(enabled) != enabled) {
    diagnostics.error(place, "the hardware cannot supply these pixel inputs without perspective barycentrics");
    return;
  }
  unsigned next = 0;
  for (unsigned bit = 0; bit < registers.size(); ++bit) {
    if (!registers[bit]) continue;
    if (registers[bit].number() != next) {
      diagnostics.error(place, "the hardware passes '{}' in v[{}], not in v[{}]", nir::name_of(nir::pixel_input(bit)),
                        next, registers[bit].number());
      return;
    }
    next += nir::class_of(nir::pixel_input(bit)).dwords();
  }
}

Operand stage_argument(Selector& selector, Role role, const nir::Shader& shader, std::string_view reader) {
  const Operand value = find(selector, role);
  if (value.is_undefined())
    selector.context().diagnostics.error({shader.line}, "{} needs the argument '{}', which the shader does not have",
                                         reader, nir::name_of(role));
  return value;
}

void end_program(Selector& selector) {
  const Program& program = selector.program();
  if (nir::is_first_half(selector.module(), program.info, selector.target())) return jump_to_second_half(selector);
  const ArenaVector<Operand> stored = stored_arguments(selector);
  if (stored.empty()) {
    if (program.info.hardware_stage == HardwareStage::Pixel) end_pixel_shader(selector);
    return selector.finish();
  }
  if (!selector.outputs().empty())
    selector.context().diagnostics.error({selector.shader().line},
                                         "a shader hands on either outputs or stored arguments, but not both");
  if (const std::optional<unsigned> address = selector.module().find_argument(Role::uniform_shader_address))
    return jump_to_next_shader(selector, stored, *address);
  selector.emit_list(Opcode::p_end_with_regs, {}, stored);
  selector.finish();
}

}  // namespace aco::isel
