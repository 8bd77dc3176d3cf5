#include "compiler/nir/mali/outputs.h"

#include <algorithm>
#include <bit>
#include <map>

#include "compiler/nir/builder.h"
#include "compiler/nir/sources.h"
#include "compiler/nir/ssa.h"

namespace aco::nir::mali {
namespace {

constexpr unsigned components_per_location = 4;

bool is_output_access(const Instruction& access) { return access.is(Op::store_output) || access.is(Op::load_output); }

class OutputGathering {
public:
  explicit OutputGathering(Transform& transform)
      : transform_(transform), moves_(transform.scratch()), rewriter_(transform.shader) {}

  void run(std::optional<unsigned> location) {
    for (const Instruction* access : transform_.shader.body)
      if (is_output_access(*access)) note(*access);
    std::erase_if(outputs_, [&](const auto& entry) {
      const Output& output = entry.second;
      return output.is_irregular || !output.needs_gathering || (location && location != location_of(*output.first));
    });
    if (outputs_.empty()) return;

    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (is_output_access(*instruction) && outputs_.contains(key_of(*instruction)))
        hold(*instruction);
      else
        rewriter_.append(*instruction);
    }
    for (const auto& [key, output] : outputs_)
      if (output.written) store(key, output);
    rewriter_.commit();
    construct_ssa(transform_.shader, moves_, transform_.scratch());
  }

private:
  struct Output {
    const Instruction* first = nullptr;
    /// A bit for each component.
    unsigned written = 0;
    bool needs_gathering = false;
    bool is_irregular = false;
  };

  /// The two sources of dual blending share a location.
  static unsigned key_of(const Instruction& access) {
    return 2 * location_of(access) + access.get<IoSemantics>(Index::io_semantics).dual_source;
  }

  static VariableId variable_of(unsigned key, unsigned component) {
    return VariableId(components_per_location * key + component);
  }

  void note(const Instruction& access) {
    const Instruction& data = data_of(access);
    const auto semantics = access.get<IoSemantics>(Index::io_semantics);
    const unsigned component = access.get(Index::component);
    Output& output = outputs_[key_of(access)];
    output.needs_gathering |= output.first || access.is(Op::load_output) || component != 0;
    if (!output.first) output.first = &access;
    output.written |= access.get(Index::wrmask) << component;
    output.is_irregular |= data.bits != data_of(*output.first).bits || semantics.high_16_bits;

    const bool is_direct = constant_of(access.sources.back()) == 0;
    if (is_direct && data.bits <= 32 && component + data.components <= components_per_location) return;
    // A vector of doubles may reach into the next location.
    for (unsigned offset = 0; offset < semantics.slots + (data.bytes() > 16 ? 1U : 0U); ++offset)
      outputs_[key_of(access) + 2 * offset].is_irregular = true;
  }

  Source move(VariableId variable, unsigned bits, Source written = {}) {
    return *moves_.emplace_back(&rewriter_.emit(Op::mov, {written}, bits, 1), variable, written.value != nullptr).move;
  }

  Instruction& read(unsigned key, unsigned first, unsigned count, unsigned bits) {
    Source scalars[components_per_location];
    for (unsigned i = 0; i < count; ++i)
      scalars[i] = move(variable_of(key, first + i), bits);
    return count == 1 ? *scalars[0] : rewriter_.vector({scalars, count});
  }

  void hold(const Instruction& access) {
    transform_.apply("mali/gather-output", access);
    const unsigned first = access.get(Index::component);
    if (access.is(Op::load_output))
      return rewriter_.replace(access, read(key_of(access), first, access.components, access.bits));
    const Source data = access.sources[0];
    for (unsigned i = 0; i < data->components; ++i)
      if (access.get(Index::wrmask) >> i & 1)
        move(variable_of(key_of(access), first + i), data->bits, data.component(i));
  }

  void store(unsigned key, const Output& output) {
    const Instruction& model = *output.first;
    rewriter_.set_line(model.line);
    Instruction& data = read(key, 0, std::bit_width(output.written), data_of(model).bits);
    rewriter_.emit(Op::store_output, {data, rewriter_.constant(0)})
        .set(Index::base, model.get(Index::base))
        .set(Index::range, 1)
        .set(Index::wrmask, output.written)
        .set(Index::src_type, model.get(model.is(Op::load_output) ? Index::dest_type : Index::src_type))
        .set(Index::io_semantics, model.get(Index::io_semantics));
  }

  Transform& transform_;
  std::map<unsigned, Output> outputs_;
  ArenaVector<VariableAccess> moves_;
  Rewriter rewriter_;
};

}  // namespace

void gather_outputs(Transform& transform, std::optional<unsigned> location) {
  OutputGathering(transform).run(location);
}

}  // namespace aco::nir::mali
