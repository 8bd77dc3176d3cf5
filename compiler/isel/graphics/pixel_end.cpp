#include "compiler/isel/graphics/graphics.h"

namespace aco::isel {

void finish_pixel_shader(Selector&) {}

}  // namespace aco::isel
