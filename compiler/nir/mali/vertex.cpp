// mali-viewport and mali-point-size: Mali's tiler takes a vertex as it is, so the shader does what other GPUs leave to
// fixed functions.
#include <algorithm>

#include "compiler/nir/abi/io/slots.h"
#include "compiler/nir/builder.h"
#include "compiler/nir/evaluate.h"
#include "compiler/nir/mali/mali.h"
#include "compiler/nir/mali/outputs.h"

namespace aco::nir::mali {
namespace {

/// The position that the shader stores is on the screen already.
constexpr std::string_view transformed_field = "window_space_position";
constexpr double smallest_point = 1.0;

bool accesses(const Instruction& instruction, unsigned location) {
  return (instruction.is(Op::store_output) || instruction.is(Op::load_output)) && location_of(instruction) == location;
}

/// Makes the one store to an output write what `change` makes of it.
template <typename Change>
void change_output(Transform& transform, unsigned location, std::string_view name, Change change) {
  Shader& shader = transform.shader;
  if (!shader.functions.empty()) {
    transform.context.diagnostics.error({shader.functions.front().line},
                                        "{} can only be found after 'nir-inline' has removed the functions", name);
    return;
  }
  gather_outputs(transform, location);
  Rewriter rewriter(shader);
  bool is_stored = false;
  for (Instruction* instruction : shader.body) {
    if (accesses(*instruction, location)) {
      if (std::exchange(is_stored, true) || instruction->has_result() || instruction->sources[0]->bits != 32 ||
          instruction->get(Index::component) != 0)
        return transform.error(*instruction, "{} must be accessed as floats of 32 bits, at offset 0", name);
      rewriter.set_line(instruction->line);
      change(rewriter, *instruction);
    }
    rewriter.append(*instruction);
  }
  rewriter.commit();
}

/// The perspective division, then the viewport. Interpolation needs 1/w, which takes the place of w.
void store_on_screen(Builder& builder, Instruction& store) {
  Source clip[4];
  for (unsigned i = 0; i < std::size(clip); ++i) {
    const bool is_written = store.get(Index::wrmask) >> i & 1;
    clip[i] = is_written ? store.sources[0].component(i) : Source(builder.value(i == 3 ? 1.0 : 0.0));
  }
  Instruction& inverse_w = builder.compute(Op::frcp, {clip[3]});
  Instruction& device = builder.compute(Op::fmul, {builder.vector({clip, 3}), inverse_w});
  Instruction& scale = builder.emit(Op::load_viewport_scale, {}, 32, 3);
  Instruction& offset = builder.emit(Op::load_viewport_offset, {}, 32, 3);
  const Source screen = builder.compute(Op::ffma, {device, scale, offset});
  const Source position[] = {screen.component(0), screen.component(1), screen.component(2), inverse_w};
  store.sources[0] = builder.vector(position);
  store.set(Index::wrmask, 0xf);
}

bool is_clamped(const Instruction& size) {
  return size.is(Op::fmax) && constant_of(size.sources[1]) == encode_float(smallest_point, 32);
}

bool feeds_tiler(const Shader& shader) {
  const std::string_view next = shader.field("next_stage");
  return shader.stage == SoftwareStage::Vertex && next != "TCS" && next != "GS";
}

}  // namespace

void transform_viewport(Transform& transform) {
  if (!feeds_tiler(transform.shader) || transform.shader.number_field(transformed_field)) return;
  change_output(transform, varying::position, "the position", [&](Builder& builder, Instruction& store) {
    transform.apply("mali/viewport", store);
    store_on_screen(builder, store);
    transform.shader.set_field(transformed_field, "true");
  });
}

void clamp_point_size(Transform& transform) {
  if (!feeds_tiler(transform.shader)) return;
  change_output(transform, varying::point_size, "the point size", [&](Builder& builder, Instruction& store) {
    if (is_clamped(*store.sources[0])) return;
    transform.apply("mali/point-size", store);
    store.sources[0] = builder.compute(Op::fmax, {*store.sources[0], smallest_point});
  });
}

}  // namespace aco::nir::mali
