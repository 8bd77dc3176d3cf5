// nir-hoist-descriptors: loads the descriptors that a loop uses before it, so that no turn waits for them.
//
// A set that the shader names anywhere must be bound, so a load from it cannot fault even where it would not have run.
// Those of inner loops go first, since they run most often.
#include <algorithm>

#include "compiler/nir/abi/layout.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

/// The SGPRs that one outermost loop may hold for this.
constexpr unsigned max_dwords = 24;

struct DescriptorLoad {
  Instruction* load;
  uint32_t set_argument;
  uint64_t offset;
  unsigned depth;

  bool is_same_as(const DescriptorLoad& other) const {
    return set_argument == other.set_argument && offset == other.offset && load->components == other.load->components;
  }
};

class DescriptorHoisting {
public:
  explicit DescriptorHoisting(Transform& transform)
      : transform_(transform),
        rewriter_(transform.shader),
        is_hoisted_(transform.scratch(), transform.shader.id_count()) {}

  void run() {
    const std::span<Instruction* const> body = transform_.shader.body;
    unsigned depth = 0;
    for (size_t position = 0; position < body.size(); ++position) {
      Instruction& instruction = *body[position];
      if (instruction.is(Op::begin_loop) && depth++ == 0) hoist(loads_in(body.subspan(position + 1)));
      if (instruction.is(Op::end_loop)) --depth;
      if (!is_hoisted_[instruction.id]) rewriter_.append(instruction);
    }
    rewriter_.commit();
  }

private:
  bool is_set(const Instruction& pointer) const {
    if (!pointer.is(Op::load_scalar_arg_amd)) return false;
    for (unsigned set = 0; set < abi::direct_sets; ++set)
      if (module_of(transform_.program)->find_argument(abi::role_of_set(set)) == pointer.get(Index::base)) return true;
    return false;
  }

  /// `rest` starts inside the loop.
  ArenaVector<DescriptorLoad> loads_in(std::span<Instruction* const> rest) const {
    ArenaVector<DescriptorLoad> loads(transform_.scratch());
    for (unsigned position = 0, depth = 1; depth != 0; ++position) {
      Instruction& load = *rest[position];
      depth += load.is(Op::begin_loop);
      depth -= load.is(Op::end_loop);
      if (!load.is(Op::load_smem_amd) || !is_set(*load.sources[0])) continue;
      if (const std::optional<uint64_t> offset = constant_of(load.sources[1]))
        loads.push_back({&load, load.sources[0]->get(Index::base), *offset, depth});
    }
    std::ranges::stable_sort(loads, std::greater(), &DescriptorLoad::depth);
    return loads;
  }

  void hoist(const ArenaVector<DescriptorLoad>& loads) {
    ArenaVector<DescriptorLoad> hoisted(transform_.scratch());
    unsigned room = max_dwords;
    for (const DescriptorLoad& each : loads) {
      Instruction& load = *each.load;
      const auto twin = std::ranges::find_if(hoisted, [&](const DescriptorLoad& it) { return it.is_same_as(each); });
      if ((twin == hoisted.end() && load.components > room) || !transform_.may_apply("hoist-descriptors/load", load))
        continue;
      is_hoisted_[load.id] = true;
      if (twin != hoisted.end()) {
        rewriter_.replace(load, *twin->load);
        continue;
      }
      room -= load.components;
      // Its old sources may be in the loop.
      load.sources[0] = rewriter_.append(transform_.shader.copy(*load.sources[0]));
      load.sources[1] = rewriter_.constant(each.offset);
      rewriter_.append(load);
      hoisted.push_back(each);
    }
  }

  Transform& transform_;
  Rewriter rewriter_;
  IdTable<ValueId, bool> is_hoisted_;
};

}  // namespace

void hoist_descriptors(Transform& transform) {
  if (std::ranges::count(transform.shader.body, Op::begin_loop, &Instruction::op) != 0)
    DescriptorHoisting(transform).run();
}

}  // namespace aco::nir
