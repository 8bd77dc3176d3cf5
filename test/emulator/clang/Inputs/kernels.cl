// Every result here is fixed by C and IEEE 754, whatever the inputs and the order of invocations.
#include "prelude.h"

#include "integers.cl"
#include "floats.cl"
#include "control.cl"
#include "memory.cl"
