#include "factor.glsl"

uint scale(uint x) {
  return x * FACTOR;
}
