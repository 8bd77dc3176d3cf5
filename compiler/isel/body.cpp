#include "compiler/isel/body.h"

#include <algorithm>

#include "compiler/isel/families.h"
#include "compiler/isel/graphics/graphics.h"

namespace aco::isel {
namespace {

using nir::Family;
using nir::Op;

/// Empty unless it is arithmetic on floats, of which each chip has only some.
std::string_view float_atomic_of(const nir::Instruction& instruction) {
  if (!instruction.has(nir::Index::atomic_op)) return {};
  switch (instruction.get<nir::AtomicOp>(nir::Index::atomic_op)) {
  case nir::AtomicOp::FAdd: return "addition";
  case nir::AtomicOp::FMin: return "minimum";
  case nir::AtomicOp::FMax: return "maximum";
  default: return {};
  }
}

class BodySelection {
public:
  explicit BodySelection(Selector& selector)
      : selector_(selector), structure_(selector.structure()), phis_(selector.scratch(), structure_.block_count()) {}

  void run() {
    if (!check_jump_counts()) return;
    // A divergent if has three markers and six blocks.
    IdVector<BlockId, Block>& blocks = selector_.program().blocks;
    if (const size_t expected = 2 * structure_.block_count(); expected > blocks.size())
      blocks.reserve(blocks.size() + expected);
    for (size_t index = 0; index < structure_.block_count(); ++index) {
      const BlockId block(index);
      if (index != 0) select_marker(structure_[block]);
      if (!structure_[block].is_reachable) continue;
      selector_.expect(structure_.instructions(block).size());
      select_phis(block);
      if (!structure_[block].arm) end_quad_coordinates(selector_, block);
      for (const nir::Instruction* instruction : structure_.instructions(block)) {
        selector_.start_instruction(*instruction);
        if (!instruction->is_jump()) select(*instruction);
      }
      leave(block);
    }
  }

private:
  struct Phi {
    const nir::Instruction* value = nullptr;
    /// Booleans take one for each component.
    std::span<Instruction*> instructions;
  };
  /// Those of one block, and how many of their operands are filled in.
  struct Phis {
    std::span<Phi> all;
    uint32_t filled = 0;
  };

  static Emitter::Skipping skipping_of(const nir::Instruction& opening) {
    switch (opening.get<nir::IfControl>(nir::Index::control)) {
    case nir::IfControl::Flatten: return Emitter::Skipping::Rare;
    case nir::IfControl::DivergentAlwaysTaken: return Emitter::Skipping::Never;
    default: return Emitter::Skipping::Unknown;
    }
  }

  void select_marker(const nir::Structure::Block& block) {
    const nir::Instruction& marker = *block.marker;
    const bool opens = marker.is(Op::begin_if) || marker.is(Op::begin_loop);
    const nir::Structure::Block& first = opens ? block : structure_[block.partner];
    if (!first.is_reachable) return;
    selector_.start_instruction(marker);
    switch (marker.op) {
    case Op::begin_if:
      if (const nir::Source condition = marker.sources[0]; condition->is_divergent())
        return selector_.begin_divergent_if(selector_.mask(condition), skipping_of(marker));
      return selector_.begin_uniform_if(selector_.bit(marker.sources[0]));
    case Op::begin_else: return selector_.begin_else(skipping_of(*first.marker));
    case Op::end_if: return selector_.end_if();
    case Op::begin_loop: return selector_.begin_loop();
    default: return selector_.end_loop();
    }
  }

  /// Gives the phis of the successor their operands, and jumps.
  void leave(BlockId block) {
    if (const BlockId successor = structure_[block].succs[0]) feed(successor, structure_.position_among_preds(block));
    if (const nir::Instruction* jump = structure_.jump_of(block))
      jump->is(Op::jump_break) ? selector_.emit_break() : selector_.emit_continue();
  }

  void feed(BlockId block, size_t position) {
    Phis& phis = phis_[block];
    if (phis.filled == 0) phis.all = list_phis(block);
    for (Phi& phi : phis.all) {
      if (phis.filled == 0) create_instructions(phi, block);
      for (unsigned i = 0; i < phi.instructions.size(); ++i)
        phi.instructions[i]->operand(phis.filled) = operand_for(*phi.value, phi.value->sources[position], i);
    }
    ++phis.filled;
  }

  /// Each jump is an operand of the phis where it lands. A few are left for the edges that the linear CFG adds.
  bool check_jump_counts() {
    constexpr size_t most = 65'000;
    static_assert(most < Instruction::max_slots);
    for (size_t index = 1; index < structure_.block_count(); ++index) {
      const auto& block = structure_[BlockId(index)];
      if (block.preds.size() <= most) continue;
      selector_.error(*block.marker, "a loop may have at most {0} breaks and {0} continues", most);
      return false;
    }
    return true;
  }

  std::span<Phi> list_phis(BlockId block) {
    const std::span<nir::Instruction* const> values = structure_.phis(block);
    const std::span<Phi> phis = selector_.scratch().make_array<Phi>(values.size());
    for (size_t i = 0; i < phis.size(); ++i)
      phis[i].value = values[i];
    return phis;
  }

