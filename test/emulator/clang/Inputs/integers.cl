BOTH(add_subtract) {
  row[0] = pair(v.a + v.b, v.a - v.b);
  row[1] = pair(v.a + v.b + v.c, 1000 - v.c);
  row[2] = pair((v.a << 3) + v.b, (v.a + v.c) << 2);
  row[3] = pair((v.a ^ v.b) + v.c, v.b + (v.a < v.c));
  row[4] = pair(v.b - (v.a > v.c), (v.c << 1) + v.b);
  row[5] = pair(max(v.a, v.b) - min(v.a, v.b) + v.c, (int)v.a < 0 ? -v.a : v.a);
}

BOTH(saturate) {
  row[0] = pair(__builtin_elementwise_add_sat(v.a, v.b), __builtin_elementwise_sub_sat(v.a, v.b));
  row[1] = pair(__builtin_elementwise_add_sat((int)v.a, (int)v.b), __builtin_elementwise_sub_sat((int)v.a, (int)v.b));
  row[2] = __builtin_elementwise_add_sat(v.A, v.B);
  row[3] = __builtin_elementwise_sub_sat((long)v.A, (long)v.B);
  int sum;
  uint product;
  row[4] = pair(__builtin_add_overflow((int)v.a, (int)v.c, &sum), __builtin_mul_overflow(v.b, v.c, &product));
  row[5] = pair(sum, product);
}

INLINE int low24(uint bits) { return (int)(bits << 8) >> 8; }

BOTH(multiply) {
  row[0] = pair(v.a * v.b, (ulong)v.a * v.c >> 32);
  row[1] = (long)(int)v.a * (int)v.b;
  row[2] = (ulong)v.b * v.c + v.A;
  row[3] = (ulong)((long)(int)v.a * (int)v.c) + v.B;
  row[4] = (ulong)(v.a & 0xffffff) * (v.b & 0xffffff);
  row[5] = (long)low24(v.a) * low24(v.c);
  row[6] = pair((v.a >> 8) * (v.c >> 8) + v.b, (uint)low24(v.b) * (uint)low24(v.c) + v.a);
  row[7] = pair(v.a * 1234, (v.a & 0xffff) * (v.b >> 16) + v.c);
}

BOTH(logic) {
  row[0] = pair(v.a & ~v.b, v.a | ~v.c);
  row[1] = pair(~(v.a ^ v.b), ~(v.b & v.c));
  row[2] = pair(~(v.a | v.b), (v.a & v.b) | (~v.a & v.c));
  row[3] = pair(v.a | v.b | v.c, v.a ^ v.c ^ (uint)v.A);
  row[4] = pair((v.a & v.c) | v.b, v.a << 5 | v.c);
  row[5] = (v.A & ~v.B) ^ ~(v.B | v.C);
  row[6] = ~(v.A ^ v.C) + (v.B | ~v.A);
  row[7] = pair(v.a | 0x80000000, v.b & ~0x10000);
}

BOTH(shift) {
  const uint by = v.b % 32;
  row[0] = pair(v.a << by, v.a >> by);
  row[1] = pair((int)v.a >> by, __builtin_rotateleft32(v.a, by));
  row[2] = pair(pair(v.a, v.c) >> by, __builtin_rotateright32(v.c, 7));
  row[3] = pair(v.a >> 7 & 0x1ff, (int)(v.a << 5) >> 20);
  row[4] = pair(v.c & ((1u << by) - 1), ((1u << by) - 1) << v.c % 32);
  row[5] = pair((signed char)v.a, (short)v.c);
  row[6] = v.c >> by & 1 ? v.A : v.B;
}

BOTH(count_bits) {
  row[0] = pair(__builtin_popcount(v.a) + v.b, __builtin_popcountl(v.A));
  row[1] = pair(v.a ? __builtin_clz(v.a) : 32, v.b ? __builtin_ctz(v.b) : -1);
  row[2] = pair(v.A ? __builtin_clzl(v.A) : 64, v.B ? __builtin_ctzl(v.B) : 64);
  row[3] = pair(__builtin_bitreverse32(v.a), __builtin_clrsb(v.c));
  row[4] = __builtin_bitreverse64(v.C);
  row[5] = pair(__builtin_popcount(~v.c), __builtin_parity(v.b));
}

BOTH(order) {
  const int a = v.a, b = v.b, c = v.c;
  row[0] = pair(min(v.a, v.b), max(v.a, v.c));
  row[1] = pair(min(a, c), max(b, c));
  row[2] = pair(min(min(a, b), (int)v.A), max(max(v.b, v.c), (uint)v.A));
  row[3] = pair(min(max(a, -100), 1000), min(max(v.b, 17u), 60u));
  row[4] = pair(max(min(v.b, (uint)v.B), v.c), min(max(a, (int)v.C), b));
  row[5] = min(v.A, v.B);
  row[6] = max((long)v.A, (long)v.C);
}

#define RELATIONS(x, y) ((x < y) | (x <= y) << 1 | (x == y) << 2 | (x != y) << 3 | (x >= y) << 4 | (x > y) << 5)

BOTH(compare_integers) {
  row[0] = pair(RELATIONS(v.a, v.b), RELATIONS((int)v.a, (int)v.c));
  row[1] = pair(RELATIONS(v.A, v.B), RELATIONS((long)v.A, (long)v.C));
  row[2] = pair(RELATIONS((ushort)v.a, (ushort)v.b), RELATIONS((short)v.b, (short)v.c));
  row[3] = pair(RELATIONS(v.a, 40000u), RELATIONS((int)v.b, -300));
}

