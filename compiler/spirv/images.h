#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

/// An atomic operation through an `OpImageTexelPointer`. The caller says which.
Node& emit_image_atomic(Frame& frame, const Value& texel, std::span<Node* const> data);
/// Likewise for an atomic load or store.
Node& load_texel(Frame& frame, const Value& texel);
void store_texel(Frame& frame, const Value& texel, Node& data);

}  // namespace aco::spirv
