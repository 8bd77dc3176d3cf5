"""Every reduction and scan gets the linear VGPRs that its lowering uses, and no second one that it does not."""

# RUN: %python %s aco-run gfx7 64
# RUN: %python %s aco-run gfx8 64
# RUN: %python %s aco-run gfx9 64
# RUN: %python %s aco-run gfx10 64
# RUN: %python %s aco-run gfx11 32
# RUN: %python %s aco-run gfx12 64

import itertools
import re
import subprocess
import sys

*tool, gfx, wave = sys.argv[1:]
OPERATIONS = [
    f"{name}{bits}"
    for name in ["iadd", "imul", "imin", "umax", "ixor", "fadd", "fmin"]
    for bits in [8, 16, 32, 64]
    if name[0] != "f" or bits >= (32 if gfx == "gfx7" else 16)
]


def case(opcode: str, operation: str, cluster: int) -> str:
    size = 2 if operation.endswith("64") else 1
    return (
        f"v{size}: %x = p_unit_test\n"
        f"v{size}: %y, lm: %saved, s{size}: %scalar, %flag:scc, lm: %carry:vcc = {opcode} %x, "
        f"lv{size}: undef, lv{size}: undef op:{operation} cluster_size:{cluster}\n"
        "p_unit_test %y\n"
    )


def run(text: str, *flags: str) -> "subprocess.CompletedProcess[str]":
    command = [*tool, f"--gfx={gfx}", f"--wave={wave}", "--split-input-file", *flags, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


clusters = sorted({1, 2, 16, 32, int(wave)})
cases = list(itertools.product(["p_reduce", "p_inclusive_scan", "p_exclusive_scan"], OPERATIONS, clusters))
allocated = run("; -----\n".join(case(*each) for each in cases), "--stop-after=ra")
assert allocated.returncode == 0, allocated.stderr
programs = "; -----\n".join(re.split(r"^; gfx=.*\n", allocated.stdout, flags=re.MULTILINE)[1:])
enough = run(programs, "--stop-after=lower-hw", "--emit=none")
assert enough.returncode == 0, enough.stderr

without, spares = re.subn(r"(?:\(\w+\))*%\S+ op:", "lv1: undef op:", programs)
assert 0 < spares <= len(cases)
assert run(without, "--stop-after=lower-hw", "--emit=none").stderr.count("for a second value") == spares
