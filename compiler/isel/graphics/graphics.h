#pragma once

namespace aco::isel {

class Selector;

/// Call this after a pixel shader's body and before `finish`. It hands the outputs to the epilog if the shader has
/// one, and marks where helper lanes stop.
void finish_pixel_shader(Selector& selector);

}  // namespace aco::isel
