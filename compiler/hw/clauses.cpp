// Needs the hardware form, and leaves an s_clause before each run of two or more memory instructions that gain from
// issuing together and that the hardware accepts in one clause. It moves nothing. Clauses that exist are kept, since
// the s_clause may be the wait state that cures a hazard.

#include "compiler/hw/clauses.h"

#include <algorithm>
#include <span>

#include "compiler/analysis/clause.h"
#include "compiler/codec/size.h"
#include "compiler/ir/builder.h"

namespace aco {
namespace {

/// What the members of a hard clause must have in common, beyond their format.
enum class ClauseKind : uint8_t { None, Load, Store, Atomic, Sample, Bvh };

ClauseKind kind_of(const Instruction& instruction, const Target& target) {
  if (!can_be_in_clause(instruction)) return ClauseKind::None;
  if (instruction.format() == Format::Smem || !target.has(Feature::ClausesByAccess)) {
    if (instruction.definitions().empty()) return ClauseKind::None;
    if (instruction.format() == Format::Mimg && target.has(Feature::NsaClauseBug) &&
        nsa_dwords(instruction, target) != 0)
      return ClauseKind::None;
    return instruction.has(Trait::Atomic) ? ClauseKind::None : ClauseKind::Load;
  }
  if (instruction.has(Trait::Bvh)) return ClauseKind::Bvh;
  if (instruction.has(Trait::Sample) || instruction.is(Opcode::image_msaa_load)) return ClauseKind::Sample;
  if (instruction.has(Trait::Atomic)) return ClauseKind::Atomic;
  return instruction.has(Trait::Store) ? ClauseKind::Store : ClauseKind::Load;
}

/// How many instructions from the start of `rest` belong in one clause; at least 1.
size_t run_length(std::span<Instruction* const> rest, const Target& target) {
  const Instruction& first = *rest.front();
  const ClauseKind kind = kind_of(first, target);
  if (kind == ClauseKind::None) return 1;
  const size_t limit = std::min<size_t>(rest.size(), target.has(Feature::LongClauseBug) ? 32 : 63);
  size_t length = 1;
  while (length < limit && benefits_from_clause(first, *rest[length]) && kind_of(*rest[length], target) == kind)
    ++length;
  return length;
}

/// A clause keeps other waves from evicting a cache line between its accesses. Scalar loads at constant offsets read
/// the lines that those waves read too.
bool is_same_for_all_waves(const Instruction* access) {
  return access->format() == Format::Smem && std::ranges::none_of(access->operands().subspan(1), &Operand::is_value);
}

void form_clauses_in(Block& block, BlockRewriter& rewriter, const PassContext& context) {
  const std::span<Instruction* const> instructions = block.instructions;
  InstructionList& output = rewriter.list();
  size_t copied = 0;
  for (size_t next = 0; next < instructions.size();) {
    const Instruction& instruction = *instructions[next];
    if (!instruction.is_memory()) {
      next += instruction.is(Opcode::s_clause) ? 2 + (instruction.salu().immediate & 63) : 1;
      continue;
    }
    const size_t length = run_length(instructions.subspan(next), rewriter.target());
    if (length > 1 && !std::ranges::all_of(instructions.subspan(next, length), is_same_for_all_waves) &&
        context.allow_rewrite("clause", instruction.location())) {
      output.insert(output.end(), instructions.data() + copied, instructions.data() + next);
      copied = next;
      rewriter.set_origin(instruction);
      rewriter.emit_immediate(Opcode::s_clause, length - 1);
    }
    next += length;
  }
  if (output.empty()) return;
  output.insert(output.end(), instructions.data() + copied, instructions.data() + instructions.size());
  rewriter.commit(block);
}

}  // namespace

void form_clauses(Program& program, PassContext& context) {
  if (!program.target.has(Feature::HardClauses)) return;
  BlockRewriter rewriter(program, context.scratch);
  for (Block& block : program.blocks)
    form_clauses_in(block, rewriter, context);
}

}  // namespace aco
