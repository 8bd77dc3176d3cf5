// The passes that only the Mali pipeline has, in its order. docs/mali.md says what each leaves.
#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir::mali {

/// `pipeline: mali` in a header says that the shader is on its way through this pipeline.
inline constexpr HeaderField pipeline_field = {"pipeline", "mali"};

bool is_in_pipeline(const Program& program);

void transform_viewport(Transform& transform);
void clamp_point_size(Transform& transform);
void lower_io(Transform& transform);
void lower_buffers(Transform& transform);
void lower_textures(Transform& transform);
void leave_ssa(Transform& transform);

/// Turns what those passes make into NIR that the other pipeline takes from its start, so that it can be executed.
void return_to_portable(Shader& shader);

}  // namespace aco::nir::mali
