KERNEL(narrow_accesses) {
  global const uchar* bytes = (global const uchar*)in;
  global const short* shorts = (global const short*)in;
  global ulong* row = out + id * slots;
  const uint at = in[id].a % 1000;
  row[0] = pair(bytes[at], (signed char)bytes[at + 5]);
  row[1] = pair(shorts[at], (ushort)shorts[at + 3]);
  row[2] = AS(uint, ((short2){shorts[at + 9], (signed char)bytes[at + 1]}));
  ((global uchar*)(row + 3))[at % 8] = at;
  ((global uchar*)(row + 4))[at % 8] = in[id].b >> 16;
  ((global ushort*)(row + 5))[at % 4] = in[id].c >> 16;
  row[6] = pair(bytes[group_id() + 3], shorts[group_id() + 21]);
}

KERNEL(wide_accesses) {
  global const uint4* vectors = (global const uint4*)in;
  global uint4* row = (global uint4*)(out + id * slots);
  const uint at = in[id].a % 500 + 20;
  row[0] = vectors[at].wzyx + vectors[at - 17];
  row[1].xyz = vectors[at + 300].xyz;
  row[2] = vectors[group_id()] ^ vectors[group_id() + 1] ^ vectors[group_id() + 2] ^ vectors[group_id() + 3];
  row[3] = vectors[group_id() + 700];
}

KERNEL(reverse_in_lds) {
  shared uint words[group_size];
  shared ulong longs[2 * group_size];
  words[me] = in[id].a;
  longs[me] = in[id].A;
  longs[me + group_size] = in[id].B;
  barrier();
  out[id * slots] = words[group_size - 1 - me];
  out[id * slots + 1] = longs[in[id].b % 100] - longs[in[id].b % 100 + 64];
  out[id * slots + 2] = pair(words[me % 32], words[me % 32 + 64]);
  out[id * slots + 3] = words[me / 2] * words[me / 2 + 5];
}

KERNEL(narrow_lds) {
  shared signed char bytes[group_size];
  shared short shorts[group_size];
  shared uint4 vectors[group_size];
  bytes[me] = in[id].a >> 16;
  shorts[me] = in[id].b >> 16;
  vectors[me] = (uint4){in[id].a, in[id].b, in[id].c, me};
  barrier();
  const uint at = in[id].c % (group_size - 1);
  out[id * slots] = pair(bytes[at], (uchar)bytes[at + 1]);
  out[id * slots + 1] = pair(shorts[at], AS(uint, ((short2){shorts[me / 2], shorts[me / 3]})));
  *(global uint4*)(out + id * slots + 2) = vectors[at];
}

KERNEL(reduce) {
  shared ulong sums[group_size];
  sums[me] = in[id].A;
  for (uint stride = 64; stride; stride /= 2) {
    barrier();
    if (me < stride && me + stride < group_size) sums[me] += sums[me + stride];
  }
  if (me == 0) out[group_id()] = sums[0];
}

KERNEL(prefix_sum) {
  shared float sums[group_size];
  float sum = in[id].a % 1000 * 0.1f;
  for (uint stride = 1; stride < group_size; stride *= 2) {
    sums[me] = sum;
    barrier();
    if (me >= stride) sum += sums[me - stride];
    barrier();
  }
  out[id] = f32(sum);
}

KERNEL(sort) {
  shared int keys[group_size];
  keys[me] = in[id].a;
  for (uint round = 0; round < group_size; ++round) {
    barrier();
    if ((me + round) % 2 || me + 1 == group_size || keys[me] <= keys[me + 1]) continue;
    const int key = keys[me];
    keys[me] = keys[me + 1];
    keys[me + 1] = key;
  }
  barrier();
  out[id] = keys[me];
}

#define ATOMIC(operation, place, value) __atomic_fetch_##operation(place, value, __ATOMIC_RELAXED)

/// Operations that commute, so that the order of invocations does not matter. The cells start as zero.
#define UPDATE_ALL(space, type, cells, value)              \
  ATOMIC(add, (space type*)cells, value);                  \
  ATOMIC(sub, (space type*)cells + 1, value);              \
  ATOMIC(xor, (space type*)cells + 2, value);              \
  ATOMIC(or, (space type*)cells + 3, value & 0x11111111);  \
  ATOMIC(min, (space type*)cells + 4, value);              \
  ATOMIC(max, (space type*)cells + 5, value);              \
  ATOMIC(max, (space unsigned type*)cells + 6, value)

KERNEL(global_atomics) {
  global ulong* cells = out + in[id].c % 16 * 2 * slots;
  UPDATE_ALL(global, int, cells, in[id].a);
  cells += slots;
  UPDATE_ALL(global, long, cells, in[id].A);
}

