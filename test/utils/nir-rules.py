# The generator of NIR's rules lists their names, and says where and why it refuses a rule.
# RUN: %python %s %root %t
import shutil
import subprocess
import sys
from pathlib import Path

root, folder = map(Path, sys.argv[1:])
shutil.copytree(root / "compiler/nir/ops", folder / "ops", dirs_exist_ok=True)
(folder / "rules").mkdir(exist_ok=True)


def generate(row):
    (folder / "rules/algebraic.rules").write_text(f"first: iadd(a, 0) => a\n{row}\n")
    command = [sys.executable, "-B", root / "utils/generate_nir_rules.py", folder]
    return subprocess.run(command, capture_output=True, text=True, check=False)


names = generate("{iand|ior}-self: $(a, a)\n  => a").stdout.split()
assert names == ["algebraic/first", "algebraic/iand-self", "algebraic/ior-self"], names

for row, message in {
    "first: imul(a, 1) => a": "'first' is also at",
    "x: iplus(a, 0) => a": "there is no operation 'iplus'",
    "x: iadd(a) => a": "iadd has 2 sources",
    "x: iadd(a, 0) => b": "the pattern has no 'b'",
    "x: ieq(a@32, 0) => a": "a value would have both",
    "x: iadd(a, 0) => u2u(u2u(a))": "nothing gives 'u2u32' a size",
    "x: iand(p:inot(a), p) => p": "a pattern names an operation only once",
    "x: fadd(a, 0.0) => a ignoring signs": "a rule can ignore zeros, nan, rounding, but not 'signs'",
}.items():
    done = generate(row)
    assert done.returncode == 1 and f"algebraic.rules:2: error: {message}" in done.stderr, done.stderr
