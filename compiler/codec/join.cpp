#include "compiler/codec/join.h"

#include <algorithm>

#include "compiler/codec/addresses.h"
#include "compiler/codec/emit.h"
#include "compiler/ir/builder.h"

namespace aco {
namespace {

bool jumps_on(const Block& block) {
  return !block.instructions.empty() && block.instructions.back()->is(Opcode::s_setpc_b64);
}

bool hands_over(const Block& block) { return jumps_on(block) || block.is(BlockKind::EndWithRegs); }

bool names_vgpr_from(const Program& program, unsigned first) {
  const auto reaches = [&](auto value) {
    return value.has_reg() && value.reg().is_vgpr() && value.reg().number() + value.range().dwords() > first;
  };
  return std::ranges::any_of(program.blocks, [&](const Block& block) {
    return std::ranges::any_of(block.instructions, [&](const Instruction* instruction) {
      return std::ranges::any_of(instruction->operands(), reaches) ||
             std::ranges::any_of(instruction->definitions(), reaches);
    });
  });
}

/// What keeps a part from sharing a wave with the others, or nothing.
std::string_view misfit(const Program& part, std::span<const Program* const> parts) {
  const Program& first = *parts.front();
  if (part.form != Form::Hardware) return "is not machine code";
  if (&part.target.chip() != &first.target.chip()) return "is for another GPU than the first";
  if (part.target.wave_size() != first.target.wave_size()) return "has another wave size than the first";
  if (part.info.hardware_stage != first.info.hardware_stage)
    return "is for another stage of the hardware than the first";
  if (part.info.float_mode != first.info.float_mode) return "has another float mode than the first";
  if (&part != parts.back() && std::ranges::none_of(part.blocks, hands_over))
    return "ends the wave, so the next would never run";
  for (const Program* other : parts)
    if (const unsigned shared = other->info.first_shared_vgpr;
        shared && shared != part.info.first_shared_vgpr && names_vgpr_from(part, shared))
      return "uses VGPRs that another part shares between the halves of the wave";
  return {};
}

void add_needs(ShaderInfo& whole, const ShaderInfo& part) {
  // A ray-tracing stage would say that other code runs before the whole.
  if (!part.software_stages.has(SoftwareStage::RayTracing))
    whole.software_stages = whole.software_stages | part.software_stages;
  if (!whole.workgroup_size()) std::ranges::copy(part.workgroup, whole.workgroup);
  whole.lds_bytes = std::max(whole.lds_bytes, part.lds_bytes);
  whole.scratch_bytes = std::max(whole.scratch_bytes, part.scratch_bytes);
  whole.spilled_sgprs += part.spilled_sgprs;
  whole.pixel_inputs = std::max(whole.pixel_inputs, part.pixel_inputs);
  whole.pixel_input_enables |= part.pixel_input_enables;
  whole.first_shared_vgpr = std::max(whole.first_shared_vgpr, part.first_shared_vgpr);
  whole.wgp_mode |= part.wgp_mode;
  whole.needs_wqm |= part.needs_wqm;
}

/// Copies one part to the end of the whole. Its blocks, temporaries and constant data all move up.
class Appender {
public:
  Appender(Program& whole, const Program& part, Arena& scratch)
      : whole_(whole),
        part_(part),
        tracker_(part, scratch),
        numbers_(part, scratch),
        first_block_(whole.blocks.size()),
        first_temp_(whole.temp_count()),
        first_datum_(round_up(whole.constant_data.size(), 16)) {}

  void run() {
    add_needs(whole_.info, part_.info);
    if (!part_.constant_data.empty()) whole_.constant_data.resize(first_datum_);
    whole_.constant_data.insert(whole_.constant_data.end(), part_.constant_data.begin(), part_.constant_data.end());
    for (size_t index = 0; index < part_.temp_count(); ++index) {
      const TempId temp = whole_.add_temp(part_.class_of(TempId(index)));
      if (const std::string_view name = part_.name_of(TempId(index)); !name.empty()) whole_.set_name(temp, name);
    }
    for (const Block& block : part_.blocks)
      copy(block);
    lead_into_part();
  }

private:
  BlockId moved(BlockId id) const { return id ? BlockId(first_block_ + id.index()) : id; }

  void copy(const Block& block) {
    Block& twin = whole_.add_block(moved(block.id).index());
    twin.line = block.line;
    twin.kind = block.kind;
    for (const BlockId pred : block.logical_preds)
      twin.logical_preds.push_back(moved(pred));
    for (const BlockId pred : block.linear_preds)
      twin.linear_preds.push_back(moved(pred));
    for (const Instruction* instruction : block.instructions)
      if (first_block_ == 0 || !instruction->is(Opcode::p_startpgm))
        twin.instructions.push_back(&copy(*instruction, block));
  }

  Instruction& copy(const Instruction& instruction, const Block& block) {
    Instruction& twin = instruction.clone(whole_.arena());
    const auto move_temp = [&](auto& value) {
      if (value.is_temp()) value.set_temp(TempId(first_temp_ + value.temp().index()));
    };
    std::ranges::for_each(twin.operands(), move_temp);
    std::ranges::for_each(twin.definitions(), move_temp);
    if (twin.is_branch())
      for (BlockId& target : twin.branch().targets)
        target = moved(target);
    if (const std::optional<AddressUse> use = tracker_.visit(instruction, {block.id})) {
      const bool is_data = use->kind == AddressUse::Kind::ConstantData;
      twin.operands().back() =
          Operand::literal(is_data ? first_datum_ + use->target : moved(numbers_.find(use->target)).index());
    }
    return twin;
  }

  /// A branch is as long as the jump that it replaces, and as good a wait state.
  void lead_into_part() {
    Block& entry = whole_.blocks[BlockId(first_block_)];
    for (Block& block : std::span(whole_.blocks.begin(), first_block_)) {
      if (!hands_over(block)) continue;
      if (jumps_on(block)) {
        Builder builder(whole_, block.instructions);
        builder.set_origin(*block.instructions.back());
        block.instructions.pop_back();
        builder.emit_branch(Opcode::s_branch, entry.id);
      }
      block.kind.set(BlockKind::EndWithRegs, false);
      entry.logical_preds.push_back(block.id);
      entry.linear_preds.push_back(block.id);
    }
  }

  Program& whole_;
  const Program& part_;
  AddressTracker tracker_;
  BlockNumbers numbers_;
  size_t first_block_;
  size_t first_temp_;
  size_t first_datum_;
};

}  // namespace

std::optional<Program> join_parts(std::span<const Program* const> parts, PassContext& context) {
  const unsigned earlier_errors = context.diagnostics.error_count();
  for (size_t index = 0; index < parts.size(); ++index)
    if (const std::string_view fault = misfit(*parts[index], parts); !fault.empty())
      context.diagnostics.error({}, "the parts cannot be joined: number {} of {} {}", index + 1, parts.size(), fault);
  if (parts.empty() || context.diagnostics.error_count() != earlier_errors) return std::nullopt;

  const Program& first = *parts.front();
  Program whole(first.target);
  whole.form = Form::Hardware;
  whole.last_pass = first.last_pass;
  whole.info = first.info;
  whole.info.spilled_sgprs = 0;
  for (const Program* part : parts)
    Appender(whole, *part, context.scratch).run();
  whole.link_successors();
  emit_binary(whole, context);
  if (context.diagnostics.error_count() != earlier_errors) return std::nullopt;
  return whole;
}

}  // namespace aco