KERNEL(lds_atomics) {
  shared ulong all[group_size];
  all[me] = 0;
  barrier();
  local ulong* cells = all + in[id].c % 6 * 2 * slots;
  UPDATE_ALL(local, int, cells, in[id].a);
  cells += slots;
  UPDATE_ALL(local, long, cells, in[id].A);
  barrier();
  out[id] = all[me];
}

/// clang turns an atomic on one address into a scan over the wave, with DPP or a loop over the lanes.
KERNEL(uniform_atomics) {
  shared uint counter;
  if (me == 0) counter = 0;
  barrier();
  if (in[id].a & 1) out[8 + group_id() * group_size + ATOMIC(add, &counter, 1)] = 1;
  ATOMIC(add, (global uint*)out, in[id].b);
  ATOMIC(min, (global int*)out + 2, in[id].c);
  ATOMIC(xor, out + 2, in[id].A);
}

/// Each invocation has its own cells, so what the operations return is known.
#define EXCHANGE(cell, first, second, results)                                                          \
  {                                                                                                     \
    __typeof__(first + 0) expected = first & 1 ? first : second;                                        \
    results[0] = __atomic_exchange_n(cell, first, __ATOMIC_RELAXED);                                    \
    __atomic_compare_exchange_n(cell, &expected, ~second, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);   \
    results[1] = expected + ATOMIC(and, cell, second);                                                  \
    results[2] = ATOMIC(min, cell, first);                                                              \
  }

KERNEL(global_exchange) {
  global ulong* row = out + id * slots;
  EXCHANGE((global uint*)row, in[id].a, in[id].b, (row + 1));
  EXCHANGE(row + 4, in[id].A, in[id].B, (row + 5));
}

KERNEL(lds_exchange) {
  shared uint words[group_size];
  shared ulong longs[group_size];
  global ulong* row = out + id * slots;
  words[me] = longs[me] = in[id].C;
  EXCHANGE(words + me, in[id].a, in[id].b, (row + 1));
  EXCHANGE(longs + me, in[id].A, in[id].B, (row + 5));
  barrier();
  row[0] = words[me ^ 1];
  row[4] = longs[me ^ 1];
}

/// Small whole numbers add up exactly in any order. Most generations need a loop around a compare-and-swap.
KERNEL(float_atomics) {
  shared float sums[group_size];
  sums[me] = 0;
  barrier();
  ATOMIC(add, sums + in[id].a % 32, (float)(in[id].b % 100));
  ATOMIC(add, (global float*)out + in[id].b % 32, (float)(in[id].c % 100));
  ATOMIC(max, (global double*)out + 16 + in[id].c % 32, (double)in[id].a);
  barrier();
  out[48 + id] = f32(sums[me]);
}

/// Small enough to stay in registers, which are then indexed.
BOTH(small_private_array) {
  uint array[12];
  for (uint at = 0; at < 12; ++at)
    array[at] = v.a * at + v.b;
  array[v.b % 12] = v.c;
  row[0] = pair(array[v.c % 12], array[v.a % 12]);
}

LANES(private_array) {
  uint array[70];
  _Pragma("nounroll") for (uint at = 0; at < 70; ++at) array[at] = v.a * at + v.b;
  array[v.b % 70] = v.c;
  row[0] = pair(array[v.c % 70], array[v.a % 60 + 3]);
  row[1] = array[69];
}

LANES(private_records) {
  struct {
    uint4 vector;
    short number;
    signed char letter;
  } records[10];
  _Pragma("nounroll") for (uint at = 0; at < 10; ++at) {
    records[at].vector = (uint4){v.a, v.b, v.c, 1} * at;
    records[at].number = v.b >> at;
    records[at].letter = v.c >> at;
  }
  row[0] = pair(records[v.a % 10].number, records[v.b % 10].letter);
  *(global uint4*)(row + 2) = records[v.c % 10].vector;
}

// Before gfx9, a kernel learns from the runtime where LDS and scratch lie among flat addresses.
#if !defined(__GFX6__) && !defined(__GFX7__) && !defined(__GFX8__)
KERNEL(generic_pointers) {
  shared ulong common[group_size];
  ulong own[4] = {in[id].A, 1, in[id].B, 3};
  common[me] = in[id].C;
  ulong* row = out + id * slots;
  ulong* place = in[id].a % 3 == 0 ? row : in[id].a % 3 == 1 ? (ulong*)(common + me) : own + in[id].b % 4;
  *place += in[id].c;
  barrier();
  row[1] = common[me ^ 1];
  row[2] = own[in[id].c % 4];
}
#endif
