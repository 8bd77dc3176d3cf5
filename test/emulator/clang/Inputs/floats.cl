BOTH(float_arithmetic) {
  row[0] = pair(f32(v.x + v.y), f32(v.x - v.z));
  row[1] = pair(f32(v.x * v.y), f32(v.y * v.z + v.x));
  row[2] = pair(f32(__builtin_fmaf(v.x, v.y, v.z)), f32(__builtin_fmaf(v.x, 3.25f, v.y)));
  row[3] = pair(f32(__builtin_fmaf(v.y, v.z, 1e-3f)), f32(__builtin_fmaf(-v.x, v.y, v.x * v.y)));
  row[4] = pair(f32(-__builtin_fabsf(v.x) * v.z), f32(__builtin_copysignf(v.y, v.z) + 0.5f));
  row[5] = pair(f32((v.x + v.z) * 2), f32(v.y * 0.15915494f));
}

LANES(float_divide) {
  row[0] = pair(f32(v.x / v.y), f32(1 / v.z));
  row[1] = pair(f32(v.z / v.x), f32(v.y / 3));
}

LANES(float_root) { row[0] = pair(f32(__builtin_sqrtf(v.x)), f32(__builtin_sqrtf(__builtin_fabsf(v.y)))); }

// Adding 0 hides which of two zeros was chosen, which C leaves open.
BOTH(float_order) {
  row[0] = pair(f32(__builtin_fminf(v.x, v.y) + 0), f32(__builtin_fmaxf(v.x, v.z) + 0));
  row[1] = pair(f32(__builtin_fminf(__builtin_fminf(v.y, v.z), v.x) + 0),
                f32(__builtin_fminf(__builtin_fmaxf(v.x, v.y), v.z) + 0));
  row[2] = pair(f32(__builtin_fminf(__builtin_fmaxf(v.x * v.y, 0), 1) + 0),
                f32(__builtin_fminf(__builtin_fmaxf(v.y + v.z, 2), 4)));
  row[3] = pair(f32(min(v.x, v.y)), f32(max(v.y, v.z)));
  row[4] = pair(f32(v.x <= v.z ? v.x : v.z), f32(v.x >= v.y ? v.x : v.y));
  row[5] = pair(f32(__builtin_elementwise_minimum(v.x, v.y)), f32(__builtin_elementwise_maximum(v.x, v.z)));
}

BOTH(float_round) {
  row[0] = pair(f32(__builtin_floorf(v.x)), f32(__builtin_ceilf(v.x)));
  row[1] = pair(f32(__builtin_truncf(v.y)), f32(__builtin_rintf(v.y)));
  row[2] = f32(__builtin_roundf(v.z));
}

LANES(float_parts) {
  int exponent;
  row[0] = f32(__builtin_frexpf(v.x, &exponent));
  row[1] = __builtin_isfinite(v.x) ? exponent : 0;
  row[2] = pair(f32(__builtin_ldexpf(v.y, (int)v.a % 300)), f32(__builtin_ldexpf(v.z, v.b)));
}

#define FLOAT_RELATIONS(x, y) \
  (RELATIONS(x, y) | __builtin_isunordered(x, y) << 6 | __builtin_islessgreater(x, y) << 7 | !(x < -y) << 8)
#define CLASSES(x) \
  (__builtin_isnan(x) | __builtin_isinf(x) << 1 | __builtin_isnormal(x) << 2 | __builtin_isfpclass(x, 0x90) << 3 | \
   __builtin_isfpclass(x, 0x128) << 4 | __builtin_isfpclass(x, 0x254) << 5)

BOTH(compare_floats) {
  row[0] = FLOAT_RELATIONS(v.x, v.y);
  row[1] = FLOAT_RELATIONS(v.X, v.Y);
  row[2] = FLOAT_RELATIONS(v.p, v.q);
}

LANES(classify) {
  row[0] = CLASSES(v.x);
  row[1] = CLASSES(v.X);
  row[2] = CLASSES(v.p);
}

/// The value if it lies between the bounds, and else 1. A conversion is undefined beyond its type's range.
#define WITHIN(value, low, high) (value > low && value < high ? value : 1)

BOTH(float_to_integer) {
  row[0] = pair((int)WITHIN(v.x, -2e9f, 2e9f), (uint)WITHIN(v.y, -1, 4e9f));
  row[1] = (long)WITHIN(v.x, -9e18f, 9e18f);
  row[2] = (ulong)WITHIN(v.z, -1, 18e18f);
  row[3] = pair((int)__builtin_floorf(WITHIN(v.z, -2e9f, 2e9f)), (short)WITHIN(v.y, -3e4f, 3e4f));
}

BOTH(integer_to_float) {
  row[0] = pair(f32((int)v.a), f32(v.b));
  row[1] = pair(f32((long)v.A), f32(v.B));
  row[2] = pair(f32(v.c & 0xff), f32(v.c >> 8 & 0xff));
  row[3] = pair(f32(v.c >> 16 & 0xff), f32(v.c >> 24));
  row[4] = pair(f32((short)v.a), f32((signed char)(v.b >> 8)));
}

