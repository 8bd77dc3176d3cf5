// nir-quad-coordinates: gives samples whole quads where some lanes may be missing.
//
// The API leaves their results undefined in divergent control flow and after a divergent `terminate`, but shaders rely
// on them. Where the coordinates come from interpolated inputs by a little arithmetic, that is moved to the last place
// that all lanes reach, and `strict_wqm_coord_amd` keeps them for the sample.
#include <algorithm>

#include "compiler/nir/builder.h"
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/opt/effects.h"
#include "compiler/nir/setup/divergence.h"

namespace aco::nir {
namespace {

/// Enough for a cube array's face.
constexpr unsigned max_depth = 10;
/// Each dword takes a VGPR from where it is computed to its sample.
constexpr unsigned max_kept_dwords = 32;

bool is_sample(const Instruction& each) { return each.is(Op::tex) || each.is(Op::txb) || each.is(Op::lod); }

bool is_input(const Instruction& each) {
  return each.is(Op::load_interpolated_input) || each.is(Op::load_input) || each.is(Op::load_vector_arg_amd) ||
         each.is(Op::load_const);
}

bool has_candidate(const Shader& shader) {
  bool may_lack_lanes = false;
  return std::ranges::any_of(shader.body, [&](const Instruction* each) {
    may_lack_lanes |= each->is_marker() || is_termination(*each);
    return may_lack_lanes && is_sample(*each);
  });
}

class QuadHoisting {
public:
  explicit QuadHoisting(Transform& transform)
      : transform_(transform), shader_(transform.shader), facts_(transform.scratch(), shader_.id_count()) {}

  void run() {
    find_partial_quads();
    unsigned nesting = 0;
    bool has_terminated = false;
    for (Instruction* instruction : shader_.body) {
      if (nesting == 0 && !has_terminated) flush();
      nesting += instruction->is(Op::begin_if) || instruction->is(Op::begin_loop);
      nesting -= instruction->is(Op::end_if) || instruction->is(Op::end_loop);
      has_terminated |= is_termination(*instruction);
      stretch_.push_back(instruction);
      visit(*instruction);
    }
    flush();
    shader_.body = std::move(body_);
  }

private:
  struct Facts {
    /// Of its expression, from 1. 0 if it cannot move.
    uint8_t depth = 0;
    bool lacks_lanes = false;
    bool is_early = false;
  };

  /// The marks are only borrowed, since later passes would not keep them true.
  void find_partial_quads() {
    mark_divergence(transform_.program, transform_.context);
    bool is_partial = false;
    bool has_lost_lanes = false;
    for (const Instruction* each : shader_.body) {
      if (each->is_marker()) is_partial = each->has(Mark::DivergentBlock);
      has_lost_lanes |=
          is_termination(*each) && (is_partial || (each->is(Op::terminate_if) && each->sources[0]->is_divergent()));
      facts_[each->id].lacks_lanes = is_partial || has_lost_lanes;
    }
    for (Instruction* each : shader_.body)
      each->marks = each->marks.without({Mark::Divergent, Mark::DivergentBlock});
    shader_.has_divergence = false;
  }

  unsigned depth_of(const Instruction& value) const {
    if (value.family() != Family::Alu && !is_input(value)) return 0;
    unsigned deepest = 0;
    for (const Source source : value.sources) {
      if (facts_[source->id].depth == 0) return 0;
      deepest = std::max<unsigned>(deepest, facts_[source->id].depth);
    }
    return deepest < max_depth ? deepest + 1 : 0;
  }

  void visit(Instruction& instruction) {
    Facts& facts = facts_[instruction.id];
    facts.depth = static_cast<uint8_t>(depth_of(instruction));
    if (facts.lacks_lanes && is_sample(instruction)) keep_coordinates(instruction);
  }

  void keep_coordinates(Instruction& sample) {
    using enum TextureRole;
    const Source* coordinates = sample.source_for(Coord);
    const bool needs_row =
        sample.get<SamplerDim>(Index::image_dim) == SamplerDim::D1 && transform_.target().has(Feature::Images1dAre2d);
    if (!coordinates || (*coordinates)->bits != 32 || facts_[(*coordinates)->id].depth == 0 || needs_row ||
        sample.source_for(MinLod) || sample.source_for(Backend1))
      return;
    unsigned room = 0;
    for (const TextureRole role : {Offset, Bias, Comparator})
      room += sample.source_for(role) != nullptr;
    const unsigned dwords = room + (*coordinates)->components;
    if (kept_dwords_ + dwords > max_kept_dwords || !transform_.may_apply("quad-coordinates/sample", sample)) return;

    kept_dwords_ += dwords;
    facts_[(*coordinates)->id].is_early = true;
    Builder builder(shader_, kept_);
    builder.set_line(sample.line);
    Instruction& kept = builder.emit(Op::strict_wqm_coord_amd, {*coordinates}, 32, (*coordinates)->components)
                            .set(Index::base, 4 * room);
    for (size_t i = 0; i < sample.sources.size(); ++i) {
      if (sample.role_of(i) == Offset) sample.set_role(i, Backend2);
      if (sample.role_of(i) != Coord) continue;
      sample.set_role(i, Backend1);
      sample.sources[i] = kept;
    }
  }

  /// Ends a stretch, at whose start all lanes were there. What is needed early goes first.
  void flush() {
    for (size_t position = stretch_.size(); position-- > 0;)
      if (facts_[stretch_[position]->id].is_early)
        for (const Source source : stretch_[position]->sources)
          facts_[source->id].is_early = true;
    const auto is_early = [&](const Instruction* each) { return facts_[each->id].is_early; };
    std::ranges::copy_if(stretch_, std::back_inserter(body_), is_early);
    std::ranges::copy(kept_, std::back_inserter(body_));
    std::ranges::remove_copy_if(stretch_, std::back_inserter(body_), is_early);
    stretch_.clear();
    kept_.clear();
    kept_dwords_ = 0;
  }

  Transform& transform_;
  Shader& shader_;
  IdTable<ValueId, Facts> facts_;
  std::vector<Instruction*> body_;
  std::vector<Instruction*> stretch_;
  std::vector<Instruction*> kept_;
  unsigned kept_dwords_ = 0;
};

}  // namespace

void keep_quad_coordinates(Transform& transform) {
  if (transform.shader.stage == SoftwareStage::Fragment && !transform.shader.is_portable() &&
      has_candidate(transform.shader))
    QuadHoisting(transform).run();
}

}  // namespace aco::nir
