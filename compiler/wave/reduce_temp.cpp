// reduce-temp: linear VGPRs for the pseudo-instructions whose lowering writes inactive lanes.
//
// Needs and leaves the selected form. Selection leaves these workspace operands undefined. Those that the lowering uses
// get a value, and the others stay undefined.
//
// A linear VGPR can start and end only in a top-level block, where no lane is set aside with values of its own. So an
// instruction there needs its workspace just for itself, and any other from the top-level block before it to the one
// after it. Needs that overlap or nearly touch share one VGPR, of the largest size that they ask for. An instruction
// has up to two workspaces, and the second ones have lives of their own.

#include "compiler/wave/reduce_temp.h"

#include <algorithm>
#include <optional>

#include "compiler/analysis/dominators.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/lane_operation.h"

namespace aco {
namespace {

/// A life bridges this many instructions that do not need it, since each start may make the allocator move values.
constexpr uint32_t longest_gap = 8;

bool has_workspace(const Instruction* instruction) {
  return instruction->format() == Format::PseudoReduction || instruction->is(Opcode::p_interp_gfx11) ||
         instruction->is(Opcode::p_bpermute_permlane);
}

/// The place before an instruction.
struct Place {
  BlockId block;
  uint32_t index = 0;

  auto operator<=>(const Place&) const = default;
};

struct Life {
  Place start;
  /// Has no block while the life waits for a top-level one, and if the program ends without.
  Place end;
  unsigned dwords = 0;
  uint32_t line = 0;
  TempId temp;
};

struct Use {
  Operand* operand;
  size_t life;
};

class WorkspaceProvider {
public:
  WorkspaceProvider(Program& program, PassContext& context)
      : program_(program),
        context_(context),
        dominators_(program, Cfg::Linear, context.scratch),
        lives_(context.scratch),
        uses_(context.scratch) {}

  void run() {
    for (const Block& block : program_.blocks) {
      if (block.is(BlockKind::TopLevel)) enter_top_level(block);
      for (uint32_t index = 0; index < block.instructions.size(); ++index)
        if (has_workspace(block.instructions[index]) && !provide(*block.instructions[index], {block.id, index})) return;
    }
    for (Life& life : lives_)
      life.temp = program_.add_temp(RegClass::linear_vgpr(life.dwords));
    for (const auto [operand, life] : uses_)
      *operand = Operand(lives_[life].temp, RegClass::linear_vgpr(lives_[life].dwords));
    insert_markers();
  }

private:
  void enter_top_level(const Block& block) {
    auto index = static_cast<uint32_t>(phis_of(block).size());
    if (index < block.instructions.size() && block.instructions[index]->is(Opcode::p_logical_start)) ++index;
    for (std::optional<size_t>& latest : latest_) {
      if (!latest || lives_[*latest].end.block) continue;
      if (dominators_.dominates(lives_[*latest].start.block, block.id))
        lives_[*latest].end = {block.id, index};
      else
        latest.reset();
    }
  }

  bool provide(Instruction& instruction, Place place) {
    if (instruction.format() != Format::PseudoReduction) return provide(instruction, place, 0, 0, 1);
    const unsigned dwords = divide_rounding_up(instruction.reduction().bits, 32);
    return provide(instruction, place, 1, 0, dwords) &&
           (!needs_spare_vgprs(instruction, program_.target) || provide(instruction, place, 2, 1, dwords));
  }

  /// Makes an operand the instruction's first or second workspace, as `rank` says.
  bool provide(Instruction& instruction, Place place, size_t operand, size_t rank, unsigned dwords) {
    if (!instruction.operand(operand).is_undefined()) return true;
    std::optional<size_t>& latest = latest_[rank];
    const auto can_serve = [&] { return latest && dominators_.dominates(lives_[*latest].start.block, place.block); };
    if (!can_serve() || lives_[*latest].end.block) {
      const Place start = start_for(place);
      if (!start.block) {
        context_.diagnostics.error(instruction.location(),
                                   "{} needs a top-level block before it, to start a linear VGPR", instruction.name());
        return false;
      }
      if (!can_serve() || !is_near(lives_[*latest].end, start)) {
        latest = lives_.size();
        lives_.push_back({.start = start, .end = {}, .line = instruction.line(), .temp = {}});
      }
    }
    Life& life = lives_[*latest];
    life.dwords = std::max(life.dwords, dwords);
    life.end = program_.blocks[place.block].is(BlockKind::TopLevel) ? Place{place.block, place.index + 1} : Place();
    uses_.push_back({&instruction.operand(operand), *latest});
    return true;
  }

  static bool is_near(Place end, Place start) {
    return end.block == start.block && start.index <= end.index + longest_gap;
  }

  /// The last place in a top-level block on the way to `use`.
  Place start_for(Place use) const {
    BlockId id = dominators_.is_reachable(use.block) ? use.block : BlockId(0);
    while (id && !program_.blocks[id].is(BlockKind::TopLevel))
      id = dominators_.immediate_dominator(id);
    if (id == use.block) return use;
    if (!id) return {};
    const InstructionList& list = program_.blocks[id].instructions;
    const auto end = std::ranges::find_if(
        list, [](const Instruction* each) { return each->is(Opcode::p_logical_end) || each->is_branch(); });
    return {id, static_cast<uint32_t>(end - list.begin())};
  }

  void insert_markers() {
    struct Marker {
      Place place;
      bool is_start;
      size_t life;

      auto operator<=>(const Marker&) const = default;
    };
    ArenaVector<Marker> markers(context_.scratch);
    for (size_t life = 0; life < lives_.size(); ++life) {
      markers.push_back({lives_[life].start, true, life});
      if (lives_[life].end.block) markers.push_back({lives_[life].end, false, life});
    }
    std::ranges::sort(markers);

    BlockRewriter rewriter(program_, context_.scratch);
    for (auto next = markers.begin(); next != markers.end();) {
      Block& block = program_.blocks[next->place.block];
      for (uint32_t index = 0; index <= block.instructions.size(); ++index) {
        for (; next != markers.end() && next->place == Place{block.id, index}; ++next)
          emit_marker(rewriter, lives_[next->life], next->is_start);
        if (index < block.instructions.size()) rewriter.append(*block.instructions[index]);
      }
      rewriter.commit(block);
    }
  }

  static void emit_marker(Builder& builder, const Life& life, bool is_start) {
    const Definition value(life.temp, RegClass::linear_vgpr(life.dwords));
    builder.set_line(life.line);
    if (is_start)
      builder.emit(Opcode::p_start_linear_vgpr, {value});
    else
      builder.emit(Opcode::p_end_linear_vgpr, {}, {Operand(value)});
  }

  Program& program_;
  PassContext& context_;
  Dominators dominators_;
  ArenaVector<Life> lives_;
  ArenaVector<Use> uses_;
  /// The newest life of a first workspace, and of a second one.
  std::optional<size_t> latest_[2];
};

}  // namespace

void provide_workspaces(Program& program, PassContext& context) {
  const auto has_work = [](const Block& block) { return std::ranges::any_of(block.instructions, has_workspace); };
  if (std::ranges::any_of(program.blocks, has_work)) WorkspaceProvider(program, context).run();
}

}  // namespace aco
