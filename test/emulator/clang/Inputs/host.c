// Runs kernels on the host. The invocations of a workgroup are coroutines that take turns at each barrier.
#include <ucontext.h>

#include "kernels.cl"

enum { stack_bytes = 1 << 15 };

static ucontext_t scheduler, contexts[group_size];
static char stacks[group_size][stack_bytes];
static uint current, group, finished;

static struct {
  void (*kernel)(ulong*, const Input*);
  ulong* out;
  const Input* in;
} call;

uint local_id(void) { return current; }
uint group_id(void) { return group; }
void barrier(void) { swapcontext(&contexts[current], &scheduler); }

static void invoke(void) {
  call.kernel(call.out, call.in);
  ++finished;
}

void dispatch(void (*kernel)(ulong*, const Input*), ulong* out, const Input* in) {
  call.kernel = kernel;
  call.out = out;
  call.in = in;
  for (group = 0; group < group_count; ++group) {
    for (current = 0; current < group_size; ++current) {
      getcontext(&contexts[current]);
      contexts[current].uc_stack = (stack_t){.ss_sp = stacks[current], .ss_size = stack_bytes};
      contexts[current].uc_link = &scheduler;
      makecontext(&contexts[current], invoke, 0);
    }
    for (finished = 0; finished < group_size;)
      for (current = 0; current < group_size; ++current)
        swapcontext(&scheduler, &contexts[current]);
  }
}