BOTH(divide_unsigned) {
  const uint divisor = v.b ? v.b : 3;
  row[0] = pair(v.a / divisor, v.a % divisor);
  row[1] = pair(v.a / 7, v.c % 1000);
  row[2] = pair((v.a >> 10) / (v.c >> 20 | 1), (ushort)v.a % (ushort)(v.c | 1));
}

BOTH(divide_signed) {
  const int divisor = v.b + 1 > 1 ? v.b : -5;
  row[0] = pair((int)v.a / divisor, (int)v.a % divisor);
  row[1] = pair((int)v.a / -9, (int)v.c % 16);
  row[2] = pair((short)v.a / (short)(v.c | 1), (signed char)v.c % (signed char)(v.a | 1));
}

BOTH(add_64) {
  row[0] = v.A + v.B;
  row[1] = v.A - v.C;
  row[2] = (v.A << 2) + v.C;
  row[3] = v.B + (long)(int)v.a;
  row[4] = v.C - 0x123456789a;
  row[5] = (long)v.A < 0 ? -v.A : v.A;
  row[6] = v.A + (v.B + v.C < v.B);
  row[7] = v.B - 1000;
}

BOTH(multiply_64) {
  row[0] = v.A * v.B;
  row[1] = v.A * v.C + v.B;
  row[2] = v.A / 1000000007;
  row[3] = (long)v.B / -77;
  row[4] = v.C * -100;
}

BOTH(shift_64) {
  const uint by = v.a % 64;
  row[0] = v.A << by;
  row[1] = v.A >> by;
  row[2] = (long)v.A >> by;
  row[3] = __builtin_rotateleft64(v.B, by);
  row[4] = (long)(v.C << 20) >> 20;
  row[5] = v.C >> 27 & 0xfffff;
  row[6] = (1ul << by) - 1;
}

LANES(divide_unsigned_64) {
  const ulong divisor = v.B ? v.B : 3;
  row[0] = v.A / divisor;
  row[1] = v.A % divisor;
}

LANES(divide_signed_64) {
  const long divisor = v.B + 1 > 1 ? v.B : -5;
  row[0] = (long)v.A / divisor;
  row[1] = (long)v.A % divisor;
}

BOTH(shorts) {
  const ushort a = v.a, b = v.b, c = v.c >> 16;
  row[0] = quad(a + b, a - c, (uint)a * b, (uint)b * c + a);
  row[1] = quad(a << b % 16, c >> b % 16, (short)c >> a % 16, a ^ c);
  row[2] = quad(min(a, b), max(a, c), min((short)a, (short)c), max((short)b, (short)c));
  row[3] = quad(min(a + b, 0xffff), max(a - c, 0), min(max((short)a, -7), 300), a < c ? b : c);
}

BOTH(packed_shorts) {
  const ushort2 a = AS(ushort2, v.a), b = AS(ushort2, v.b), c = AS(ushort2, v.c);
  const short2 x = AS(short2, v.a), y = AS(short2, v.b);
  const ushort2 by = b & (ushort)15;
  row[0] = pair(AS(uint, a + b.yx), AS(uint, a.xx - c));
  row[1] = pair(AS(uint, a * b), AS(uint, a * c.yy + b));
  row[2] = pair(AS(uint, a << by), AS(uint, c >> by));
  row[3] = pair(AS(uint, x >> AS(short2, by)), AS(uint, __builtin_elementwise_min(x, y)));
  row[4] = pair(AS(uint, __builtin_elementwise_max(a, c)), AS(uint, __builtin_elementwise_add_sat(x, y)));
  row[5] = pair(AS(uint, __builtin_elementwise_sub_sat(a, b)), AS(uint, a + (ushort)3));
  row[6] = pair(AS(uint, b + (ushort2){0xfffe, 0xffff}), AS(uint, c * (ushort2){0, 0x3f80}));
}

BOTH(bytes) {
  const uchar4 a = AS(uchar4, v.a), b = AS(uchar4, v.b);
  row[0] = pair(AS(uint, a + b), AS(uint, a * b.wzyx));
  row[1] = pair(__builtin_bswap32(v.c), AS(uint, ((uchar4){a.z, b.x, 0, b.w})));
  row[2] = __builtin_bswap64(v.A);
  row[3] = pair((signed char)a.y * (short)(v.b >> 16), a.z + (v.c >> 16));
  row[4] = pair(AS(uint, __builtin_elementwise_max(a, b)), a.w < b.y);
}

LANES(dot_products) {
  uint plain = v.c;
  uint with_signs = v.c;
  for (uint at = 0; at < 32; at += 8) {
    plain += (uchar)(v.a >> at) * (uchar)(v.b >> at);
    with_signs += (signed char)(v.A >> at) * (signed char)(v.B >> at);
  }
  row[0] = pair(plain, with_signs);
#if defined(__GFX11__) || defined(__GFX12__)
  row[1] = pair(__builtin_amdgcn_sudot4(true, v.a, false, v.b, v.c, false),
                __builtin_amdgcn_sudot8(false, v.a, true, v.b, v.c, false));
#else
  uint of_bytes = v.c;
  uint of_nibbles = v.c;
  for (uint at = 0; at < 32; at += 8)
    of_bytes += (signed char)(v.a >> at) * (uchar)(v.b >> at);
  for (uint at = 0; at < 32; at += 4)
    of_nibbles += (v.a >> at & 15) * ((int)(v.b << (28 - at)) >> 28);
  row[1] = pair(of_bytes, of_nibbles);
#endif
}