  void create_instructions(Phi& phi, BlockId block) {
    const nir::Instruction& value = *phi.value;
    const size_t ways =
        std::ranges::count_if(structure_[block].preds, [&](BlockId pred) { return structure_[pred].is_reachable; });
    const Opcode opcode = value.bits == 1 && !selector_.is_scalar(value) ? Opcode::p_boolean_phi : Opcode::p_phi;
    phi.instructions = selector_.scratch().make_array<Instruction*>(value.bits == 1 ? value.components : 1);
    for (Instruction*& instruction : phi.instructions) {
      instruction = &Instruction::create(selector_.program().arena(), opcode, 1, ways, value.line);
      instruction->definition() = selector_.temp(selector_.class_of(value));
    }
  }

  Operand operand_for(const nir::Instruction& phi, nir::Source source, unsigned component) {
    const RegClass reg_class = selector_.class_of(phi);
    if (source->is(Op::undefined)) return Operand::undefined(reg_class);
    if (phi.bits == 1) {
      source = source.component(component);
      return selector_.is_scalar(phi) ? selector_.bit(source) : selector_.mask(source);
    }
    // A phi's constant is loaded on the edge, and so takes no register until then.
    if (source->is(Op::load_const) && source->components == 1 && source->bits == 32)
      return Operand::constant(selector_.target(), source->data[0]);
    const Operand value = selector_.whole(source);
    if (value.is_undefined()) return Operand::undefined(reg_class);
    if (reg_class.is_sgpr())
      return value.bytes() == reg_class.bytes() ? selector_.scalar(value) : selector_.in_sgprs(value);
    return value.bytes() == reg_class.bytes() ? value : selector_.in_vgprs(value, reg_class.bytes());
  }

  void select_phis(BlockId block) {
    for (const Phi& phi : phis_[block].all)
      for (Instruction* instruction : phi.instructions)
        selector_.append(*instruction);
    for (const auto& [phi, instructions] : phis_[block].all) {
      for (unsigned i = 0; i < instructions.size(); ++i) {
        const Operand result(instructions[i]->definition());
        if (phi->bits != 1)
          selector_.define(*phi, result);
        else if (selector_.is_scalar(*phi))
          selector_.define_bit(*phi, result, i);
        else
          selector_.define_mask(*phi, result, i);
      }
    }
  }

  Operand constant_operand(uint64_t value, unsigned bits) {
    return bits == 8 ? Operand::constant(value, 1) : selector_.constant(value, bits / 8);
  }

  void select_constant(const nir::Instruction& constant) {
    if (constant.bits == 1) {
      for (unsigned i = 0; i < constant.components; ++i)
        selector_.define_bit(constant, Operand::constant(constant.data[i]), i);
    } else if (constant.components == 1) {
      selector_.define(constant, constant_operand(constant.data[0], constant.bits));
    } else {
      const std::span<Operand> components = selector_.scratch().make_array<Operand>(constant.components);
      for (size_t i = 0; i < components.size(); ++i)
        components[i] = constant_operand(constant.data[i], constant.bits);
      selector_.define_components(constant, components);
    }
  }

  bool dispatch(const nir::Instruction& instruction) {
    switch (instruction.family()) {
    case Family::Alu: return select_alu(selector_, instruction);
    case Family::Texture: return select_texture(selector_, instruction);
    case Family::Memory: return select_memory(selector_, instruction);
    case Family::Image: return select_image(selector_, instruction);
    case Family::Subgroup: return select_subgroup(selector_, instruction);
    case Family::Graphics: return select_graphics(selector_, instruction);
    case Family::System: return select_system(selector_, instruction);
    case Family::Unlowered:
    case Family::Portable: return false;
    case Family::Structure: break;
    }
    if (instruction.is(Op::load_const))
      select_constant(instruction);
    else if (instruction.is(Op::undefined))
      selector_.define_undefined(instruction);
    return true;
  }

  void select(const nir::Instruction& instruction) {
    const unsigned known_errors = selector_.context().diagnostics.error_count();
    if (dispatch(instruction)) return;
    if (selector_.context().diagnostics.error_count() == known_errors) report_unsupported(instruction);
    if (instruction.has_result()) selector_.define_undefined(instruction);
  }

  void report_unsupported(const nir::Instruction& instruction) {
    if (instruction.family() == Family::Unlowered)
      return selector_.error(instruction, "cannot select '{}', which 'nir-lower-io' must remove", instruction.name());
    if (instruction.family() == Family::Portable)
      return selector_.error(instruction, "cannot select '{}', which only portable NIR may have", instruction.name());
    if (const std::string_view atomic = float_atomic_of(instruction); !atomic.empty())
      return selector_.error(instruction,
                             "cannot select '{}': {} has no atomic {} of {}-bit floats in this kind of memory",
                             instruction.name(), short_name_of(selector_.target().chip()), atomic, instruction.bits);
    std::string size;
    if (instruction.has_result())
      size = fmt::format(" with a result of {}x{} bits", instruction.bits, instruction.components);
    selector_.error(instruction, "cannot select '{}'{} for {}", instruction.name(), size,
                    short_name_of(selector_.target().chip()));
  }

  Selector& selector_;
  const nir::Structure& structure_;
  IdTable<BlockId, Phis> phis_;
};

}  // namespace

void select_body(Selector& selector) { BodySelection(selector).run(); }

}  // namespace aco::isel
