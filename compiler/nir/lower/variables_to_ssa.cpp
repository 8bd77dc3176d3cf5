// nir-vars-to-ssa: turns the regions of variables that are only reached at constant offsets into values, and drops the
// stores to those that nothing reads. What remains is for `nir-lower-arrays`, unless its offsets become constant first.
//
// A variable that remains gets one handle at the start of the body, so that no later pass needs a phi of handles.
#include <algorithm>
#include <map>

#include "compiler/nir/builder.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/lower/regions.h"
#include "compiler/nir/ssa.h"

namespace aco::nir {
namespace {

/// Each round may make the offsets of further variables constant. A longer chain of them is left to the next run.
constexpr unsigned max_rounds = 4;

/// Whether any two components that are moved are the same scalar, or do not overlap.
bool holds_fixed_scalars(const Region& region) {
  const unsigned bits = region.accesses.front()->data().bits;
  return std::ranges::all_of(region.accesses, [&](const LocalAccess* access) {
    return access->is_direct() && access->data().bits == bits &&
           (access->start - region.start) % access->component_bytes() == 0;
  });
}

class Promotion {
public:
  explicit Promotion(Transform& transform)
      : transform_(transform),
        regions_(transform.shader, transform.scratch()),
        plans_(transform.scratch()),
        moves_(transform.scratch()),
        rewriter_(transform.shader) {}

  /// True if it made values and left accesses, whose offsets may be among those values.
  bool run() {
    plan();
    gather_handles();
    auto access = regions_.accesses().begin();
    bool leaves_any = false;
    for (Instruction* instruction : transform_.shader.body) {
      if (access != regions_.accesses().end() && access->instruction == instruction)
        leaves_any |= !remove(*access++);
      else if (!instruction->is(Op::variable))
        rewriter_.append(*instruction);
    }
    rewriter_.commit();
    construct_ssa(transform_.shader, moves_, transform_.scratch());
    return leaves_any && !moves_.empty();
  }

private:
  enum class Fate : uint8_t { Outside, Unread, Promoted, Kept };
  struct Plan {
    Fate fate;
    size_t first_scalar = 0;
  };

  void plan() {
    size_t scalars = 0;
    for (const Region& region : regions_.all()) {
      if (std::ranges::all_of(region.accesses, &LocalAccess::is_store)) {
        plans_.push_back({Fate::Unread});
      } else if (holds_fixed_scalars(region)) {
        plans_.push_back({Fate::Promoted, scalars});
        scalars += region.bytes() / region.accesses.front()->component_bytes();
      } else {
        plans_.push_back({Fate::Kept});
      }
    }
  }

  Fate fate_of(const LocalAccess& access) const { return access.count ? plans_[access.region].fate : Fate::Outside; }

  void gather_handles() {
    std::map<uint32_t, Instruction*> handles;
    const auto keep = [&](Source& handle) {
      handle = *handles.try_emplace(handle->get(Index::base), handle.value).first->second;
    };
    for (const LocalAccess& access : regions_.accesses())
      if (fate_of(access) == Fate::Kept) keep(access.instruction->sources[access.is_store() ? 1 : 0]);
    for (const auto& [number, handle] : handles)
      rewriter_.append(*handle);
  }

  /// False if the access stays.
  bool remove(const LocalAccess& access) {
    Instruction& instruction = *access.instruction;
    rewriter_.visit(instruction);
    switch (fate_of(access)) {
    case Fate::Outside:
      transform_.apply("vars-to-ssa/outside", instruction);
      if (!access.is_store())
        rewriter_.replace(instruction, rewriter_.undefined(instruction.bits, instruction.components));
      return true;
    case Fate::Unread: transform_.apply("vars-to-ssa/unread", instruction); return true;
    case Fate::Promoted:
      transform_.apply("vars-to-ssa/promote", instruction);
      move_scalars(access);
      return true;
    case Fate::Kept: break;
    }
    rewriter_.append(instruction);
    return false;
  }

  void move_scalars(const LocalAccess& access) {
    Instruction& data = access.data();
    const uint32_t offset = access.start - regions_.all()[access.region].start;
    const size_t first = plans_[access.region].first_scalar + offset / access.component_bytes();
    Source scalars[max_components];
    for (unsigned component = 0; component < data.components; ++component) {
      if (!access.moves(component)) continue;
      Source source;
      if (access.is_store())
        source = data.has(Property::Gathers) ? data.sources[component] : Source(data).component(component);
      scalars[component] = rewriter_.emit(Op::mov, {source}, data.bits, 1);
      moves_.push_back({scalars[component].value, VariableId(first + component), access.is_store()});
    }
    if (access.is_store()) return;
    rewriter_.replace(data, data.components == 1 ? *scalars[0] : rewriter_.vector({scalars, data.components}));
  }

  Transform& transform_;
  const Regions regions_;
  /// By region.
  ArenaVector<Plan> plans_;
  ArenaVector<VariableAccess> moves_;
  Rewriter rewriter_;
};

}  // namespace

void promote_variables(Transform& transform) {
  // A function may reach any variable.
  if (!transform.shader.functions.empty() || !has_variables(transform.shader)) return;
  for (unsigned round = 1; Promotion(transform).run() && round < max_rounds;)
    ++round;
}

}  // namespace aco::nir
