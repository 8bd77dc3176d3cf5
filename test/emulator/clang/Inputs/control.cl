BOTH(branches) {
  if (v.a & 1) {
    row[0] = v.A;
    if (v.b > v.c)
      row[1] = v.b / 3;
    else
      row[2] = v.c * v.a;
  } else if (v.x < v.y || v.B == 0) {
    row[3] = v.C;
    if (v.c & 4) return;
  }
  row[4] = v.b;
}

BOTH(collatz) {
  uint steps = 0;
  for (uint value = v.a % 60 + 1; value != 1; ++steps)
    value = value & 1 ? 3 * value + 1 : value / 2;
  row[0] = steps;
}

LANES(greatest_common_divisor) {
  uint a = v.a, b = v.b;
  while (b) {
    const uint rest = a % b;
    a = b;
    b = rest;
  }
  row[0] = a;
}

LANES(nested_loops) {
  uint hash = v.c;
  for (uint outer = 0; outer < v.a % 7; ++outer) {
    if ((hash & 3) == 0) {
      hash += outer + 1;
      continue;
    }
    for (uint inner = outer; inner < v.b % 9; ++inner) {
      hash = hash * 31 + inner;
      if (hash % 11 == 0) break;
      if (hash % 29 == 0) goto done;
    }
    row[outer] = hash;
  }
  hash = ~hash;
done:
  row[7] = hash;
}

BOTH(cases) {
  ulong value = v.A;
  switch (v.a % 9) {
  case 0: row[1] = v.b;  // Falls through.
  case 1: value += v.B; break;
  case 3: value ^= v.C; break;
  case 4: row[2] = v.c; return;
  case 7: value >>= 9; break;
  default: value = ~value;
  }
  row[0] = value;
}

LANES(mandelbrot) {
  const float re = v.a % 256 * 0x1p-7f - 1.5f, im = v.b % 256 * 0x1p-8f;
  float x = 0, y = 0;
  uint steps = 0;
  for (; steps < 30 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
  }
  row[0] = pair(steps, f32(x));
}

KERNEL(search) {
  uint at = 0;
  bool has_passed_odd = false;
  for (; at < invocations && in[at].b % 23 != in[id].a % 29; ++at)
    has_passed_odd ^= in[at].c & 1;
  out[id] = pair(at, has_passed_odd);
}