LANES(double_arithmetic) {
  row[0] = f64(v.X + v.Y);
  row[1] = f64(v.X - __builtin_fabs(v.Z));
  row[2] = f64(v.X * v.Y);
  row[3] = f64(__builtin_fma(v.X, v.Y, v.Z));
  row[4] = f64(__builtin_fma(-v.X, v.Y, v.X * v.Y));
  row[5] = f64(v.Y * 0.1 + 4);
  row[6] = f64(v.Z * 1000);
}

LANES(double_divide) {
  row[0] = f64(v.X / v.Y);
  row[1] = f64(1 / v.Z);
  row[2] = f64(v.Z / v.X);
}

LANES(double_root) { row[0] = f64(__builtin_sqrt(v.X)); }

// On gfx6, clang's expansion of floor is an ulp off just below zero, and those of ceil and rint lose a zero's sign.
LANES(double_round) {
  row[0] = f64(__builtin_floor(v.X > -1 && v.X < 0 ? -v.X : v.X));
  row[1] = f64(__builtin_ceil(v.X) + 0);
  row[2] = f64(__builtin_trunc(v.Y));
  row[3] = f64(__builtin_rint(v.Y) + 0);
  row[4] = f64(__builtin_round(v.Z));
}

LANES(double_parts) {
  int exponent;
  row[0] = f64(__builtin_frexp(v.X, &exponent));
  row[1] = __builtin_isfinite(v.X) ? exponent : 0;
  row[2] = f64(__builtin_ldexp(v.Y, (int)v.a % 2200));
  row[3] = f64(__builtin_fmin(v.X, v.Y) + 0);
  row[4] = f64(__builtin_fmax(v.X, v.Z) + 0);
}

LANES(double_convert) {
  row[0] = pair(f32(v.X), f16(v.Y));
  row[1] = f64(v.x);
  row[2] = f64((int)v.a + (double)v.b);
  row[3] = f64((long)v.A);
  row[4] = f64(v.B);
  row[5] = pair((int)WITHIN(v.X, -2e9, 2e9), (uint)WITHIN(v.Y, -1, 4e9));
  row[6] = (long)WITHIN(v.Y, -9e18, 9e18);
  row[7] = (ulong)WITHIN(v.Z, -1, 18e18);
}

BOTH(half_arithmetic) {
  row[0] = quad(f16(v.p + v.q), f16(v.p - v.r), f16(v.q * v.s), f16(-v.r * (half)0.5));
  row[1] = quad(f16(fma16(v.p, v.q, v.r)), f16(fma16(v.s, (half)3.25, v.p)), f16(fma16(v.q, v.r, (half)100)),
                f16(HALF(fabs, v.s) + (half)1));
}

LANES(half_divide) {
  row[0] = quad(f16(v.p / v.q), f16(v.r / v.s), f16(HALF(sqrt, v.p)), f16((half)1 / v.r));
}

BOTH(half_round) {
  row[0] = quad(f16(HALF(floor, v.p)), f16(HALF(ceil, v.q)), f16(HALF(trunc, v.r)),
                f16(HALF(rint, v.s)));
  row[1] = quad(f16(HALF(fmin, v.p, v.q) + (half)0), f16(HALF(fmax, v.r, v.s) + (half)0),
                f16(HALF(ldexp, v.p, (int)v.a % 40)), f16(min(v.q, v.r)));
}

BOTH(half_convert) {
  row[0] = pair(f32(v.p), f32(v.q));
  row[1] = quad(f16(v.x), f16(v.y), f16((short)v.a), f16((ushort)v.b));
  row[2] = quad((short)WITHIN(v.r, (half)-3e4, (half)3e4), (ushort)WITHIN(v.s, (half)-1, (half)6e4), f16((int)v.c), 0);
}

INLINE uint f16x2(half2 value) { return (uint)f16(value.y) << 16 | f16(value.x); }

LANES(packed_halves) {
  const half2 a = {v.p, v.q}, b = {v.r, v.s};
  row[0] = pair(f16x2(a + b), f16x2(a.yx * -b));
  row[1] = pair(f16x2(a.xx - b), f16x2(b * (half)2));
  row[2] = pair(f16x2(a + (half2){0, 1}), f16x2(b * (half2){3, 0.25}));
  row[3] = pair(f16x2(__builtin_elementwise_min(a, b) + (half)0), f16x2(__builtin_elementwise_max(a, b.yy) + (half)0));
  row[4] = f16x2((half2){fma16(a.x, b.x, a.y), fma16(a.y, b.y, a.x)});
}

LANES(mixed_precision) {
  row[0] = pair(f32(__builtin_fmaf(v.p, v.q, v.x)), f32(__builtin_fmaf(-(float)v.r, v.y, v.s)));
  row[1] = pair(f32(v.x * (float)v.q), f32((float)v.s + v.z));
}
