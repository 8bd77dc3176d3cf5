// Each load of a vertex attribute becomes a fetch, so one for all the channels that a block reads is cheaper. A pixel's
// inputs are interpolated channel by channel, and gain nothing.
#include <algorithm>

#include "compiler/nir/opt/vectorize/steps.h"

namespace aco::nir {
namespace {

constexpr unsigned channel_count = 4;
constexpr size_t max_attributes = 32;

bool is_joinable(const Instruction& load) {
  return load.is(Op::load_input) && (load.bits == 16 || load.bits == 32) && constant_of(load.sources[0]) &&
         load.get(Index::component) + load.components <= channel_count;
}

bool read_same_attribute(const Instruction& a, const Instruction& b) {
  constexpr Index compared[] = {Index::base, Index::dest_type, Index::io_semantics};
  return a.bits == b.bits && constant_of(a.sources[0]) == constant_of(b.sources[0]) &&
         std::ranges::all_of(compared, [&](Index index) { return a.get(index) == b.get(index); });
}

}  // namespace

void join_attributes(Transform& transform) {
  Shader& shader = transform.shader;
  struct Fetch {
    const Instruction* first = nullptr;
    /// It is in no list until the first load is reached again.
    Instruction* joined = nullptr;
  };
  IdTable<ValueId, Fetch> fetches(transform.scratch(), shader.id_count());
  ArenaVector<const Instruction*> firsts(transform.scratch());
  const size_t changes = transform.changes();
  for (const Instruction* load : shader.body) {
    if (load->is_marker()) firsts.clear();
    if (!is_joinable(*load)) continue;
    const auto first =
        std::ranges::find_if(firsts, [&](const Instruction* it) { return read_same_attribute(*it, *load); });
    if (first == firsts.end()) {
      if (firsts.size() < max_attributes) firsts.push_back(load);
    } else if (transform.may_apply("vectorize/attribute", *load)) {
      Fetch& fetch = fetches[(*first)->id];
      if (!fetch.joined) fetch = {*first, &shader.copy(**first)};
      Instruction& joined = *fetch.joined;
      const unsigned begin = std::min(joined.get(Index::component), load->get(Index::component));
      const unsigned end =
          std::max(joined.get(Index::component) + joined.components, load->get(Index::component) + load->components);
      joined.set(Index::component, begin).components = static_cast<uint8_t>(end - begin);
      fetches[load->id] = fetch;
    }
  }
  if (transform.changes() == changes) return;

  Rewriter rewriter(shader);
  for (Instruction* load : shader.body) {
    rewriter.visit(*load);
    const auto [first, joined] = fetches[load->id];
    if (!joined) {
      rewriter.append(*load);
      continue;
    }
    if (load == first) rewriter.append(*joined);
    const Swizzle channels = Swizzle::from(load->get(Index::component) - joined->get(Index::component));
    rewriter.replace(*load, rewriter.alu(Op::mov, {{*joined, channels}}, load->components));
  }
  rewriter.commit();
}

}  // namespace aco::nir
