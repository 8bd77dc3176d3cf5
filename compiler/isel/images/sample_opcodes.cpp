#include "compiler/isel/images/sample_opcodes.h"

namespace aco::isel {
namespace {

using enum Opcode;

/// Plain, with a comparison, with an offset, and with both.
#define VARIANTS(stem, level, tail) \
  {stem##level##tail, stem##_c##level##tail, stem##level##_o##tail, stem##_c##level##_o##tail}
#define MISSING {none, none, none, none}

/// By whether it gathers, by `SampleLevel`, and by whether it has a minimum level.
constexpr Opcode opcodes[2][6][2][4] = {
    {
        {VARIANTS(image_sample, , ), VARIANTS(image_sample, _cl, )},
        {VARIANTS(image_sample, _b, ), VARIANTS(image_sample, _b_cl, )},
        {VARIANTS(image_sample, _d, ), VARIANTS(image_sample, _d_cl, )},
        {VARIANTS(image_sample, _d, _g16), VARIANTS(image_sample, _d_cl, _g16)},
        {VARIANTS(image_sample, _l, ), MISSING},
        {VARIANTS(image_sample, _lz, ), MISSING},
    },
    {
        {VARIANTS(image_gather4, , ), VARIANTS(image_gather4, _cl, )},
        {VARIANTS(image_gather4, _b, ), VARIANTS(image_gather4, _b_cl, )},
        {MISSING, MISSING},
        {MISSING, MISSING},
        {VARIANTS(image_gather4, _l, ), MISSING},
        {VARIANTS(image_gather4, _lz, ), MISSING},
    },
};

#undef VARIANTS
#undef MISSING

}  // namespace

Opcode opcode_of(SampleKind kind) {
  return opcodes[kind.gathers][static_cast<unsigned>(kind.level)][kind.has_min_lod]
                [kind.compares + 2 * kind.has_offset];
}

}  // namespace aco::isel
